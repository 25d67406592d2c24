"""How well a measure separates idiomatic from literal, as the verb-noun paper evaluates it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corpus.query.index import Ints
from corpus.query.measures import Floats

RECALLS = np.arange(11) / 10


def interpolated_precision(scores: Floats, relevant: NDArray[np.bool_]) -> Floats | None:
    """At each recall from 0 to 1, the best precision at that recall or beyond. Their mean is the 11-point IAP.

    Expressions with the same score are taken together, so their order cannot matter. None if none is relevant.
    """
    if not relevant.any():
        return None
    order = np.argsort(-scores)
    ends = np.flatnonzero(np.append(scores[order][1:] != scores[order][:-1], True))
    found = relevant[order].cumsum()[ends]
    best_from_here = np.maximum.accumulate((found / (ends + 1))[::-1])[::-1]
    return np.asarray(best_from_here[np.searchsorted(10 * found, np.arange(11) * found[-1])])


@dataclass(frozen=True)
class Accuracy:
    instances: int
    value: float | None


def token_accuracy(scores: Floats, threshold: float, idiomatic: Ints, literal: Ints) -> Accuracy:
    """Call all of an expression's instances idiomatic if it scores above the threshold. Arrays are by expression."""
    total = int(idiomatic.sum() + literal.sum())
    return Accuracy(total, float(np.where(scores > threshold, idiomatic, literal).sum() / total) if total else None)
