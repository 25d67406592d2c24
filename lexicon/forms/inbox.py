from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign
from corpus.formats.records import MAX_EXPRESSION_LENGTH
from lexicon.inbox import ACTIONS, destinations
from projects.models import Project


class AnswerForm(forms.Form):
    action = forms.ChoiceField(choices=[(each, each) for each in ACTIONS])
    form = forms.CharField(required=False, max_length=MAX_EXPRESSION_LENGTH)
    known = forms.CharField(required=False, max_length=MAX_EXPRESSION_LENGTH)
    campaign = forms.ModelChoiceField(
        Campaign.objects.none(), required=False, empty_label=None, widget=forms.Select({"aria-label": _("Campaign")})
    )

    def __init__(self, data: Any, project: Project, **options: Any) -> None:
        super().__init__(data, **options)
        field: Any = self.fields["campaign"]
        field.queryset = self.campaigns = destinations(project)
