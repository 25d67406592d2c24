"""Ways of choosing what to label next. Each gives the rows of the pool that it wants most, best first."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from detection.mice import arrays, kernel
from detection.mice.active.pool import Pool
from detection.mice.arrays import Floats, Ints

SHORTLIST = 1_000
"""The least certain instances, among which the costlier strategies choose."""


def _turns(expressions: Ints, preference: Floats) -> Ints:
    """Each instance's place among those of its expression, the most preferred at 0."""
    order = np.lexsort([-preference, expressions])
    turns = np.empty(len(order), dtype=np.intp)
    turns[order] = np.arange(len(order)) - np.searchsorted(expressions[order], expressions[order])
    return turns


def cover(keys: Sequence[str], labelled: Sequence[str], count: int, chance: np.random.Generator) -> Ints:
    """Before there is a model: a random line of each expression in turn, the commonest expression first."""
    expressions, had = arrays.numbered(list(keys)), Counter(labelled)
    turns = _turns(expressions, chance.random(len(keys))) + np.array([had[key] for key in keys], dtype=np.intp)
    return np.lexsort([-np.bincount(expressions)[expressions], turns])[:count]


class Strategy(ABC):
    title: str
    reason: str
    """What its choices are recorded with."""

    @abstractmethod
    def choose(self, pool: Pool, count: int) -> Ints: ...


class Random(Strategy):
    title, reason = "Random order", "shuffled"

    def choose(self, pool: Pool, count: int) -> Ints:
        return pool.chance.permutation(len(pool.keys))[:count]


class Uncertainty(Strategy):
    title, reason = "Least certain first", "uncertain"

    def choose(self, pool: Pool, count: int) -> Ints:
        return pool.least_certain(count)


class Diverse(Strategy):
    """Greedily, the instance that stands for most doubt. Each choice takes away the doubt of those that are like it."""

    title, reason = "Uncertain and diverse, across expressions and vectors", "diverse"
    same_expression = np.float32(0.1)
    """What sharing an expression adds to the likeness of two vectors."""

    def choose(self, pool: Pool, count: int) -> Ints:
        rows = pool.least_certain(max(SHORTLIST, count))
        vectors, expressions = pool.vectors[rows].astype(np.float32), pool.expressions[rows]
        points = kernel.points(vectors, vectors.mean(0), vectors.std(0) + 1e-3)
        alike = ((points @ points.T).clip(0) + self.same_expression * (expressions[:, None] == expressions)).clip(max=1)
        doubt = expit(-np.abs(pool.log_odds[rows])).astype(np.float32)
        chosen: list[int] = []
        for _ in range(min(count, len(rows))):
            gains = doubt * (alike @ doubt)
            gains[chosen] = -1
            chosen.append(int(gains.argmax()))
            doubt *= 1 - alike[chosen[-1]]
        return rows[chosen]


class Committee(Strategy):
    """Models that each learned from a random half of the labels."""

    title, reason = "Where a committee of models disagrees", "committee"
    members = 5

    def choose(self, pool: Pool, count: int) -> Ints:
        rows, size = pool.least_certain(max(SHORTLIST, count)), len(pool.labels)
        halves = [pool.labels[pool.chance.permutation(size)[: size // 2]] for _ in range(self.members)]
        keys = [pool.keys[row] for row in rows]
        opinions = np.array([expit(half.fitted[0].log_odds(keys, pool.vectors[rows])) for half in halves])
        return rows[np.lexsort([-opinions.std(0), np.abs((opinions > 0.5).mean(0) - 0.5).round(6)])[:count]]


class RarerReading(Strategy):
    """Expressions take turns, those with fewest examples of their rarer reading first, each with its likeliest one."""

    title, reason = "A hunt for each expression's rarer reading", "rarer"

    def choose(self, pool: Pool, count: int) -> Ints:
        idiomatic, literal = pool.labelled(pool.labels.truth), pool.labelled(~pool.labels.truth)
        expected = np.bincount(pool.expressions, np.sign(pool.log_odds))[pool.expressions]
        mostly_idiomatic = np.where(idiomatic == literal, expected > 0, idiomatic > literal)
        chances = expit(np.where(mostly_idiomatic, -pool.log_odds, pool.log_odds))
        found = np.minimum(idiomatic, literal) + _turns(pool.expressions, chances)
        return np.argsort(-chances / (1 + found), kind="stable")[:count]


STRATEGIES: dict[str, Strategy] = {
    "diverse": Diverse(),
    "uncertainty": Uncertainty(),
    "committee": Committee(),
    "rarer": RarerReading(),
    "random": Random(),
}
DEFAULT = "diverse"
