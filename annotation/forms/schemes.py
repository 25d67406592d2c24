"""The scheme editor: a form for each question, and a row for each of its labels."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from annotation.questions import Label, Question
from corpus.formats.labels import Meaning

MAX_QUESTIONS, MAX_LABELS = 8, 20
SPARE_LABELS, LABELS_OF_A_NEW_QUESTION = 2, 5
MEANINGS = [
    ("", _("None")),
    (Meaning.IDIOMATIC, _("Idiomatic")),
    (Meaning.LITERAL, _("Literal")),
    (Meaning.MIXED, _("Mixed")),
    (Meaning.VAGUE, _("Vague")),
    (Meaning.UNSURE, _("Don't know")),
]


class LabelForm(forms.Form):
    title = forms.CharField(label=_("Label"), required=False, max_length=60, widget=forms.TextInput({"size": 18}))
    key = forms.RegexField(
        r"^[0-9a-zA-Z]$",
        label=_("Key"),
        required=False,
        strip=True,
        widget=forms.TextInput({"size": 2, "maxlength": 1}),
        error_messages={"invalid": _("One digit or plain letter.")},
    )
    meaning = forms.ChoiceField(label=_("Meaning"), required=False, choices=MEANINGS)
    rubric = forms.CharField(
        label=_("When to give it"), required=False, max_length=500, widget=forms.TextInput({"size": 44})
    )

    def clean(self) -> None:
        if self.cleaned_data.get("title") and self.cleaned_data.get("key") == "":
            self.add_error("key", _("It needs a key."))

    def label(self, level: str) -> Label:
        """A label keeps its stored name for as long as it keeps its title. On a scale, a digit key names it."""
        given, key = self.cleaned_data, self.cleaned_data["key"].lower()
        name = key if level == "ordinal" and key.isdigit() else slugify(given["title"], allow_unicode=True) or key
        name = self.initial["name"] if self.initial.get("title") == given["title"] else name
        return Label(name, given["title"], key, given["meaning"], given["rubric"])


class QuestionForm(forms.Form):
    title = forms.CharField(label=_("Question"), required=False, max_length=120, widget=forms.TextInput({"size": 36}))
    level = forms.ChoiceField(
        label=_("Its labels are"),
        choices=[("nominal", _("Categories (nominal)")), ("ordinal", _("A scale, lowest first (ordinal)"))],
    )

    def __init__(self, data: Any, number: int, question: Question | None) -> None:
        super().__init__(data, prefix=f"q{number}", initial=asdict(question) if question else {})
        given = [asdict(label) for label in question.labels] if question else []
        blank: list[dict[str, Any]] = [{}] * (SPARE_LABELS if question else LABELS_OF_A_NEW_QUESTION)
        self.rows = [
            LabelForm(data, prefix=f"q{number}-{n}", initial=each)
            for n, each in enumerate([*given, *blank][:MAX_LABELS])
        ]

    def clean(self) -> None:
        if any(row.errors for row in self.rows):
            raise forms.ValidationError(_("Correct the labels below."))
        if self.cleaned_data.get("title") == "" and any(row.cleaned_data["title"] for row in self.rows):
            self.add_error("title", _("Name the question, or empty its labels to remove it."))

    def question(self, taken: Sequence[str]) -> Question:
        title, level = self.cleaned_data["title"], self.cleaned_data["level"]
        free = next(name for n in range(1, 99) if (name := f"question{n}") not in taken)
        labels = tuple(row.label(level) for row in self.rows if row.cleaned_data["title"])
        return Question(self.initial.get("name") or free, title, labels, level)


class SchemeForm(forms.Form):
    name = forms.CharField(label=_("Name of the scheme"), max_length=120, widget=forms.TextInput({"size": 50}))

    def __init__(self, data: Any, name: str, questions: Sequence[Question]) -> None:
        super().__init__(data, initial={"name": name})
        self._names = [question.name for question in questions]
        self.parts = [
            QuestionForm(data, number, each) for number, each in enumerate([*questions, None][:MAX_QUESTIONS])
        ]

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(part.is_valid() for part in self.parts)])

    def questions(self) -> list[Question]:
        return [part.question(self._names) for part in self.parts if part.cleaned_data["title"]]
