"""Agreement among all annotators, from counts pooled over the items that at least two of them judged."""

from dataclasses import dataclass
from typing import Any, cast

import krippendorff
import numpy as np
from scipy import sparse

from annotation.agreement import bootstrap, coefficients
from annotation.agreement.bootstrap import Estimate
from annotation.agreement.ratings import Floats, Ints, Ratings

NO_OVERLAP = "No item has been judged by two annotators."
NO_VARIATION = "Every judgment has the same label, so agreement cannot be told from chance."
PACKAGE_CELLS = 20_000_000
"""The krippendorff package needs items x labels x labels numbers. Above this, the same formula runs on patterns."""


@dataclass(frozen=True)
class Pooled:
    items: int
    judgments: int
    lone_items: int
    """Left out, because they have one judgment."""
    by_expression: bool
    """Whether the intervals resample expressions rather than items."""
    observed: Estimate
    alpha: Estimate
    """At the ratings' own level."""
    alphas: dict[str, Estimate]
    fleiss: Estimate
    ac1: Estimate
    coincidences: Floats


@dataclass(frozen=True)
class Group:
    """The same, without intervals, for one part of the items."""

    key: int
    items: int
    observed: float
    alpha: float | None
    ac1: float | None
    prevalence: list[float]


class Patterns:
    """The distinct ways in which an item's judgments fall over the labels, and what each adds to the sums."""

    def __init__(self, ratings: Ratings) -> None:
        self.ratings = ratings
        counts = ratings.counts()
        sizes = counts.sum(1)
        self.lone_items = int((sizes == 1).sum())
        self.paired = sizes >= 2
        self.counts = counts[self.paired]
        self.levels = ["nominal"] if ratings.level == "nominal" else ["nominal", "ordinal", "interval"]
        self.of_item = np.zeros(len(self.counts), dtype=np.intp)
        for column in self.counts.T:
            self.of_item = np.unique(self.of_item * (column.max(initial=0) + 1) + column, return_inverse=True)[1]
        self.distinct = self.counts[np.unique(self.of_item, return_index=True)[1]].astype(float)
        size = self.distinct.sum(1)
        self._agreement = (self.distinct * (self.distinct - 1)).sum(1) / (size * (size - 1))
        self._prevalence = self.distinct / size[:, None]
        self._coincidences = self._pair_values(size)

    def _pair_values(self, size: Floats) -> sparse.csr_array:
        rows, width = sparse.csr_array(self.distinct), self.distinct.shape[1]
        first, second = np.divmod(np.arange(width**2), width)
        products = rows[:, first].multiply(rows[:, second]) - rows[:, first].multiply(first == second)
        return sparse.csr_array(products.multiply(1 / (size - 1)[:, None]))

    def coincidences(self, weights: Floats) -> Floats:
        width = self.distinct.shape[1]
        return np.asarray(weights @ self._coincidences).reshape(len(weights), width, width)

    def prevalence(self, weights: Floats) -> Floats:
        return np.asarray(weights @ self._prevalence / weights.sum(1)[:, None])

    def statistics(self, weights: Floats) -> Floats:
        """Observed agreement, Fleiss' kappa, AC1 and each level's alpha, for each row of pattern counts."""
        agreement, prevalence = weights @ self._agreement / weights.sum(1), self.prevalence(weights)
        coincidences = self.coincidences(weights)
        alphas = [coefficients.alpha(coincidences, level, self.ratings.values) for level in self.levels]
        corrected = [coefficients.fleiss(agreement, prevalence), coefficients.ac1(agreement, prevalence)]
        return np.array([agreement, *corrected, *alphas])

    def pooled(self, seed: int = bootstrap.SEED) -> Pooled:
        ratings, width = self.ratings, len(self.ratings.labels)
        if not len(self.counts):
            none = Estimate(None, reason=NO_OVERLAP)
            alphas = dict.fromkeys(self.levels, none)
            return Pooled(0, 0, self.lone_items, False, none, none, alphas, none, none, np.zeros((width, width)))
        weights = np.bincount(self.of_item)[None, :].astype(float)
        values = self.statistics(weights)[:, 0]
        for index, level in enumerate(self.levels, 3):
            if not np.isnan(values[index]) and self.counts.size * width <= PACKAGE_CELLS:
                values[index] = krippendorff.alpha(None, self.counts, ratings.values, cast(Any, level))
        cluster = None if ratings.cluster is None else ratings.per_item(ratings.cluster)[self.paired]
        bounds = bootstrap.intervals(
            self.statistics, self.of_item, len(self.distinct), cluster, width=width**2, seed=seed
        )
        observed, fleiss, ac1, *rest = (
            bootstrap.estimate(*each, NO_VARIATION) for each in zip(values, bounds, strict=True)
        )
        alphas = dict(zip(self.levels, rest, strict=True))
        return Pooled(
            items=len(self.counts),
            judgments=int(self.counts.sum()),
            lone_items=self.lone_items,
            by_expression=bootstrap.by_cluster(cluster),
            observed=observed,
            alpha=alphas[ratings.level],
            alphas=alphas,
            fleiss=fleiss,
            ac1=ac1,
            coincidences=self.coincidences(weights)[0],
        )

    def grouped(self, key: Ints) -> list[Group]:
        """`key` has an entry for each judgment. An item goes with the largest among its own."""
        keys, group = np.unique(self.ratings.per_item(key)[self.paired], return_inverse=True)
        shape = (len(keys), len(self.distinct))
        held = sparse.csr_array((np.ones(len(group)), (group, self.of_item)), shape=shape)
        own_alpha = 3 + self.levels.index(self.ratings.level)
        batch = max(1, bootstrap.BATCH_CELLS // max(shape[1], len(self.ratings.labels) ** 2, 1))
        groups = []
        for start in range(0, len(keys), batch):
            weights = held[start : start + batch].toarray()
            columns = [keys[start : start + batch], weights.sum(1), *self.statistics(weights)[[0, own_alpha, 2]]]
            rows = zip(*(each.tolist() for each in [*columns, self.prevalence(weights)]), strict=True)
            groups += [Group(k, int(n), seen, defined(a), defined(g), shares) for k, n, seen, a, g, shares in rows]
        return groups


def defined(value: float) -> float | None:
    return None if value != value else float(value)


def pooled(ratings: Ratings, seed: int = bootstrap.SEED) -> Pooled:
    return Patterns(ratings).pooled(seed)
