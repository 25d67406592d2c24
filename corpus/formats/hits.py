"""A concordance line's text as tokens and a span."""

import re
from collections.abc import Sequence

from corpus.formats.tokens import Tokens

OURS = re.compile(r"\[\[(.+?)\]\]")
_STRUCTURE = re.compile(r"(?:</?(?:s|p|g|doc)(?: [\w.]+=[^<>]*)?/?>)+")
_CLOSES_UP = re.compile(r"[.,;:!?)\]]")
MARKINGS = [
    re.compile(r"<(?:coll|kwic|hit|node|mark|b|strong|em|u)>(.+?)</(?:coll|kwic|hit|node|mark|b|strong|em|u)>", re.I),
    OURS,
    *(
        re.compile(pattern)
        for pattern in (
            r"<{2,3}([^<>]+)>{2,3}",
            r"\*\*([^*]+)\*\*",
            r"< ([^<>]+) >",
            r"<([^<>]+)>",
            r"\{([^{}]+)\}",
            r"\[([^\[\]]*[^\W\d][^\[\]]*)\]",
        )
    ),
]


def without_structure(text: str) -> str:
    return _STRUCTURE.sub(" ", text)


def marking_of(sentences: Sequence[str]) -> re.Pattern[str] | None:
    """The way of marking a hit that most of the sentences share."""
    plain = [without_structure(each) for each in sentences]
    return next((way for way in MARKINGS if sum(bool(way.search(each)) for each in plain) > 0.7 * len(plain)), None)


def _add_marked(tokens: Tokens, text: str, marking: re.Pattern[str]) -> list[int]:
    span: list[int] = []
    parts = marking.split(text)
    for index, part in enumerate(parts):
        added = tokens.add(part, attached=index > 0 and bool(parts[index - 1][-1:].strip()))
        span += added if index % 2 else ()
    return span


def from_marked(sentence: str, marking: re.Pattern[str], expression: str = "") -> tuple[Tokens, tuple[int, ...]]:
    """Where only an expression's first word is marked, and the others follow it as written, they join the span."""
    tokens = Tokens()
    span = _add_marked(tokens, without_structure(sentence), marking)
    rest = expression.casefold().split()[1:]
    if len(span) == 1 and [word.casefold() for word in tokens.words[span[0] + 1 :][: len(rest)]] == rest:
        span += range(span[0] + 1, span[0] + 1 + len(rest))
    return tokens, tuple(span)


def from_parts(left: str, hit: str, right: str) -> tuple[Tokens, tuple[int, ...]]:
    """A hit with gaps has its own words in [[double brackets]]."""
    tokens, right = Tokens(), without_structure(right).strip()
    tokens.add(without_structure(left))
    hit = without_structure(hit)
    span = _add_marked(tokens, hit, OURS) if OURS.search(hit) else list(tokens.add(hit))
    tokens.add(right, attached=bool(_CLOSES_UP.match(right)))
    return tokens, tuple(span)
