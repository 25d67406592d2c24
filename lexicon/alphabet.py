"""A language's own order and letters, from ICU."""

import unicodedata
from functools import lru_cache
from itertools import islice, product

import icu
import regex

from corpus.keys import plain

VERSION: str = icu.ICU_VERSION
"""Sort keys compare only with those of the same version."""
MAX_SPELLINGS = 200
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(rf"{_UNSPACED}|(?:(?!{_UNSPACED})[\p{{L}}\p{{M}}\p{{N}}])+")
_STROKES = str.maketrans("đłøħı", "dlohi")


def words_of(text: str) -> list[str]:
    """In a script that has no spaces, each character counts as a word."""
    return _WORD.findall(unicodedata.normalize("NFC", text))


def bare_letters(word: str) -> str:
    return plain(word).translate(_STROKES)


def language_name(code: str) -> str:
    """In English."""
    return str(icu.Locale.forLanguageTag(code).getDisplayName(icu.Locale("en"))) if code else ""


@lru_cache
def language_called(name: str) -> str:
    """The code of a language that is given by its code or its English name. Empty if there is none."""
    first, *rest = name.casefold().replace("-", " ").split() or [""]
    codes = icu.Locale.getISOLanguages()
    if first in codes and all(len(part) in (2, 4) for part in rest):
        return "-".join([first, *rest])
    return next((code for code in codes if language_name(code).casefold() == name.casefold()), "")


@lru_cache
def _collator(language: str) -> icu.Collator:
    return icu.Collator.createInstance(icu.Locale.forLanguageTag(language or "und"))


@lru_cache
def _index(language: str) -> icu.ImmutableIndex:
    return icu.AlphabeticIndex(icu.Locale.forLanguageTag(language or "en")).buildImmutableIndex()


def filing(headword: str, language: str) -> tuple[bytes, str]:
    """The sort key and the letter. Bracketed slots and punctuation do not count."""
    words = regex.sub(r"\[[^\]]*\]|[^\p{L}\p{M}\p{N}\s]", "", headword).split()
    text, index = " ".join(words) or headword, _index(language)
    letter, _kind = index.getBucket(index.getBucketIndex(text))
    return _collator(language).getSortKey(text), letter


@lru_cache
def _marked_letters(language: str) -> dict[str, list[str]]:
    letters: dict[str, list[str]] = {}
    for letter in icu.LocaleData(language or "en").getExemplarSet():
        if len(letter) == 1:
            letters.setdefault(bare_letters(letter), []).append(letter)
    return letters


def spellings(word: str, language: str) -> list[str]:
    """What a word may be if it was typed without the language's diacritics."""
    options = [list(dict.fromkeys([letter, *_marked_letters(language).get(letter, ())])) for letter in word]
    return ["".join(each) for each in islice(product(*options), MAX_SPELLINGS)]
