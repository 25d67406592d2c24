"""What an entry says. It is stored, compared, exported and restored as one value."""

import re
import secrets
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from corpus.formats.lemmas import dictionary_for
from corpus.query import grammar

STATUSES = DRAFT, REVIEWED, PUBLISHED = ("draft", "reviewed", "published")
MAX_HEADWORD, MAX_TEXT, MAX_SENSES, MAX_LISTED = 200, 4_000, 30, 100
Range = tuple[int, int]
"""In code points, without the end."""


def new_id() -> str:
    return secrets.token_hex(6)


def pieces(text: str, marks: Iterable[Range]) -> Iterator[tuple[str, bool]]:
    """The text in parts, each with whether it is marked."""
    position = 0
    for start, end in marks:
        yield from [(text[position:start], False)] * (start > position)
        yield text[start:end], True
        position = end
    yield from [(text[position:], False)] * (position < len(text))


def slots(headword: str, language: str) -> list[Range]:
    """The open places: anything in square brackets, and words such as *someone's*."""
    words = set(grammar.SLOTS.get(dictionary_for(language) or language, "").split())
    found = re.finditer(r"\[[^\]]*\]|[\w'’]+", headword)
    return [each.span() for each in found if each[0][0] == "[" or each[0].casefold().replace("’", "'") in words]


@dataclass(frozen=True)
class Example:
    """A copy of a sentence, so that it outlives its corpus."""

    text: str
    marks: tuple[Range, ...] = ()
    literal: bool = False
    source: str = ""
    source_key: str = ""
    """What a lead marks as quotable. An editor's own sentence has none."""
    instance: int | None = None

    @classmethod
    def typed(cls, text: str, **fields: Any) -> "Example":
        """From a sentence with the idiom in [[double brackets]], or with nothing marked."""
        parts, plain, marks = re.split(r"\[\[(.+?)\]\]", text), "", []
        for number, part in enumerate(parts):
            marks += [(len(plain), len(plain) + len(part))] * (number % 2)
            plain += part
        return cls(plain, tuple(marks), **fields)

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        return list(pieces(self.text, self.marks))

    def __str__(self) -> str:
        return "".join(f"[[{part}]]" if marked else part for part, marked in self.pieces)


@dataclass(frozen=True)
class Sense:
    definition: str = ""
    labels: tuple[str, ...] = ()
    equivalents: tuple[tuple[str, str], ...] = ()
    """Each with its language first."""
    examples: tuple[Example, ...] = ()
    id: str = field(default_factory=new_id)
    absorbed: tuple[str, ...] = ()
    """The senses that were merged into it. Their lines keep the old id, so restoring a version restores them too."""

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.absorbed)


@dataclass(frozen=True)
class Article:
    headword: str
    language: str = ""
    status: str = DRAFT
    variants: tuple[str, ...] = ()
    themes: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    """Other entries' ids."""
    senses: tuple[Sense, ...] = field(default_factory=lambda: (Sense(),))

    @property
    def headword_pieces(self) -> list[tuple[str, bool]]:
        return list(pieces(self.headword, slots(self.headword, self.language)))

    def sense(self, sense_id: str) -> Sense | None:
        return next((each for each in self.senses if sense_id in each.ids), None)

    def fault(self) -> str:
        """Why it cannot be stored, or an empty string."""
        names = [self.headword, *self.variants, *self.themes, *(each for s in self.senses for each in s.labels)]
        names += [text for sense in self.senses for _language, text in sense.equivalents]
        texts = [text for sense in self.senses for text in (sense.definition, *(e.text for e in sense.examples))]
        lists = [self.variants, self.themes, self.related]
        lists += [each for sense in self.senses for each in (sense.labels, sense.equivalents, sense.examples)]  # type: ignore[misc]
        if not any(map(str.isalnum, self.headword)):
            return "the headword is empty, or has no letter"
        if not 0 < len(self.senses) <= MAX_SENSES:
            return f"an entry has from 1 to {MAX_SENSES} senses"
        if max(map(len, names)) > MAX_HEADWORD:
            return f"a headword, variant, equivalent, theme or label is longer than {MAX_HEADWORD} characters"
        if max(map(len, texts)) > MAX_TEXT:
            return f"a definition or an example is longer than {MAX_TEXT:,} characters"
        return f"a list has more than {MAX_LISTED} members" if max(map(len, lists)) > MAX_LISTED else ""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Article":
        def frozen(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return tuple(map(frozen, value))
            if isinstance(value, dict):
                return (Example if "text" in value else Sense)(**{key: frozen(each) for key, each in value.items()})
            return value

        return cls(**{key: frozen(value) for key, value in stored.items()})


@dataclass(frozen=True)
class Gloss:
    """An approved explanation, as files and pages show it."""

    sense: str
    language: str
    text: str
    model_written: bool = False


@dataclass(frozen=True)
class Record:
    """An entry, as a file holds it."""

    id: str
    article: Article
    glosses: tuple[Gloss, ...] = ()

    def glosses_of(self, sense: Sense) -> list[Gloss]:
        return [each for each in self.glosses if each.sense in sense.ids]
