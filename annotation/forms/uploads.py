from django import forms
from django.utils.translation import gettext_lazy as _

from corpus.formats.files import Options
from corpus.formats.registry import FORMATS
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
AUTOMATIC = ("", _("Automatic"))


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

    def options(self) -> Options:
        return Options(**self.cleaned_data)
