"""Logistic regression that starts from given weights, and leaves them only as far as the evidence demands."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit

from detection.mice.arrays import Floats


def fit(features: ArrayLike, truth: ArrayLike, prior: ArrayLike, firmness: ArrayLike) -> Floats:
    """The likeliest weights under a normal prior, whose precision is `firmness`."""
    x, y, start, pull = (np.asarray(each, dtype=float) for each in (features, truth, prior, firmness))
    x = x.reshape(len(y), len(start))

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, away = x @ weights, weights - start
        total = (np.logaddexp(0, odds) - y * odds).sum() + (pull * away**2).sum() / 2
        return total, x.T @ (expit(odds) - y) + pull * away

    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B").x)


def calibration(scores: ArrayLike, truth: ArrayLike, slope: float) -> Floats:
    """The slope and intercept that turn held-out scores into log-odds. With few of them, about `slope` and 0."""
    column = np.asarray(scores)
    line = fit(np.column_stack([column, np.ones_like(column)]), truth, [slope, 0], [16 / slope**2, 2])
    return np.array([max(line[0], slope / 20), line[1]])
