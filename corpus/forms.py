from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from corpus import search
from corpus.query.measures import TITLES
from projects.errors import UserError
from projects.models import Project

METADATA = "meta:"


class Values(forms.MultipleChoiceField):
    """Any number of texts, from no fixed list."""

    widget = forms.MultipleHiddenInput

    def valid_value(self, value: str) -> bool:
        return True


class SearchForm(forms.Form):
    """Read from the address, so that a search can be bookmarked, sent to a colleague and made into a campaign."""

    q = forms.CharField(required=False)
    source = forms.TypedChoiceField(label=_("Text"), required=False, coerce=int, empty_value=None)
    ends = forms.BooleanField(label=_("Only the first and last word"), required=False)
    only = Values(required=False)
    order = forms.ChoiceField(
        label=_("Order"),
        required=False,
        choices=[
            ("", _("As in the texts")),
            ("left", _("Left context")),
            ("hit", _("Hit")),
            ("right", _("Right context")),
        ],
    )
    sample = forms.IntegerField(label=_("Random sample"), required=False, min_value=1, max_value=10**9)
    seed = forms.IntegerField(
        label=_("Seed"), required=False, min_value=0, max_value=2**32, widget=forms.NumberInput({"placeholder": 1})
    )
    floor = forms.IntegerField(label=_("Lowest frequency"), required=False, min_value=1, max_value=10**9)
    measure = forms.ChoiceField(required=False, choices=TITLES.items())

    def __init__(self, data: QueryDict, project: Project) -> None:
        super().__init__(data)
        self.sources = search.searchable(project)
        source: Any = self.fields["source"]
        source.choices = [("", _("All")), *((each.pk, each.name) for each in self.sources)]

    def metadata(self) -> list[tuple[str, list[str], str]]:
        """Each filter's key, its values and the chosen one."""
        return [
            (key, values, self.data.get(METADATA + key, "")) for key, values in search.filters(self.sources).items()
        ]

    def search(self) -> search.Search:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise UserError(f"{self[name].label}: {errors[0]}")
        given = self.cleaned_data
        chosen = [
            (key.removeprefix(METADATA), str(value))
            for key, value in self.data.items()
            if key.startswith(METADATA) and value
        ]
        seed = 1 if given["seed"] is None else given["seed"]
        return search.Search(
            given["q"], given["source"], chosen, given["ends"], given["only"], given["sample"], seed, given["order"]
        )


class Ids(forms.TypedMultipleChoiceField):
    """Ticked rows."""

    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        super().__init__(coerce=int, required=False)

    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 18


class MatchForm(forms.Form):
    expressions = Ids()
    max_gap = forms.IntegerField(
        label=_("Longest gap, in tokens"),
        required=False,
        min_value=0,
        max_value=2000,
        widget=forms.NumberInput({"placeholder": _("any")}),
    )
