"""Which solved cases a model is shown first."""

import random
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from corpus.keys import folded
from lexicon.explain import themes
from lexicon.explain.prompts import Idiom


class Demonstrations:
    def __init__(self, idioms: Sequence[Idiom], language: str) -> None:
        """Of those that have an answer in that language."""
        self.idioms = [each for each in idioms if each.answer(language)]
        self._nearest: dict[str, list[str]] = {}

    @cached_property
    def _by_theme(self) -> dict[str, list[Idiom]]:
        groups = defaultdict(list)
        for each in self.idioms:
            for theme in each.themes[:1]:
                groups[theme].append(each)
        return dict(groups)

    def draw(self, idiom: Idiom, count: int, theme: str, seed: int) -> list[Idiom]:
        """Never the idiom itself. With a theme, from twice as many of that theme and then of the most similar ones."""
        chance, pool = random.Random(f"{seed} {idiom.form}"), list[Idiom]()

        def some(group: Sequence[Idiom]) -> list[Idiom]:
            drawn = chance.sample(group, min(len(group), 2 * count + 10))
            return [each for each in drawn if folded(each.form) != folded(idiom.form)][: 2 * count - len(pool)]

        if theme and self._by_theme:
            if theme not in self._nearest:
                self._nearest[theme] = themes.by_likeness(theme, list(self._by_theme))
            for near in self._nearest[theme]:
                pool += some(self._by_theme[near])
        if len(pool) < count:
            pool += [each for each in some(self.idioms) if each not in pool]
        return chance.sample(pool, min(count, len(pool)))
