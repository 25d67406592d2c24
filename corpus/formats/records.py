"""What every reader yields, whatever the file looked like."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

MAX_TOKENS = 2_000
MAX_TOKEN_LENGTH = 2_000
MAX_EXPRESSION_LENGTH = 200
MAX_NAME_LENGTH = 150


@dataclass(frozen=True, slots=True)
class Mark:
    """An instance, as a file gives it."""

    span: tuple[int, ...]
    expression: str = ""
    label: str = ""
    judgments: Mapping[str, str] = field(default_factory=dict)
    key: str = ""
    """The file's own id for it."""
    split: str = ""
    meta: Mapping[str, Any] = field(default_factory=dict)

    @property
    def by_model(self) -> bool:
        """Whether an export has marked its label as a model's."""
        return str(self.meta.get("decision", "")).strip().casefold() == "model"


@dataclass(frozen=True, slots=True)
class Record:
    """A sentence and the instances in it. Optional columns are empty, or as long as `tokens`."""

    line: int
    tokens: Sequence[str]
    marks: Sequence[Mark] = ()
    language: str = ""
    lemmas: Sequence[str] = ()
    tags: Sequence[str] = ()
    upos: Sequence[str] = ()
    glued: Sequence[int] = ()
    """The tokens that no space follows."""
    document: Mapping[str, Any] | None = None
    """Metadata, given on the first sentence of each document."""
    original: str = ""
    """A cupt sentence's own lines, with the columns that only an export needs."""
    split: str = ""
    """Of a sentence without marks."""
    unannotated: bool = False
    """Whether the file says that it may have idioms which are not marked."""


def find_fault(record: Record) -> str:
    """Why the record cannot be stored, or an empty string."""
    tokens = record.tokens
    if len(tokens) > MAX_TOKENS:
        return f"the sentence has {len(tokens):,} tokens, and the limit is {MAX_TOKENS:,}"
    if not tokens or not all(tokens):
        return "a token is empty" if tokens else "the sentence has no tokens"
    if max(map(len, tokens)) > MAX_TOKEN_LENGTH:
        return f"a token is longer than {MAX_TOKEN_LENGTH:,} characters"
    for mark in record.marks:
        if outside := [index for index in mark.span if not 0 <= index < len(tokens)]:
            return f"the span has the index {outside[0]}, but the tokens are numbered 0 to {len(tokens) - 1}"
        if len(mark.expression) > MAX_EXPRESSION_LENGTH:
            return f"the expression is longer than {MAX_EXPRESSION_LENGTH} characters"
        if any(not 0 < len(name) <= MAX_NAME_LENGTH for name in mark.judgments):
            return f"an annotator's name is empty or longer than {MAX_NAME_LENGTH} characters"
    return ""
