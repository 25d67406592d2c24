from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign
from corpus.formats.records import MAX_EXPRESSION_LENGTH
from lexicon.models import Example
from projects.models import Project

MAX_DEFINITION = 4_000


class NewEntryForm(forms.Form):
    definition = forms.CharField(required=False, max_length=MAX_DEFINITION)


class EntryForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31 - 1)
    headword = forms.CharField(label=_("Headword"), max_length=200, widget=forms.TextInput({"dir": "auto"}))
    definition = forms.CharField(
        label=_("Definition"),
        required=False,
        max_length=MAX_DEFINITION,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    examples = forms.MultipleChoiceField(label=_("Examples"), required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, kept: Sequence[Example], proposed: Sequence[Example], **initial: Any) -> None:
        self.offered = {
            f"instance-{each.instance_id}" if each.instance_id else f"kept-{each.pk}": each
            for each in [*kept, *proposed]
        }
        super().__init__(data, initial={**initial, "examples": list(self.offered)[: len(kept)]})
        field: Any = self.fields["examples"]
        field.choices = [(name, example.line.text) for name, example in self.offered.items()]

    def clean_examples(self) -> list[Example]:
        return [self.offered[name] for name in self.cleaned_data["examples"]]


class AnswerForm(forms.Form):
    action = forms.ChoiceField(choices=[(each, each) for each in ("accept", "send", "merge", "reject", "restore")])
    form = forms.CharField(required=False, max_length=MAX_EXPRESSION_LENGTH)
    known = forms.CharField(required=False, max_length=MAX_EXPRESSION_LENGTH)
    campaign = forms.ModelChoiceField(
        Campaign.objects.none(), required=False, empty_label=None, widget=forms.Select({"aria-label": _("Campaign")})
    )

    def __init__(self, data: Any, project: Project, **options: Any) -> None:
        super().__init__(data, **options)
        field: Any = self.fields["campaign"]
        field.queryset = self.campaigns = Campaign.objects.of(project).exclude(state=Campaign.State.CLOSED)
