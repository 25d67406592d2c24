"""Association measures, as Sketch Engine defines them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import xlogy

Floats = NDArray[np.floating[Any]]
TITLES = {
    "frequency": "Frequency",
    "mi": "MI",
    "mi3": "MI3",
    "log_likelihood": "Log-likelihood",
    "t_score": "T-score",
    "log_dice": "logDice",
    "salience": "Salience",
    "inf_var": "INF-VAR",
}


def association(together: ArrayLike, first: ArrayLike, second: ArrayLike, size: int) -> dict[str, Floats]:
    """From the number of hits, the two lemmas' corpus frequencies and the corpus size. NaN where a count is 0."""
    ab, a, b = (np.where(np.asarray(each) > 0, each, np.nan) for each in (together, first, second))
    n = float(size or "nan")
    mi = np.log2(ab * n / (a * b))
    cells = [(ab, a, b), (a - ab, a, n - b), (b - ab, n - a, b), (n - a - b + ab, n - a, n - b)]
    g = sum(xlogy(seen.clip(0), seen.clip(0) * n / (row * column).clip(1)) for seen, row, column in cells)
    return {
        "mi": mi,
        "mi3": mi + 2 * np.log2(ab),
        "log_likelihood": 2 * np.asarray(g),
        "t_score": (ab - a * b / n) / np.sqrt(ab),
        "log_dice": 14 + np.log2(2 * ab / (a + b)),
        "salience": mi * np.log(ab + 1),
    }
