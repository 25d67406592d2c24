"""The learning curve: models of the first so many labels, all scored on the same random sample."""

from dataclasses import dataclass

import numpy as np

from detection.mice.active.pool import Labels, is_learnable
from detection.mice.arrays import Floats, Mask

SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 0.4, 2 / 3, 1)
RESAMPLES = 1_000
MIN_PER_CLASS = 3
MIN_FOR_VERDICT = 50
CHANCE = 0.5
"""A curve that lies this low has not started to rise, however flat it is."""
WORTHWHILE = 0.02
"""The gain in macro F1 that the last third of the labels should have brought."""


@dataclass(frozen=True)
class Point:
    labels: int
    macro_f1: float
    low: float
    high: float


@dataclass(frozen=True)
class Curve:
    sample: int
    points: list[Point]
    gain: Point | None
    """From the last point but one to the last."""

    @property
    def verdict(self) -> str:
        """`helping`, `flat`, or `unclear`."""
        if self.gain is None or self.sample < MIN_FOR_VERDICT or self.points[-1].low <= CHANCE:
            return "unclear"
        if self.gain.high < WORTHWHILE:
            return "flat"
        return "helping" if self.gain.low > 0 else "unclear"


def answers(labels: Labels, size: int) -> Floats:
    """The log-odds of the random sample, from the first `size` labels. None has learned from its own sentence."""
    classifier, left_out = (labels if size == len(labels) else labels[np.arange(size)]).fitted
    read = {each.tokens: number for number, each in enumerate(labels.examples[:size])}
    sample: list[int] = np.flatnonzero(labels.at_random).tolist()
    odds = classifier.log_odds([labels.examples[row].key for row in sample], labels.vectors[sample])
    for number, row in enumerate(sample):
        if (twin := row if row < size else read.get(labels.examples[row].tokens)) is not None:
            odds[number] = left_out[twin]
    return odds


def _macro_f1s(truth: Mask, said: Mask, weights: Floats) -> Floats:
    wrong, right = (
        weights @ (truth != said),
        [weights @ ((truth == label) & (said == label)) for label in (True, False)],
    )
    return np.asarray(sum(each / (2 * each + wrong).clip(1) for each in right))


def _point(labels: int, values: Floats) -> Point:
    return Point(labels, float(values[0]), *np.percentile(values[1:], [2.5, 97.5]).tolist())


def measure(labels: Labels) -> Curve:
    """With 95% intervals from resampling the sample. Empty until it has some of each class."""
    truth = labels.truth[labels.at_random]
    if min(truth.sum(), (~truth).sum()) < MIN_PER_CLASS:
        return Curve(len(truth), [], None)
    resamples = np.random.default_rng(0).multinomial(len(truth), [1 / len(truth)] * len(truth), RESAMPLES)
    weights = np.vstack([np.ones(len(truth)), resamples])
    sizes = [size for share in SHARES if is_learnable(labels.examples[: (size := round(share * len(labels)))])]
    scored = [_macro_f1s(truth, answers(labels, size) >= 0, weights) for size in sizes]
    gain = _point(sizes[-1] - sizes[-2], scored[-1] - scored[-2]) if len(sizes) > 1 else None
    return Curve(len(truth), list(map(_point, sizes, scored)), gain)
