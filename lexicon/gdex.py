"""How well a sentence would serve as a dictionary's example, after GDEX (Kilgarriff et al., 2008)."""

import math
from collections.abc import Collection, Sequence

import regex

from corpus.formats.lemmas import dictionary_for

GOOD_LENGTH = range(10, 26)
POINTING = {
    "en": "he she it they him her them his their its this that these those there",
    "de": "er sie es ihn ihm ihnen dies dieser diese dieses das dort damit dabei",
    "it": "lui lei loro esso essa questo questa quello quella ciò",
    "es": "él ella ellos ellas esto eso este esta",
    "fr": "il elle ils elles cela ça ce cette",
    "sl": "on ona oni to ta tega temu tam njega njej njih",
    "hbs": "on ona oni to taj ovo tamo",
}
"""Words that point outside the sentence if they come near its start."""
_ODD = regex.compile(r"[^\p{L}\p{M}.,;:!?'’\-–。，、！？¿¡]")


def score(tokens: Sequence[str], span: Collection[int], language: str, rare: Collection[str] = ()) -> float:
    """From 0 to 1. The idiom's own words are never held against it."""
    code = dictionary_for(language) or language
    others = [(number, token) for number, token in enumerate(tokens) if number not in span]
    length = sum(any(map(str.isalnum, token)) for token in tokens)
    pointing = POINTING.get(code, "").split()
    faults = {
        0.2: tokens[0][0].islower()
        + (not tokens[0][0].isalpha() and tokens[0] not in "¿¡")
        + (tokens[-1][-1] not in ".!?。！？"),
        0.92: max(GOOD_LENGTH.start - length, length - GOOD_LENGTH[-1], 0),
        0.9: sum(token in rare for _, token in others),
        0.85: 0 if code == "de" else sum(token[0].isupper() and len(token) > 1 for number, token in others if number),
        0.7: sum(token.lower() in pointing for number, token in others if number < 3),
        0.75: sum(bool(_ODD.search(token)) for _, token in others),
    }
    return math.prod(factor**count for factor, count in faults.items())
