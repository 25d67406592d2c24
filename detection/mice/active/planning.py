"""One round's decision, as a campaign and a simulation both make it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from detection.mice.active import strategies
from detection.mice.active.pool import Labels, Pool, is_learnable
from detection.mice.arrays import Floats, Ints, Mask

EVERY = 20
"""Labels from one round to the next, unless a lead says otherwise."""
RANDOM_SHARE = 10
"""The percent that is drawn at random, likewise."""


@dataclass(frozen=True)
class Plan:
    order: Ints
    """Rows to label next."""
    reason: str
    log_odds: Floats | None = None
    """Of every row, once there is a model."""


def plan(
    labels: Labels, keys: Sequence[str], vectors: Floats, free: Mask, strategy: str, count: int, seed: Sequence[int]
) -> Plan:
    """Score every row, and choose among the `free` ones. Until the labels can be learned from, no vector is read."""
    chance, rows = np.random.default_rng(seed), np.flatnonzero(free)
    free_keys = [keys[row] for row in rows.tolist()]
    if not is_learnable(labels.examples):
        return Plan(rows[strategies.cover(free_keys, [each.key for each in labels.examples], count, chance)], "cover")
    chooser, log_odds = strategies.STRATEGIES[strategy], labels.fitted[0].log_odds(keys, vectors)
    order = chooser.choose(Pool(labels, free_keys, vectors[rows], log_odds[rows], chance), count) if len(rows) else rows
    return Plan(rows[order], chooser.reason, log_odds)
