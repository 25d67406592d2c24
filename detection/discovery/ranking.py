"""Orders candidates by idiomaticity and evidence, and learns from an editor's answers which of the two they value."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit, logit

from detection.mice import logistic
from detection.mice.arrays import Floats

Features = Mapping[str, float]
WEIGHTS = {"constant": -5.0, "idiomaticity": 1.0, "tagged": 2.0, "frequency": 0.3, "association": 1.4, "fixedness": 0.6}
"""Where the answers start from. Chosen on MAGPIE and the Italian set, away from their test folds."""
FIRMNESS = 4.0
"""How many answers, roughly, it takes to move a weight."""


def features(
    probabilities: Sequence[float], *, tagged: int, frequency: int, association: float, fixedness: float
) -> Features:
    """`association` is the mutual information of a pair of its words, and `tagged` how often a tagger marked them."""
    return {
        "constant": 1.0,
        "idiomaticity": float(logit((sum(probabilities) + 0.1) / (len(probabilities) + 0.5))),
        "tagged": math.log1p(tagged),
        "frequency": math.log(frequency),
        "association": association / 5,
        "fixedness": fixedness,
    }


def _matrix(rows: Sequence[Features]) -> Floats:
    return np.array([[row.get(name, 0) for name in WEIGHTS] for row in rows]).reshape(len(rows), len(WEIGHTS))


def scores(candidates: Sequence[Features], answers: Sequence[tuple[Features, bool]] = ()) -> Floats:
    """Between 0 and 1. An answer says whether a candidate was wanted."""
    firmness = [FIRMNESS / 10 if name == "constant" else FIRMNESS for name in WEIGHTS]
    weights = logistic.fit(
        _matrix([row for row, _ in answers]), [wanted for _, wanted in answers], list(WEIGHTS.values()), firmness
    )
    return np.asarray(expit(_matrix(candidates) @ weights))
