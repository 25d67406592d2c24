"""From occurrences to a name: what counts as one expression, and its dictionary form."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from corpus.formats.lemmas import dictionary_for, lemmatise
from corpus.query import grammar
from corpus.query.forms import bare
from detection.mice.examples import Example

Key = tuple[str, ...]
SETTLED = 3
"""A word that is spelled the same in so many lines is taken to be frozen in that form."""
NEARLY_ALL = 0.7
MAX_GROWTH = 3
REACH = 3


class Wording:
    def __init__(self, language: str) -> None:
        self.language, code = language, dictionary_for(language) or language
        self._code = code
        self._articles = set(grammar.ARTICLES.get(code, "").split())
        self._slot, possessives = grammar.POSSESSIVES.get(code, ("", ""))
        self._possessives = set(possessives.split())
        self._light = self._articles | self._possessives | set(grammar.SLOTS.get(code, "").split())
        self._verb = re.compile(grammar.VERBS.get(code, "(?!)"))
        self._homographs = dict(pair.split(":") for pair in grammar.HOMOGRAPHS.get(code, "").split())

    def _word(self, line: Example, index: int) -> str:
        """Without punctuation, and without a capital unless the language writes its nouns so."""
        word = bare(line.tokens[index])
        return word if self._code == "de" and self._lemma(line, index)[:1].isupper() else word.lower()

    def _lemma(self, line: Example, index: int) -> str:
        """A tagger's, unless punctuation was left on the word."""
        word = bare(line.tokens[index])
        if line.tags and line.lemmas and word == line.tokens[index]:
            return line.lemmas[index]
        word = word if self._code == "de" else word.lower()
        lemma = self._homographs.get(word) or lemmatise([word], self.language)[0]
        ending, other = grammar.PARTICIPLES.get(self._code, ("", ""))
        if 2 < len(stem := word.removesuffix(ending)) < len(word) and (lemma == word or lemma.endswith("ye")):
            [verb] = lemmatise([stem + other], self.language)
            return verb if verb in (stem, f"{stem}e", stem[:-1]) else lemma
        return lemma

    def core(self, line: Example) -> list[int]:
        """The span without its punctuation, articles and possessives."""
        words = {index: bare(line.tokens[index]).lower() for index in line.span}
        return [index for index, word in words.items() if word not in self._light and any(map(str.isalpha, word))]

    def key(self, line: Example) -> Key:
        """The same for any inflection and order."""
        return tuple(sorted(self._lemma(line, index).lower() for index in self.core(line)))

    def lemmas_of(self, form: str) -> list[str]:
        """Without its open slots and optional words."""
        words = tuple(re.sub(r"\[[^\]]*\]|\([^)]*\)", " ", form).split())
        line = Example(words, tuple(range(len(words))))
        return [self._lemma(line, index).lower() for index in self.core(line)]

    def key_of(self, form: str) -> Key:
        return tuple(sorted(self.lemmas_of(form)))

    def lemmas(self, line: Example) -> str:
        """A form for matching."""
        return " ".join(self._lemma(line, index) for index in self.core(line))

    def surface(self, line: Example) -> str:
        return " ".join(self._word(line, index) for index in range(line.span[0], line.span[-1] + 1))

    def completed(self, lines: Sequence[Example]) -> Sequence[Example]:
        """Each span grown by the words that nearly all lines have in it or next to it. A tagger often stops short."""
        for _ in range(MAX_GROWTH if len(lines) >= SETTLED else 0):
            near = [self._neighbours(line) for line in lines]
            for place, count in Counter(place for own in near for place in own).most_common(1):
                if count < max(SETTLED, NEARLY_ALL * len(lines)):
                    return lines
                pairs = zip(lines, near, strict=True)
                lines = [
                    replace(line, span=tuple(sorted({*line.span, own[place]}))) for line, own in pairs if place in own
                ]
        return lines

    def _neighbours(self, line: Example) -> dict[tuple[bool, str], int]:
        """By whether each stands after the span, and its lemma."""
        core = self.core(line)
        around = range(max(0, core[0] - REACH), min(len(line.tokens), core[-1] + REACH + 1))
        words = self.core(replace(line, span=tuple(around)))
        near = words[max(0, words.index(core[0]) - 1) : words.index(core[-1]) + 2]
        return {(index > core[-1], self._lemma(line, index).lower()): index for index in near if index not in core}

    def _frame(self, line: Example) -> tuple[tuple[str, str], ...]:
        """Its words' lemmas in order, each with the article or slot that stands between it and the one before."""
        core = self.core(line)
        frame = [("", self._lemma(line, core[0]).lower())]
        for before, index in pairwise(core):
            gap = [bare(token).lower() for token in line.tokens[max(before + 1, index - REACH) : index]]
            slots = [self._slot for word in gap if word in self._possessives or word.endswith("'s")]
            light = [*slots, *(word for word in gap if word in self._articles), ""][0]
            frame.append((light, self._lemma(line, index).lower()))
        return tuple(frame)

    def _spelling(self, places: Sequence[tuple[Example, int]]) -> tuple[str, bool]:
        """A verb in its lemma unless it is frozen, and any other word as it is most often written; and which it is."""
        words = Counter(self._word(line, index) for line, index in places)
        line, index = next(place for place in places if self._word(*place) == words.most_common(1)[0][0])
        word, lemma = self._word(line, index), self._lemma(line, index)
        if line.tags:
            is_verb = line.tags[index].startswith(("V", "AUX", "Gg"))
        else:
            is_verb = any(self._verb.fullmatch(f"{each} {lemma}") for each in words if each != lemma)
        return (lemma, True) if is_verb and (len(words) > 1 or len(places) < SETTLED) else (word, False)

    def dictionary_form(self, lines: Sequence[Example]) -> str:
        """From lines that share a key, in their commonest order."""
        frames = [self._frame(line) for line in lines]
        commonest = Counter(frames).most_common(1)[0][0]
        alike = [(line, self.core(line)) for line, frame in zip(lines, frames, strict=True) if frame == commonest]
        spelled = [self._spelling([(line, core[n]) for line, core in alike]) for n in range(len(commonest))]
        parts = [f"{light} {word}".strip() for (light, _lemma), (word, _verb) in zip(commonest, spelled, strict=True)]
        return " ".join([*parts[1:], parts[0]] if spelled[0][1] and self._code in grammar.VERB_LAST else parts)

    def fixedness(self, lines: Sequence[Example]) -> float:
        """How alike the lines are in order, insertions and inflection, with one word free to inflect. From 0 to 1."""
        shapes = [
            (self._frame(line), [index - core[0] for index in core]) for line in lines for core in [self.core(line)]
        ]
        words = [[self._word(line, index) for index in self.core(line)] for line in lines]
        most = max(
            max(
                Counter(
                    repr((shape, own[:free], own[free + 1 :])) for shape, own in zip(shapes, words, strict=True)
                ).values()
            )
            for free in range(len(words[0]))
        )
        return (most + 0.5) / (len(lines) + 2)
