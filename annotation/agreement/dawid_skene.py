"""Dawid and Skene's (1979) estimate of the true labels, which learns each annotator's confusions along with them."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from annotation.agreement.ratings import Floats, Ratings

SMOOTHING = 0.01
MAX_ROUNDS = 200
TOLERANCE = 1e-5


def posteriors(ratings: Ratings) -> Floats:
    """Items x labels, by expectation-maximisation from each item's shares of the votes."""
    counts, width, people = ratings.counts(), len(ratings.labels), len(ratings.annotators)
    judged = counts.sum(1) > 0
    places = (ratings.item, ratings.annotator * width + ratings.label)
    given = sparse.csr_array((np.ones(len(ratings.item)), places), shape=(len(counts), people * width))
    belief: Floats = counts / counts.sum(1, keepdims=True).clip(1)
    for _ in range(MAX_ROUNDS if judged.any() else 0):
        confusions = (given.T @ belief).reshape(people, width, width) + SMOOTHING  # annotator, label given, true label
        confusions /= confusions.sum(1, keepdims=True)
        prior = belief[judged].sum(0) + SMOOTHING
        before, belief = belief, softmax(np.log(prior) + given @ np.log(confusions).reshape(-1, width), axis=1)
        if np.abs(belief - before)[judged].max() < TOLERANCE:
            break
    return belief
