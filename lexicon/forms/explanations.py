from dataclasses import fields
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from annotation.forms.campaigns import MAX_OVERLAP
from lexicon.article import MAX_TEXT
from lexicon.explain import strategies
from lexicon.explain.backend import DEFAULT_MODEL
from lexicon.explanations import material
from lexicon.forms.entries import Text
from lexicon.models import Run
from projects import teams
from projects.access import Actor
from projects.forms import LanguageField
from projects.models import Project, User


class GenerationForm(forms.Form):
    language = LanguageField()
    model = forms.ChoiceField(label=_("Model"))
    route = forms.ChoiceField(label=_("Strategy"), choices=list(strategies.ROUTES.items()))
    length = forms.TypedChoiceField(
        label=_("Length"), coerce=int, choices=[(1, _("One sentence")), (2, _("Two at most")), (0, _("Any"))]
    )
    shots = forms.IntegerField(label=_("Solved examples"), min_value=0, max_value=strategies.MAX_SHOTS, initial=0)
    selection = forms.ChoiceField(label=_("Drawn"), choices=list(strategies.SELECTIONS.items()))
    translator = forms.ChoiceField(label=_("The pipeline translates with"), required=False)
    sentence = forms.BooleanField(label=_("Give an example sentence"), required=False)
    theme = forms.BooleanField(label=_("Give the theme"), required=False)
    only_missing = forms.BooleanField(label=_("Skip senses that have an approved one"), required=False, initial=True)

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        own: Any = self.fields
        own["model"].choices = [(each, each) for each in material.on_offer(project)]
        self.only_the_default = settings.IDIOMINE_GENERATORS == [DEFAULT_MODEL]
        own["translator"].choices = [("", _("The same model")), *own["model"].choices]

    def request(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        chosen = {each.name: given.pop(each.name) for each in fields(strategies.Settings) if each.name in given}
        return given | {"settings": strategies.Settings(**chosen)}


class TuningForm(forms.Form):
    base = forms.ChoiceField(label=_("Model"), choices=lambda: [(each, each) for each in settings.IDIOMINE_TUNABLE])
    language = LanguageField(required=False)


class RatingForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=255)
    runs = forms.ModelMultipleChoiceField(Run.objects.none(), label=_("Runs"), widget=forms.CheckboxSelectMultiple)
    size = forms.IntegerField(label=_("Most explanations of each run"), min_value=1, max_value=5_000, initial=100)
    annotators = forms.ModelMultipleChoiceField(
        User.objects.none(), label=_("Raters"), widget=forms.CheckboxSelectMultiple
    )
    overlap = forms.IntegerField(label=_("Raters per explanation"), min_value=1, max_value=MAX_OVERLAP, initial=2)

    def __init__(self, data: Any, actor: Actor) -> None:
        super().__init__(data)
        own: Any = self.fields
        own["runs"].queryset = actor.project.runs.all()
        own["annotators"].queryset = teams.possible_annotators(actor.project, actor.user)


class TextForm(forms.Form):
    text = Text(_("Explanation"), 2, max_length=MAX_TEXT)


class OwnExplanationForm(TextForm):
    language = LanguageField()
    sense = forms.CharField(max_length=12)
