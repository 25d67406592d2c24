"""Seeded percentile intervals.

Every coefficient is a function of sums over items, and most items share one of a few patterns of answers. So a
resample is a count for each pattern, and no judgment is ever copied.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from annotation.agreement.ratings import Floats, Ints

RESAMPLES = 1_000
SEED = 1
BATCH_CELLS = 2_000_000
MIN_CLUSTERS = 10
"""With fewer expressions than this, resampling them says little, and items are resampled instead."""


@dataclass(frozen=True)
class Estimate:
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""
    """Why there is no value."""

    def to_json(self) -> dict[str, float | str | None]:
        if self.value is None:
            return {"value": None, "reason": self.reason}
        return {"value": self.value, "low": self.low, "high": self.high}


def by_cluster(cluster: Ints | None) -> bool:
    return cluster is not None and int(np.count_nonzero(np.bincount(cluster))) >= MIN_CLUSTERS


def _resampled(pattern: Ints, patterns: int, cluster: Ints | None, batch: int, seed: int) -> Iterator[Floats]:
    """Batches of resamples x patterns."""
    random = np.random.default_rng(seed)
    if cluster is None or not by_cluster(cluster):
        shares = np.bincount(pattern, minlength=patterns) / len(pattern)
        for start in range(0, RESAMPLES, batch):
            yield random.multinomial(len(pattern), shares, size=min(batch, RESAMPLES - start)).astype(float)
        return
    row = np.unique(cluster, return_inverse=True)[1]
    size = int(row.max()) + 1
    held = sparse.csr_array((np.ones(len(row), dtype=np.float32), (pattern, row)), shape=(patterns, size))
    step = max(1, BATCH_CELLS // size)
    for start in range(0, RESAMPLES, step):
        drawn = _drawn(size, min(step, RESAMPLES - start), seed, start)
        yield from ((held @ drawn[:, n : n + batch]).T.astype(float) for n in range(0, drawn.shape[1], batch))


@lru_cache(maxsize=8)
def _drawn(size: int, resamples: int, seed: int, start: int) -> Floats:
    """Clusters x resamples: how often each is drawn. The pairs and subsets of one report mostly ask for the same."""
    draws = np.random.default_rng([seed, start]).integers(size, size=(resamples, size))
    return np.array([np.bincount(each, minlength=size) for each in draws], dtype=np.float32).T.copy()


def intervals(
    statistics: Callable[[Floats], Floats], pattern: Ints, patterns: int, cluster: Ints | None, *, width: int, seed: int
) -> list[tuple[float, float] | None]:
    """The 95% interval of each statistic, or None where most resamples leave it undefined.

    `statistics` maps resamples x patterns to statistics x resamples, and needs about `width` numbers a resample.
    `pattern` and `cluster` have an entry for each item.
    """
    batch = max(1, BATCH_CELLS // max(width, patterns))
    samples = np.concatenate([statistics(each) for each in _resampled(pattern, patterns, cluster, batch, seed)], axis=1)
    bounds: list[tuple[float, float] | None] = []
    for row in samples:
        defined = row[~np.isnan(row)]
        low, high = np.percentile(defined, [2.5, 97.5]) if 2 * len(defined) > RESAMPLES else (None, None)
        bounds.append(None if low is None or high is None else (float(low), float(high)))
    return bounds


def estimate(value: float, interval: tuple[float, float] | None, reason: str) -> Estimate:
    return Estimate(None, reason=reason) if np.isnan(value) else Estimate(float(value), *(interval or ()))
