"""Splitting text into tokens without losing a character or a space."""

from dataclasses import dataclass, field
from functools import lru_cache

import regex
import simplemma

_ENDS_IN_MARK = regex.compile(r"\p{L}[\p{M}\u200d]+$")
_OPENS_WITH_MARK = regex.compile(r"[\p{M}\u200d]")


@lru_cache(maxsize=2**16)
def _pieces(chunk: str) -> tuple[str, ...]:
    """simplemma's tokens, with what it drops put back: emoji, symbols, and the vowel signs of some scripts."""
    parts, position = [], 0
    for token in simplemma.simple_tokenizer(chunk):
        start = chunk.index(token, position)
        parts += [*regex.findall(r"\X", chunk[position:start]), token]
        position = start + len(token)
    pieces: list[str] = []
    for part in [*parts, *regex.findall(r"\X", chunk[position:])]:
        if pieces and (_OPENS_WITH_MARK.match(part) or (part[0].isalpha() and _ENDS_IN_MARK.search(pieces[-1][-9:]))):
            pieces[-1] += part
        else:
            pieces.append(part)
    return tuple(pieces)


@dataclass
class Tokens:
    words: list[str] = field(default_factory=list)
    glued: list[int] = field(default_factory=list)

    def add(self, text: str, *, attached: bool = False) -> range:
        """Append the text's tokens, and return their indices. `attached` means that no space precedes it."""
        first = len(self.words)
        if attached and first and text[:1].strip():
            self.glued.append(first - 1)
        for chunk in text.split():
            if chunk.isalpha():
                self.words.append(chunk)
            else:
                pieces = _pieces(chunk)
                self.glued += range(len(self.words), len(self.words) + len(pieces) - 1)
                self.words += pieces
        return range(first, len(self.words))


def tokenise(text: str) -> Tokens:
    tokens = Tokens()
    tokens.add(text)
    return tokens
