from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from corpus.formats.files import Options
from corpus.formats.registry import FORMATS
from corpus.formats.text import installed_pipelines
from projects.forms import LanguageField

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": _("Western European (Windows-1252)"),
    "cp1250": _("Central European (Windows-1250)"),
    "iso8859-2": _("Central European (ISO 8859-2)"),
    "cp1251": _("Cyrillic (Windows-1251)"),
    "cp1253": _("Greek (Windows-1253)"),
    "cp1254": _("Turkish (Windows-1254)"),
    "cp1255": _("Hebrew (Windows-1255)"),
    "cp1256": _("Arabic (Windows-1256)"),
    "cp1257": _("Baltic (Windows-1257)"),
    "mac-roman": _("Western European (Mac)"),
    "gb18030": _("Chinese (GB 18030)"),
    "big5": _("Chinese (Big5)"),
    "cp932": _("Japanese (Shift JIS)"),
    "cp949": _("Korean (Windows-949)"),
}
ROLES = {
    "left": _("Left context"),
    "hit": _("Hit"),
    "right": _("Right context"),
    "sentence": _("Sentence, hit marked"),
    "expression": _("Expression"),
    "label": _("Label"),
    "annotator": _("An annotator's labels"),
    "id": _("Id"),
    "split": _("Split"),
    "language": _("Language"),
    "meta": _("Metadata"),
    "word": _("Word"),
    "lemma": _("Lemma"),
    "lempos": _("Lemma with a suffix (lempos)"),
    "tag": _("Tag"),
    "upos": _("Universal tag (upos)"),
    "skip": _("Leave out"),
}
AUTOMATIC = ("", _("Automatic"))


def _pipelines() -> list[tuple[str, Any]]:
    """Only what the operator has installed: a name typed here could be a path, or code to run."""
    return [("", _("No")), *((name, name) for name in installed_pipelines())]


class ReadingForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"), choices=[AUTOMATIC, *((each.name, each.title) for each in FORMATS.values())], required=False
    )
    encoding = forms.ChoiceField(label=_("Encoding"), choices=[AUTOMATIC, *ENCODINGS.items()], required=False)
    language = LanguageField(required=False)
    labels = forms.CharField(
        label=_("The file's own labels"),
        required=False,
        max_length=1000,
        widget=forms.TextInput({"placeholder": "fig=idiomatic, NA="}),
    )

    sheet = forms.CharField(label=_("Sheet"), required=False, max_length=100, widget=forms.TextInput({"size": 12}))
    categories = forms.CharField(
        label=_("Only these categories"), required=False, max_length=200, widget=forms.TextInput({"placeholder": "VID"})
    )
    spacy = forms.ChoiceField(label=_("Tag with spaCy"), required=False, choices=_pipelines)

    def options(self) -> Options:
        """Only the columns that the user has changed are passed on, and only while the table stays the same."""
        same_format = all(self.data.get(f"shown-{name}") == self.cleaned_data[name] for name in ("format", "sheet"))
        changed = [
            f"{name.removeprefix('column-')}={role}"
            for name, role in self.data.items()
            if name.startswith("column-") and role != self.data.get(f"proposed-{name}") and same_format
        ]
        return Options(**self.cleaned_data, columns=",".join(changed))

    def hide_all_but(self, format_name: str, *, workbook: bool) -> None:
        """Leave the options that mean something for this file."""
        relevant = {
            "encoding": not workbook,
            "sheet": workbook,
            "categories": format_name == "cupt",
            "spacy": format_name in ("text", "lines") and len(_pipelines()) > 1,
            "labels": format_name in ("jsonl", "table"),
        }
        for name in (name for name, shown in relevant.items() if not shown):
            del self.fields[name]
