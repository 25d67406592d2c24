"""Putting tokens back together as text."""

from collections.abc import Collection, Sequence

CLOSING = frozenset([*".,;:!?)]}…%", "...", "n't", "'s", "'re", "'ve", "'ll", "'d", "'m"])
OPENING = frozenset("([{¿¡„")


def join_tokens(tokens: Sequence[str], glued: Collection[int]) -> str:
    unspaced = set(glued)
    return "".join(token if index in unspaced else f"{token} " for index, token in enumerate(tokens)).rstrip(" ")


def readable_spacing(tokens: Sequence[str], glued: Sequence[int]) -> Sequence[int]:
    """For display: the file's own spacing or, where it gave none, punctuation closed up."""
    return glued or [i for i in range(len(tokens) - 1) if tokens[i] in OPENING or tokens[i + 1] in CLOSING]
