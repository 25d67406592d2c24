"""Faults in an explanation that need no reader to see."""

from collections import Counter
from itertools import pairwise

import py3langid

from lexicon.alphabet import words_of

MIN_WORDS = 4
"""Fewer say too little about their language."""
MARGIN = 15
"""How much likelier, in log-likelihood, another language must be. Neighbouring languages come close."""
TITLES = {
    "empty": "Empty",
    "repetitive": "Repetitive",
    "language": "In the wrong language",
    "echo": "Only repeats the idiom",
}


def _is_repetitive(words: list[str]) -> bool:
    """A long word twice within three words, any word or pair over and over, or a run of four words twice."""
    stutters = any(len(word) > 5 and word in words[number + 1 : number + 3] for number, word in enumerate(words))
    runs = [tuple(words[number : number + 4]) for number in range(len(words) - 3)]
    pairs = max(Counter(pairwise(words)).values(), default=0)
    return (
        stutters
        or len(set(runs)) < 0.85 * len(runs)
        or (pairs > 2 and 4 * pairs > len(words))
        or 2 * len(set(words)) < len(words)
    )


def _is_foreign(text: str, language: str) -> bool:
    scores = dict(py3langid.rank(text))
    own = scores.get(language.partition("-")[0])
    return own is not None and max(scores.values()) - own > MARGIN


def flags_of(text: str, idiom: str, language: str) -> list[str]:
    words, own = words_of(text.casefold()), set(words_of(idiom.casefold()))
    if not words:
        return ["empty"]
    others = [word for word in words if word not in own]
    faults = {
        "repetitive": _is_repetitive(others),
        "language": len(others) >= MIN_WORDS and _is_foreign(" ".join(others), language),
        "echo": len(others) <= 2 and 2 * len(own.intersection(words)) > len(own),
    }
    return [name for name, found in faults.items() if found]
