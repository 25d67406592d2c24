"""Agreement between each two annotators, on the items that both judged."""

from dataclasses import dataclass

import numpy as np

from annotation.agreement import bootstrap, coefficients
from annotation.agreement.bootstrap import Estimate
from annotation.agreement.pooled import defined
from annotation.agreement.ratings import Floats, Ints, Ratings

NO_VARIATION = "Both gave one and the same label throughout, so agreement cannot be told from chance."


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    names: tuple[str, str]
    table: Ints
    """The first annotator's labels down, the second's across."""
    observed: Estimate
    kappa: Estimate
    standard_error: float | None
    linear: Estimate | None = None
    quadratic: Estimate | None = None
    """Weighted kappas, for labels on a scale."""

    @property
    def items(self) -> int:
        return int(self.table.sum())


def _pair(ratings: Ratings, first: int, second: int, given: Ints, rows: Ints, seed: int) -> Pair:
    width = len(ratings.labels)
    cells, pattern, counts = np.unique(given * width + ratings.label[rows], return_inverse=True, return_counts=True)
    powers = [0] if ratings.level == "nominal" else [0, 1, 2]
    values = ratings.values / (np.ptp(ratings.values) or 1)

    def tables(weights: Floats) -> Floats:
        flat = np.zeros((len(weights), width**2))
        flat[:, cells] = weights
        return flat.reshape(-1, width, width)

    def statistics(weights: Floats) -> Floats:
        stack = tables(weights)
        kappas = [coefficients.kappa(stack, coefficients.distances(values, power)) for power in powers]
        return np.array([coefficients.observed(stack), *kappas])

    cluster = None if ratings.cluster is None else ratings.cluster[rows]
    bounds = bootstrap.intervals(statistics, pattern, len(cells), cluster, width=width**2, seed=seed)
    whole = counts[None, :].astype(float)
    observed, kappa, *weighted = (
        bootstrap.estimate(*each, NO_VARIATION) for each in zip(statistics(whole)[:, 0], bounds, strict=True)
    )
    table = tables(whole)[0]
    names = (ratings.annotators[first], ratings.annotators[second])
    error = defined(coefficients.kappa_standard_error(table))
    return Pair(first, second, names, table.astype(np.intp), observed, kappa, error, *weighted)


def pairs(ratings: Ratings, seed: int = bootstrap.SEED) -> list[Pair]:
    return [_pair(ratings, *each, seed) for each in ratings.pairs()]
