"""Kernel ridge regression over span vectors, the classifier of `mice-span`.

Two instances are alike if their vectors are, and more so if they share an expression. One factorisation gives the fit,
and also what each training instance would have scored had its sentence, or its whole expression, been left out. Those
scores calibrate the probabilities, so no labels have to be set aside.
"""

from dataclasses import dataclass, fields

import numpy as np
from scipy.linalg import lapack

from detection.mice import logistic
from detection.mice.arrays import Floats, Ints, Mask, Weights

RIDGE = 0.6
CONTEXT = 0.3
"""The context's share in the likeness of two instances. The rest is the span's."""
SAME_EXPRESSION = 0.5
BIAS = 0.1
SLOPE = 3.5
BLOCK = 2_048


def points(vectors: Floats, centre: Floats, spread: Floats) -> Floats:
    """Unit vectors, from a span's and its context's side by side."""
    halves = ((vectors.astype(np.float32) - centre) / spread).reshape(len(vectors), 2, len(centre) // 2)
    lengths = np.sqrt(np.einsum("ijk,ijk->ij", halves, halves)).clip(1e-6)
    halves *= (np.sqrt([1 - CONTEXT, CONTEXT], dtype=np.float32) / lengths)[:, :, None]
    return halves.reshape(len(vectors), len(centre))


def likeness(left: Floats, right: Floats, left_expressions: Ints, right_expressions: Ints) -> Floats:
    kernel = left @ right.T
    np.exp(np.subtract(kernel, 1, out=kernel), out=kernel)
    same = left_expressions[:, None] == right_expressions
    kernel[same] = kernel[same] * (1 + SAME_EXPRESSION) + BIAS
    return np.add(kernel, BIAS, out=kernel)


def _left_out(inverse_root: Floats, weights: Floats, targets: Floats, groups: Ints) -> Floats:
    """Each instance's score from a fit without its group."""
    scores = targets - weights / np.einsum("ij,ij->j", inverse_root, inverse_root)
    for group in np.flatnonzero(np.bincount(groups) > 1):
        members = np.flatnonzero(groups == group)
        columns = inverse_root[members[0] :, members]
        scores[members] = targets[members] - np.linalg.solve(columns.T @ columns, weights[members])
    return np.asarray(scores)


@dataclass(frozen=True)
class Ridge:
    vectors: Floats
    expressions: Ints
    centre: Floats
    spread: Floats
    coefficients: Floats
    lines: Floats
    """From a score to log-odds, for an unseen expression and for a seen one."""

    @classmethod
    def fit(cls, vectors: Floats, expressions: Ints, sentences: Ints, truth: Mask) -> tuple["Ridge", Floats]:
        """Also returns each instance's log-odds with its sentence left out."""
        full = vectors.astype(np.float32)
        centre, spread = full.mean(0), full.std(0)
        spread += 0.1 * spread.mean() + 1e-6
        own, targets = points(full, centre, spread), np.where(truth, 1, -1).astype(np.float32)
        kernel = likeness(own, own, expressions, expressions)
        kernel[np.diag_indices(len(own))] += RIDGE
        root = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)[0]
        inverse_root = lapack.strtri(root, lower=True, overwrite_c=True)[0]
        coefficients = inverse_root.T @ (inverse_root @ targets)
        scores = [_left_out(inverse_root, coefficients, targets, groups) for groups in (expressions, sentences)]
        lines = np.array([logistic.calibration(each, truth, SLOPE) for each in scores])
        return cls(vectors, expressions, centre, spread, coefficients, lines), scores[1] * lines[1, 0] + lines[1, 1]

    def knows(self, expressions: Ints) -> Mask:
        return np.isin(expressions, self.expressions)

    def log_odds(self, vectors: Floats, expressions: Ints) -> Floats:
        own, scores = points(self.vectors, self.centre, self.spread), np.zeros(len(vectors))
        for start in range(0, len(vectors), BLOCK):
            rows = slice(start, start + BLOCK)
            asked = points(vectors[rows], self.centre, self.spread)
            scores[rows] = likeness(asked, own, expressions[rows], self.expressions) @ self.coefficients
        slope, intercept = self.lines[self.knows(expressions).astype(int)].T
        return np.asarray(scores * slope + intercept)

    def weights(self) -> Weights:
        return {field.name: getattr(self, field.name) for field in fields(self)}
