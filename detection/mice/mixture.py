"""The MM ensemble of Pirš and Štrumbelj: each class is a mixture of Gaussians over the members' log-odds."""

from dataclasses import dataclass, fields

import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import invwishart

from detection.mice.arrays import Floats, Ints, Weights

COMPONENTS = 15
SWEEPS = 100
PRIOR = 100.0
"""The variance of a mean's prior, and the scale of a covariance's."""
SUREST = 1e-6
BLOCK = 256


def log_odds(members: Floats) -> Floats:
    """From items x members x classes to items x dimensions: each class against the last."""
    logs = np.log(members.clip(SUREST))
    return np.asarray((logs[:, :, :-1] - logs[:, :, -1:]).reshape(len(members), -1))


def _log_weighted_densities(points: Floats, sizes: Floats, means: Floats, whiteners: Floats) -> Floats:
    """Points x components, leaving out the constant that all share."""
    count, width = means.shape
    white = (points @ whiteners.reshape(-1, width).T).reshape(-1, count, width) - (whiteners @ means[:, :, None])[
        ..., 0
    ]
    volumes = np.log(np.diagonal(whiteners, axis1=1, axis2=2)).sum(1)
    return np.asarray(np.log(sizes) + volumes - np.einsum("ijk,ijk->ij", white, white) / 2)


def _draw(points: Floats, chance: np.random.Generator) -> tuple[Floats, Floats]:
    """A component's mean, and the inverse of its covariance's Cholesky factor."""
    count, width = points.shape
    away = points - points.mean(0)
    covariance = invwishart.rvs(width + 1 + count, PRIOR * np.eye(width) + away.T @ away, random_state=chance)
    whitener = np.linalg.inv(np.linalg.cholesky(np.atleast_2d(covariance)))
    precision = whitener.T @ whitener
    doubt = np.linalg.inv(count * precision + np.eye(width) / PRIOR)
    return chance.multivariate_normal(doubt @ precision @ points.sum(0), doubt, method="cholesky"), whitener


def _sweeps(points: Floats, chance: np.random.Generator) -> list[tuple[int, Floats, Floats]]:
    """The size, mean and whitener of every component in every Gibbs sweep. A small class starts with fewer."""
    count = min(COMPONENTS, max(1, len(points) // (5 * (points.shape[1] + 1))))
    seeds = chance.choice(points, count, replace=False)
    assigned, kept = np.square(points[:, None] - seeds).sum(2).argmin(1), []
    for _ in range(SWEEPS):
        groups = [points[assigned == number] for number in np.unique(assigned)]
        drawn = [(len(own), *_draw(own, chance)) for own in [own for own in groups if len(own) > 1] or [points]]
        densities = _log_weighted_densities(points, *map(np.array, zip(*drawn, strict=True)))
        assigned = (densities + chance.gumbel(size=densities.shape)).argmax(1)
        kept += drawn
    return kept


@dataclass(frozen=True)
class Mixture:
    classes: Ints
    """Of each component."""
    sizes: Floats
    means: Floats
    whiteners: Floats

    @classmethod
    def fit(cls, members: Floats, truth: Ints, seed: int) -> "Mixture":
        """`members` are held-out probabilities: items x members x classes."""
        points, chance = log_odds(members), np.random.default_rng(seed)
        rows = [(label, *each) for label in np.unique(truth) for each in _sweeps(points[truth == label], chance)]
        return cls(*map(np.array, zip(*rows, strict=True)))

    def probabilities(self, members: Floats) -> Floats:
        points, totals = log_odds(members), np.full((len(members), members.shape[2]), -np.inf)
        for label in np.unique(self.classes):
            own = [each[self.classes == label] for each in (self.sizes, self.means, self.whiteners)]
            for start in range(0, len(points), BLOCK):
                rows = slice(start, start + BLOCK)
                totals[rows, label] = logsumexp(_log_weighted_densities(points[rows], *own), axis=1)
        return np.asarray(softmax(totals, axis=1))

    def weights(self) -> Weights:
        return {field.name: getattr(self, field.name) for field in fields(self)}
