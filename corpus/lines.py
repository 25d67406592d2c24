"""A sentence laid out as a concordance line."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import regex

from corpus.formats.spacing import join_tokens, readable_spacing
from corpus.models import Instance, Sentence

NEIGHBOURS = 2
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


@dataclass(frozen=True)
class Word:
    text: str
    marked: bool
    space: str


@dataclass(frozen=True)
class Line:
    left: str
    hit: list[Word]
    """From the span's first token to its last, with whatever stands in the gaps."""
    right: str
    direction: str

    @property
    def text(self) -> str:
        return f"{self.left}{''.join(word.text + word.space for word in self.hit)}{self.right}".rstrip()


@dataclass(frozen=True)
class Context:
    before: list[str]
    after: list[str]
    meta: dict[str, str]


def direction(tokens: Sequence[str], span: Collection[int]) -> str:
    """Of the whole line, which puts the contexts on their proper sides. It follows the expression's own script."""
    return "rtl" if any(_RIGHT_TO_LEFT.search(tokens[index]) for index in span) else "ltr"


def lay_out(tokens: Sequence[str], glued: Sequence[int], span: Collection[int]) -> Line:
    unspaced = set(readable_spacing(tokens, glued))
    first, end = min(span), max(span) + 1
    spaced = [token if index in unspaced else f"{token} " for index, token in enumerate(tokens)]
    hit = [Word(tokens[index], index in span, "" if index in unspaced else " ") for index in range(first, end)]
    return Line("".join(spaced[:first]), hit, "".join(spaced[end:]).rstrip(), direction(tokens, span))


def line_of(instance: Instance, span: Sequence[int] | None = None) -> Line:
    return lay_out(instance.sentence.tokens, instance.sentence.glued, span or instance.span)


def text_of(sentence: Sentence) -> str:
    return join_tokens(sentence.tokens, readable_spacing(sentence.tokens, sentence.glued))


def context_of(sentence: Sentence) -> Context:
    """The sentences around it in its document. The rows of a concordance file have nothing to do with each other."""
    meta = {key: str(value) for key, value in sentence.document.meta.items()} if sentence.document else {}
    if not sentence.source.is_corpus:
        return Context([], [], meta)
    source = Sentence.objects.filter(source=sentence.source_id)
    before = source.filter(pk__lt=sentence.pk).order_by("-pk")[:NEIGHBOURS]
    after = source.filter(pk__gt=sentence.pk).order_by("pk")[:NEIGHBOURS]
    texts = [[text_of(each) for each in side if each.document_id == sentence.document_id] for side in (before, after)]
    return Context(texts[0][::-1], texts[1], meta)
