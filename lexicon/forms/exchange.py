from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from corpus.formats.files import Options
from lexicon import publication
from lexicon.formats import registry
from lexicon.models import Lexicon
from projects.forms import LanguageField


class ImportForm(forms.Form):
    file = forms.FileField(label=_("File"))
    language = LanguageField(required=False, help_text=_("Of the headwords, unless the file names it."))
    encoding = forms.CharField(
        label=_("Encoding"),
        required=False,
        max_length=30,
        widget=forms.TextInput({"size": 10}),
        help_text=_("Only if letters come out wrong."),
    )
    unchecked = forms.BooleanField(
        label=_("Its explanations in other languages are model-written, and need approval"), required=False
    )

    def options(self) -> Options:
        return Options(language=self.cleaned_data["language"], encoding=self.cleaned_data["encoding"])


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"), choices=[(name, each.title) for name, each in registry.FORMATS.items()]
    )
    language = LanguageField(required=False, help_text=_("Leave it empty for all."))
    published = forms.BooleanField(label=_("Only published entries"), required=False)


class PublishingForm(forms.ModelForm[Lexicon]):
    quotable = forms.MultipleChoiceField(
        label=_("Texts that may be quoted"),
        help_text=_("Readers see examples, lines and metadata only from these, and examples that editors wrote."),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = Lexicon
        fields = ["public", "title", "description", "licence", "quotable"]
        widgets = {"description": forms.Textarea({"rows": 4})}
        help_texts = {"description": _("For the front page, in Markdown.")}

    def __init__(self, data: Any, lexicon: Lexicon) -> None:
        super().__init__(data, instance=lexicon)
        field: Any = self.fields["quotable"]
        field.choices = list(publication.sources(lexicon).items())
