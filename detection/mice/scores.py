"""How good a detector's answers are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import f1_score


@dataclass(frozen=True)
class Scores:
    items: int
    accuracy: float
    f1: float
    """Of the idiomatic class. Most instances are idiomatic, so always saying so already scores well."""
    macro_f1: float
    majority_macro_f1: float
    """What always giving the commoner answer scores."""


def macro_f1(truth: ArrayLike, predicted: ArrayLike) -> float:
    return float(f1_score(truth, predicted, average="macro", zero_division=0))


def score(truth: Sequence[bool], predicted: Sequence[bool]) -> Scores:
    actual, answers = np.asarray(truth, dtype=bool), np.asarray(predicted, dtype=bool)
    return Scores(
        items=len(actual),
        accuracy=float((actual == answers).mean()),
        f1=float(f1_score(actual, answers, zero_division=0)),
        macro_f1=macro_f1(actual, answers),
        majority_macro_f1=macro_f1(actual, np.full_like(actual, actual.mean() >= 0.5)),
    )
