"""What a round of active learning knows: the labels so far, and what could be labelled next."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from detection.mice import arrays
from detection.mice.arrays import Floats, Ints, Mask
from detection.mice.examples import MIN_EXAMPLES, MIN_PER_CLASS, Example
from detection.mice.models.span import SpanClassifier


def is_learnable(examples: Sequence[Example]) -> bool:
    idiomatic = sum(bool(each.idiomatic) for each in examples)
    return len(examples) >= MIN_EXAMPLES and min(idiomatic, len(examples) - idiomatic) >= MIN_PER_CLASS


@dataclass(frozen=True)
class Labels:
    """In the order in which they were given."""

    examples: Sequence[Example]
    vectors: Floats
    at_random: Mask

    @cached_property
    def truth(self) -> Mask:
        return np.array([bool(each.idiomatic) for each in self.examples], dtype=bool)

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, rows: Ints) -> "Labels":
        return Labels([self.examples[row] for row in rows], self.vectors[rows], self.at_random[rows])

    @cached_property
    def fitted(self) -> tuple[SpanClassifier, Floats]:
        """The classifier, and each label's log-odds with its sentence left out."""
        return SpanClassifier.fit(self.examples, self.vectors)


@dataclass(frozen=True)
class Pool:
    """The unlabelled instances, as a strategy sees them."""

    labels: Labels
    keys: Sequence[str]
    vectors: Floats
    log_odds: Floats
    chance: np.random.Generator

    @cached_property
    def _numbers(self) -> Ints:
        return arrays.numbered([*self.keys, *(each.key for each in self.labels.examples)])

    @property
    def expressions(self) -> Ints:
        return self._numbers[: len(self.keys)]

    def labelled(self, which: Mask | None = None) -> Ints:
        """For each instance, how many labels its expression has, or how many of those."""
        own = self._numbers[len(self.keys) :]
        return np.bincount(own if which is None else own[which], minlength=len(self._numbers))[self.expressions]

    def least_certain(self, count: int) -> Ints:
        return np.argsort(np.abs(self.log_odds), kind="stable")[:count]
