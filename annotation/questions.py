"""What a scheme asks, and the ready schemes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.translation import gettext as _

from corpus.formats.labels import NOT_THIS, Meaning

OTHER = "other"
"""The meaning of a decision whose label carries none, though others of its question do."""


@dataclass(frozen=True)
class Label:
    name: str
    """What judgments store and files show. It never changes."""
    title: str
    key: str
    meaning: str = ""
    rubric: str = ""


@dataclass(frozen=True)
class Question:
    name: str
    title: str
    labels: tuple[Label, ...]
    level: str = "nominal"

    def label(self, name: str) -> Label | None:
        if name == NOT_THIS:
            return Label(NOT_THIS, _("Not this expression"), "x", NOT_THIS)
        return next((label for label in self.labels if label.name == name), None)

    def title_of(self, name: str) -> str:
        label = self.label(name)
        return label.title if label else ""

    def meaning_of(self, name: str) -> str:
        """Empty if the question is not about idiomaticity at all, as a rating is not."""
        label = self.label(name)
        if label is None or not any(each.meaning for each in self.labels):
            return ""
        return label.meaning or OTHER

    def meaning(self, meaning: str) -> Label | None:
        """The first label that carries the meaning."""
        return next((label for label in self.labels if meaning and label.meaning == meaning), None)


def from_json(questions: Sequence[Mapping[str, Any]]) -> tuple[Question, ...]:
    return tuple(
        Question(**{**each, "labels": tuple(Label(**label) for label in each["labels"])}) for each in questions
    )


def to_json(questions: Sequence[Question]) -> list[dict[str, Any]]:
    return [asdict(question) for question in questions]


@dataclass(frozen=True)
class Preset:
    name: str
    questions: tuple[Question, ...]


def presets() -> dict[str, Preset]:
    sloie = (
        Label("idiomatic", _("Idiomatic"), "1", Meaning.IDIOMATIC, _("The expression has its figurative meaning.")),
        Label("literal", _("Literal"), "2", Meaning.LITERAL, _("The words have their ordinary meanings.")),
        Label("unsure", _("Don't know"), "3", Meaning.UNSURE, _("You do not know the expression or cannot decide.")),
        Label("vague", _("Vague"), "4", Meaning.VAGUE, _("The sentence allows both readings.")),
    )
    in_context = (
        Label("0", _("Literal"), "0", Meaning.LITERAL, _("A free combination in this sentence.")),
        Label("1", _("Idiomatic"), "1", Meaning.IDIOMATIC, _("A multiword expression in this sentence.")),
    )
    out_of_context = (
        Label("0", _("Literal"), "0", Meaning.LITERAL, _("Always a free combination.")),
        Label("1", _("Idiomatic"), "1", Meaning.IDIOMATIC, _("Always a multiword expression.")),
        Label("2", _("Depends on context"), "2", Meaning.MIXED, _("Sometimes one and sometimes the other.")),
    )
    rubric = [
        (_("Transparent"), _("The meaning is the sum of the words.")),
        (_("Mostly transparent"), _("One word is stretched a little.")),
        (_("Half figurative"), _("One word keeps its meaning and another does not.")),
        (_("Mostly figurative"), _("The words only hint at the meaning.")),
        (_("Opaque"), _("The meaning cannot be guessed from the words.")),
    ]
    rating = tuple(Label(str(n), title, str(n), "", text) for n, (title, text) in enumerate(rubric, 1))
    reading = _("Reading")
    return {
        "sloie": Preset(_("SloIE: idiomatic, literal, don't know, vague"), (Question("reading", reading, sloie),)),
        "in-context": Preset(_("In context: 0 literal, 1 idiomatic"), (Question("reading", reading, in_context),)),
        "out-of-context": Preset(
            _("Out of context: 0 literal, 1 idiomatic, 2 depends"), (Question("reading", reading, out_of_context),)
        ),
        "rating": Preset(_("Idiomaticity from 1 to 5"), (Question("rating", _("Idiomaticity"), rating, "ordinal"),)),
    }
