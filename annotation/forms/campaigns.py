from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import schemes, staffing
from annotation.models import Campaign, Scheme
from annotation.sampling import Sampling
from corpus.formats.records import MAX_EXPRESSION_LENGTH
from corpus.forms import Ids
from corpus.models import Source
from projects.access import Actor
from projects.models import Project, User

MAX_OVERLAP = 50


class SettingsForm(forms.ModelForm[Campaign]):
    annotators = forms.ModelMultipleChoiceField(
        User.objects.none(), label=gettext_lazy("Annotators"), widget=forms.CheckboxSelectMultiple, required=False
    )
    overlap = forms.IntegerField(
        label=gettext_lazy("Annotators per item"),
        min_value=1,
        max_value=MAX_OVERLAP,
        initial=2,
        help_text=gettext_lazy("Agreement needs at least two. It can be raised later, but not lowered."),
    )
    gold_every = forms.IntegerField(label=gettext_lazy("Lines per hidden gold item"), min_value=2, max_value=1000)
    pass_mark = forms.IntegerField(
        label=gettext_lazy("Qualification pass mark, in percent"), min_value=0, max_value=100
    )

    control_share = forms.IntegerField(
        label=gettext_lazy("Hide the suggestion on this percent of items"),
        min_value=0,
        max_value=100,
        help_text=gettext_lazy("Chosen at random. The agreement report then shows how far suggestions sway people."),
    )

    class Meta:
        model = Campaign
        fields = ["name", "annotators", "overlap", "guidelines", "policy", "suggestions", "unsure_calls_another"]
        fields += ["control_share", "gold_every", "pass_mark"]
        widgets = {"guidelines": forms.Textarea({"rows": 8})}
        help_texts = {
            "guidelines": gettext_lazy("In Markdown: # heading, *italic*, **bold**, - list, > example."),
            "suggestions": gettext_lazy("A detector's suggestion saves time, but it inflates agreement."),
        }

    def __init__(self, data: Any, actor: Actor, **options: Any) -> None:
        super().__init__(data, **options)
        people: Any = self.fields["annotators"]
        taking_part = (
            self.instance.annotators.filter(active=True).values_list("user", flat=True) if self.instance.pk else []
        )
        people.queryset = staffing.eligible(actor.project, actor.user, self.instance.pk)
        self.initial.setdefault("annotators", list(taking_part if self.instance.pk else people.queryset))


class NewCampaignForm(SettingsForm):
    control_share = gold_every = pass_mark = None  # type: ignore[assignment]
    kind = forms.ChoiceField(
        label=gettext_lazy("Annotators judge"),
        widget=forms.RadioSelect,
        initial=Campaign.Kind.IN_CONTEXT,
        choices=[
            (Campaign.Kind.IN_CONTEXT, gettext_lazy("Sentences, in context")),
            (Campaign.Kind.OUT_OF_CONTEXT, gettext_lazy("Expressions alone, out of context")),
        ],
    )
    scheme = forms.ModelChoiceField(Scheme.objects.none(), label=gettext_lazy("Scheme"), empty_label=None)

    class Meta(SettingsForm.Meta):
        fields = ["name", "kind", "scheme", *SettingsForm.Meta.fields[1:-3]]

    def __init__(self, data: Any, actor: Actor, **options: Any) -> None:
        super().__init__(data, actor, instance=Campaign(project=actor.project), **options)
        offered = schemes.available(actor.project)
        scheme: Any = self.fields["scheme"]
        scheme.queryset = actor.project.schemes.all()
        scheme.choices = [(each.pk, each.name) for each in offered]
        self.initial["scheme"] = offered[0].pk


class SamplingForm(forms.Form):
    min_frequency = forms.IntegerField(label=gettext_lazy("Fewest lines"), min_value=1, max_value=10**9, required=False)
    percent = forms.FloatField(label=gettext_lazy("Percent of lines"), min_value=0.001, max_value=100, required=False)
    cap = forms.IntegerField(label=gettext_lazy("Most lines"), min_value=1, max_value=10**9, required=False)
    seed = forms.IntegerField(label=gettext_lazy("Seed"), min_value=0, max_value=2**32, initial=1, required=False)

    def sampling(self) -> Sampling:
        given = {name: self.cleaned_data[name] for name in SamplingForm.base_fields}
        return Sampling(**{name: value for name, value in given.items() if value is not None})


class FoundForm(forms.Form):
    expression = forms.CharField(
        label=gettext_lazy("One expression for all hits"),
        help_text=gettext_lazy("Leave it empty to name each hit by its lemmas."),
        required=False,
        max_length=MAX_EXPRESSION_LENGTH,
    )


class StoredForm(forms.Form):
    expressions = Ids()
    sources = forms.ModelMultipleChoiceField(Source.objects.none(), widget=forms.CheckboxSelectMultiple, required=False)
    undecided = forms.BooleanField(label=gettext_lazy("Only instances that have no decision yet"), required=False)

    def __init__(self, data: Any, project: Project, ticked: list[str]) -> None:
        super().__init__(data, initial={"expressions": ticked})
        sources: Any = self.fields["sources"]
        sources.queryset = project.sources.ready().exclude(expressions=None)
        sources.label, sources.help_text = _("From these texts"), _("Tick none to use them all.")
