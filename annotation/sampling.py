"""The verb-noun paper's sampling: a frequency floor, then a seeded share or cap of each expression's lines."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from corpus.query.index import Ints


@dataclass(frozen=True)
class Sampling:
    min_frequency: int = 1
    percent: float = 100
    cap: int | None = None
    seed: int = 1

    def choose(self, groups: Ints) -> Ints:
        """The positions of the chosen lines, given each line's expression. A share is rounded up, so none is lost."""
        _keys, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        quota = np.ceil(np.round(sizes * self.percent / 100, 6)).clip(max=self.cap or len(group)) * (
            sizes >= self.min_frequency
        )
        order = np.lexsort((np.random.default_rng(self.seed).random(len(group)), group))
        rank = np.arange(len(group)) - (sizes.cumsum() - sizes)[group[order]]
        return np.sort(order[rank < quota[group[order]]])

    def describe(self) -> str:
        parts = []
        if self.min_frequency > 1:
            parts.append(_("expressions with at least %d lines") % self.min_frequency)
        if self.percent < 100:
            parts.append(_("a random %g%% of each expression's lines") % self.percent)
        if self.cap:
            parts.append(_("at most %d random lines of each") % self.cap)
        if self.percent < 100 or self.cap:
            parts.append(_("seed %d") % self.seed)
        return ", ".join(parts)
