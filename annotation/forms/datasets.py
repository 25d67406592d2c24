from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation import datasets
from annotation.models import Campaign
from annotation.releases.building import Plan
from projects.models import Project


class ScopeForm(forms.Form):
    campaign = forms.ModelChoiceField(
        Campaign.objects.none(), label=_("From"), required=False, empty_label=_("The whole project")
    )
    unclear = forms.BooleanField(label=_("Keep what was settled as vague or don't know"), required=False)
    model_labels = forms.BooleanField(
        label=_("Keep what was accepted from a model"),
        help_text=_("Only in JSON Lines with judgments, CSV and Excel, which can mark it."),
        required=False,
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        campaign: Any = self.fields["campaign"]
        campaign.queryset = Campaign.objects.of(project)


class ExportForm(ScopeForm):
    field_order = ["format"]
    format = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[*((name, each.title) for name, each in datasets.FORMATS.items()), *datasets.JUDGMENT_FORMATS.items()],
    )


class ReleaseForm(ScopeForm):
    field_order = ["name", "licence", "description"]
    name = forms.CharField(label=_("Name"), max_length=100, help_text=_("Such as 1.0."))
    licence = forms.CharField(
        label=_("Licence"), max_length=300, help_text=_("Such as CC BY 4.0. The licence of your texts must allow it.")
    )
    description = forms.CharField(
        label=_("Description"),
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 4}),
        help_text=_("For the dataset card, in Markdown: where the texts come from, and how to cite the dataset."),
    )
    split = forms.ChoiceField(
        label=_("Splits"),
        choices=[
            ("random", _("At random")),
            ("expression", _("By expression, to test on unseen idioms")),
            ("kept", _("As the imported files gave them")),
            ("none", _("None")),
        ],
    )
    dev = forms.IntegerField(label=_("Percent for dev"), min_value=0, max_value=49, initial=Plan.dev)
    test = forms.IntegerField(label=_("Percent for test"), min_value=0, max_value=50, initial=Plan.test)
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=2**32, initial=Plan.seed)

    def plan(self) -> Plan:
        campaign = self.cleaned_data["campaign"]
        return Plan(**{**self.cleaned_data, "campaign": campaign and campaign.pk})
