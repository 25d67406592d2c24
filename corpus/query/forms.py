"""An expression's dictionary form, as the words that an instance must have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import regex

from corpus.formats.lemmas import dictionary_for, lemmatise
from corpus.query import grammar

MAX_VARIANTS = 8
_EDGES = regex.compile(r"^[\p{P}\p{S}]+|[\p{P}\p{S}]+$")


@dataclass(frozen=True)
class Word:
    keys: frozenset[str]
    """A token fits if it has one of these."""
    optional: bool = False
    follows: int | None = None
    """The word that it must stand after: a particle's verb."""


def bare(word: str) -> str:
    return _EDGES.sub("", word.replace("’", "'")) or word


class Speller:
    """The keys under which words meet: their folded forms and lemmas."""

    def __init__(self, language: str) -> None:
        self.language, code = language, dictionary_for(language) or language
        self._slots = set(grammar.SLOTS.get(code, "").split())
        self._particles = grammar.PARTICLES.get(code, "").split()
        self._related = [(re.compile(form), other) for form, other in grammar.RELATED.get(code, [])]
        self._homographs = dict(pair.split(":") for pair in grammar.HOMOGRAPHS.get(code, "").split())
        self._fused = {form: plain for plain, forms in grammar.FUSED.get(code, {}).items() for form in forms.split()}

    def _lemmas(self, *words: str) -> set[str]:
        return {each.casefold() for each in (*words, *lemmatise(words, self.language))}

    def of_lemma(self, lemma: str) -> set[str]:
        return {bare(lemma).casefold()}

    def of_token(self, token: str) -> set[str]:
        word = bare(token)
        keys = self._lemmas(word, word.lower(), word.removesuffix("'s") or word)
        if fused := self._fused.get(word.lower().replace("'", "")):
            keys.add(fused)
        if verb := self._homographs.get(word.lower()):
            keys.add(verb)
        if word.islower():
            keys |= self._lemmas(
                *(found.expand(other) for form, other in self._related if (found := form.fullmatch(word)))
            )
        return keys

    def _word(self, text: str, *, optional: bool) -> Word | None:
        """None for an open slot. `a/b` are alternatives."""
        options = [bare(each) for each in text.split("/") if each]
        if all(each.casefold() in self._slots or not any(map(str.isalnum, each)) for each in options):
            return None
        keys = {key for each in options for key in self._lemmas(each)}
        keys |= {self._fused[each.lower()] for each in options if each.lower() in self._fused}
        return Word(frozenset(keys), optional)

    def _parted(self, word: Word) -> Iterator[tuple[Word, ...]]:
        yield (word,)
        for key, particle in product(sorted(word.keys), self._particles):
            verb = key.removeprefix(particle)
            if verb != key and len(verb) > 3 and verb.endswith("n") and not word.optional and self._is_verb(verb):
                yield Word(frozenset([verb])), Word(frozenset([particle]), follows=-1)

    def _is_verb(self, infinitive: str) -> bool:
        """Whether its third person singular leads back to it."""
        stem = infinitive.removesuffix("n").removesuffix("e")
        return infinitive in lemmatise([f"{stem}t", f"{stem}et", f"{stem}e"], self.language)

    def variants(self, form: str) -> list[tuple[Word, ...]]:
        """Words in (brackets) are optional, and anything in [square] or <angle> brackets is an open slot."""
        words: list[Word] = []
        for number, part in enumerate(re.split(r"[()]", re.sub(r"\[[^\]]*\]|<[^>]*>|\{[^}]*\}", " ", form))):
            words += filter(None, (self._word(text, optional=number % 2 == 1) for text in part.split()))
        if all(word.optional for word in words):
            return []
        return [_linked(sum(each, ())) for each in islice(product(*map(list, map(self._parted, words))), MAX_VARIANTS)]


def _linked(words: tuple[Word, ...]) -> tuple[Word, ...]:
    return tuple(word if word.follows is None else Word(word.keys, follows=n - 1) for n, word in enumerate(words))
