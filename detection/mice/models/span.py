"""`mice-span`: a kernel classifier over the frozen vectors of the span and its context."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from detection.mice import arrays
from detection.mice.arrays import Floats, Ints, Weights
from detection.mice.examples import Example, Splits
from detection.mice.kernel import Ridge
from detection.mice.model import Model, Prediction
from projects.progress import Progress, silent

MAX_FIT = 6_000
"""A fit's time grows with the cube of its size, so more instances are shared out among several, by expression."""


class SpanClassifier:
    def __init__(self, keys: list[str], ridges: Sequence[Ridge]) -> None:
        self._numbers = {key: number for number, key in enumerate(keys)}
        self._ridges = ridges

    @classmethod
    def fit(cls, examples: Sequence[Example], vectors: Floats) -> tuple["SpanClassifier", Floats]:
        """Also returns each example's log-odds with its sentence left out."""
        keys = [each.key for each in examples]
        expressions, sentences = arrays.numbered(keys), arrays.numbered([each.tokens for each in examples])
        truth = np.array([bool(each.idiomatic) for each in examples])
        chance = np.random.default_rng(0)
        order = np.lexsort([chance.random(len(keys)), chance.random(len(keys))[expressions]])
        ridges, left_out = [], np.zeros(len(keys))
        for own in np.array_split(order, math.ceil(len(keys) / MAX_FIT)):
            ridge, left_out[own] = Ridge.fit(vectors[own], expressions[own], sentences[own], truth[own])
            ridges.append(ridge)
        return cls(list(dict.fromkeys(keys)), ridges), left_out

    def log_odds(self, keys: Sequence[str], vectors: Floats) -> Floats:
        """The mean over the fits that know the expression or, if none does, over all."""
        expressions: Ints = np.array([self._numbers.get(key, -1) for key in keys], dtype=np.intp)
        total, count = np.zeros((2, len(keys)))
        for ridge in self._ridges:
            asked = ridge.knows(expressions) | (expressions < 0)
            total[asked] += ridge.log_odds(vectors[asked], expressions[asked])
            count += asked
        return np.asarray(total / count)

    def weights(self) -> Weights:
        ridges = arrays.nested({str(number): ridge.weights() for number, ridge in enumerate(self._ridges)})
        return ridges | {"expressions": arrays.packed(list(self._numbers))}

    @classmethod
    def restore(cls, weights: Weights) -> "SpanClassifier":
        count = sum(name.endswith(".coefficients") for name in weights)
        return cls(
            arrays.unpacked(weights["expressions"]), [Ridge(**arrays.part(weights, str(n))) for n in range(count)]
        )


class Span(Model):
    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        vectors = self.vectors.spans(splits.train, progress)
        progress("Learning", 0, 1)
        self.classifier = SpanClassifier.fit(splits.train, vectors)[0]

    def log_odds(self, examples: Sequence[Example], progress: Progress) -> Floats:
        return self.classifier.log_odds([each.key for each in examples], self.vectors.spans(examples, progress))

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        return [Prediction(each) for each in expit(self.log_odds(examples, progress)).tolist()] if examples else []

    def weights(self) -> Weights:
        return self.classifier.weights()

    def restore(self, weights: Weights) -> None:
        self.classifier = SpanClassifier.restore(weights)
