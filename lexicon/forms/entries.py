import hashlib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from corpus.keys import folded, tidy
from lexicon import entries, examples, finding
from lexicon.article import MAX_HEADWORD, MAX_TEXT, Article, Example, Sense
from lexicon.formats.sheets import equivalents_in, listed
from lexicon.models import Entry
from projects.errors import UserError
from projects.forms import LanguageField


class Text(forms.CharField):
    def __init__(self, label: Any = None, rows: int = 0, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"}) if rows else forms.TextInput({"dir": "auto"})
        super().__init__(label=label, widget=widget, **{"required": False, "max_length": 2 * MAX_TEXT, **options})

    def to_python(self, value: Any) -> str:
        return unicodedata.normalize("NFC", super().to_python(value) or "").replace("\r\n", "\n")


class DefinitionForm(forms.Form):
    definition = Text(gettext_lazy("Definition"), 2, max_length=MAX_TEXT)


class ThemeForm(forms.Form):
    old = Text(gettext_lazy("Theme"))
    new = Text(gettext_lazy("Name"), max_length=MAX_HEADWORD)


class NewEntryForm(DefinitionForm):
    field_order = ["headword"]
    headword = Text(
        gettext_lazy("Headword"),
        required=True,
        max_length=MAX_HEADWORD,
        help_text=gettext_lazy("Write an open slot as a word such as someone's, or in [square brackets]."),
    )
    language = LanguageField(required=False)

    def article(self) -> Article:
        given = self.cleaned_data
        return Article(tidy(given["headword"]), given["language"], senses=(Sense(given["definition"]),))


class SenseForm(DefinitionForm):
    labels = Text(gettext_lazy("Usage labels"), help_text=gettext_lazy("Between commas, such as informal, dated."))
    equivalents = Text(
        gettext_lazy("Equivalents"), 2, help_text=gettext_lazy("One a line, such as de: das Eis brechen.")
    )
    examples = forms.MultipleChoiceField(required=False)
    own = Text(gettext_lazy("An example of your own"), help_text=gettext_lazy("Put the idiom in [[double brackets]]."))
    remove = forms.BooleanField(label=gettext_lazy("Remove this sense"), required=False)

    def __init__(self, data: Any, sense: Sense, proposed: Sequence[Example], prefix: str) -> None:
        self.sense, self.offered = sense, {_name(each): each for each in [*sense.examples, *proposed]}
        initial = {
            "definition": sense.definition,
            "labels": ", ".join(sense.labels),
            "equivalents": "\n".join(map(": ".join, sense.equivalents)),
            "examples": list(map(_name, sense.examples)),
        }
        super().__init__(data, initial=initial, prefix=prefix)
        field: Any = self.fields["examples"]
        field.choices = [(name, name) for name in self.offered]

    def clean_equivalents(self) -> tuple[tuple[str, str], ...]:
        try:
            return equivalents_in(self.cleaned_data["equivalents"], "\n")
        except (ValueError, UserError) as error:
            raise forms.ValidationError(
                _("Start each line with a language code, as in de: das Eis brechen.")
            ) from error

    def edited(self) -> Sense:
        given = self.cleaned_data
        shown = [self.offered[name] for name in given["examples"]] + [Example.typed(given["own"])] * bool(given["own"])
        own = {"labels": listed(given["labels"], ","), "equivalents": given["equivalents"], "examples": tuple(shown)}
        return replace(self.sense, definition=given["definition"], **own)


def _name(example: Example) -> str:
    return hashlib.sha256(f"{example}{example.literal}".encode()).hexdigest()[:16]


class EntryForm(forms.Form):
    """An article's own fields, with a form for each sense and an empty one for the next."""

    version = forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=2**31 - 1)
    headword = NewEntryForm.base_fields["headword"]
    status = forms.ChoiceField(label=gettext_lazy("Status"), choices=Entry.Status.choices)
    variants = Text(gettext_lazy("Variants"), 2, help_text=gettext_lazy("One a line."))
    related = Text(gettext_lazy("Related entries"), 2, help_text=gettext_lazy("A headword a line."))
    themes = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, entry: Entry, base: Article, version: int) -> None:
        self.entry, self.base, self.names = entry, base, entries.names_of(entry.project_id, base)
        initial = {name: getattr(base, name) for name in ("headword", "status", "themes")}
        initial |= {"version": version, "variants": "\n".join(base.variants), "related": "\n".join(self.names.values())}
        super().__init__(data, initial=initial)
        field: Any = self.fields["themes"]
        field.choices = [
            (each, each) for each in dict.fromkeys([*base.themes, *finding.lexicon_of(entry.project).themes])
        ]
        self.senses = [SenseForm(data, each, self._proposed(each), each.id) for each in base.senses]
        self.new_sense = SenseForm(data, Sense(), (), "new")

    @classmethod
    def showing(cls, joined: Article, entry: Entry) -> "EntryForm":
        """On top of the entry's current version, filled in with what an editor had wanted."""
        known = {each.id for each in entry.article.senses}
        extra = [each for each in joined.senses if each.id not in known]
        form = cls(None, entry, entry.article, entry.version)
        form.initial = cls(None, entry, joined, entry.version).initial
        for own, sense in [
            *((each, joined.sense(each.sense.id)) for each in form.senses),
            (form.new_sense, next(iter(extra), None)),
        ]:
            if sense:
                typed = [str(each) for each in sense.examples if _name(each) not in own.offered]
                own.initial = {**SenseForm(None, sense, (), "").initial, "own": next(iter(typed), "")}
            else:
                own.initial["remove"] = own is not form.new_sense
        return form

    def _proposed(self, sense: Sense) -> list[Example]:
        """Not from the lines that were sorted into another sense."""
        others = [old for each in self.base.senses if each != sense for old in each.ids]
        taken = [example for each in self.base.senses for example in each.examples]
        return examples.proposed(
            self.entry.project, list(self.entry.links.values_list("expression", flat=True)), taken, others
        )

    def clean_related(self) -> tuple[str, ...]:
        wanted = listed(self.cleaned_data["related"], "\n")
        found = self.entry.project.entries.live().filter(key__in=map(folded, wanted)).exclude(pk=self.entry.pk)
        ids: Mapping[str, str] = dict(found.values_list("key", "uid")) | {
            folded(name): uid for uid, name in self.names.items()
        }
        if missing := [each for each in wanted if folded(each) not in ids]:
            raise forms.ValidationError(_("There is no other entry “%s”.") % missing[0])
        chosen = [ids[folded(each)] for each in wanted]
        return self.base.related if set(chosen) == set(self.names) else tuple(dict.fromkeys(chosen))

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(each.is_valid() for each in (*self.senses, self.new_sense))])

    def article(self) -> Article:
        given, new = self.cleaned_data, self.new_sense.edited()
        senses = [each.edited() for each in self.senses if not each.cleaned_data["remove"]]
        senses += [new] * (new != self.new_sense.sense)
        themes, variants = tuple(given["themes"]), listed(given["variants"], "\n")
        return Article(
            tidy(given["headword"]),
            self.base.language,
            given["status"],
            variants,
            themes,
            given["related"],
            tuple(senses),
        )
