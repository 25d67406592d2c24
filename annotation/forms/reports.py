from dataclasses import fields
from typing import Any, TypeVar

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.evidence import Filters
from annotation.models import Campaign
from annotation.report import Cell
from projects.errors import UserError

T = TypeVar("T", Filters, Cell)
MAX_ID = 2**62


def _filled(form: forms.Form, kind: type[T]) -> T:
    if not form.is_valid():
        raise UserError(_("The address has a filter that this report does not know."))
    return kind(**{field.name: form.cleaned_data[field.name] for field in fields(kind)})


class FiltersForm(forms.Form):
    question = forms.ChoiceField(label=_("Question"), required=False)
    assisted = forms.ChoiceField(
        label=_("Suggestions"),
        required=False,
        choices=[
            ("", _("All judgments")),
            ("without", _("Unassisted judgments")),
            ("only", _("Items with a suggestion")),
            ("control", _("The control share")),
        ],
    )
    without_unclear = forms.BooleanField(label=_("Without “don't know” and “vague”"), required=False)
    without_bulk = forms.BooleanField(label=_("Without bulk judgments"), required=False)
    expression = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID, widget=forms.HiddenInput)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        question: Any = self.fields["question"]
        question.choices = [(each.name, each.title) for each in campaign.scheme.questions]
        if len(campaign.scheme.questions) == 1:
            question.widget = forms.HiddenInput()

    def filters(self) -> Filters:
        return _filled(self, Filters)


class CellForm(forms.Form):
    first = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    first_label = forms.CharField(required=False)
    second = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    second_label = forms.CharField(required=False)
    period = forms.DateField(required=False)
    disagreeing = forms.BooleanField(required=False)

    def cell(self) -> Cell:
        return _filled(self, Cell)
