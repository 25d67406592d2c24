"""Baselines that never read the sentence."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from detection.mice import arrays
from detection.mice.arrays import Weights
from detection.mice.examples import Example, Splits
from detection.mice.model import TOKEN_CLASSES, Model, Prediction, token_classes
from projects.progress import Progress, silent


class Majority(Model):
    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        counts = np.bincount(np.concatenate([token_classes(e) for e in splits.train]), minlength=len(TOKEN_CLASSES))
        self.share, self.classes = float(np.mean([bool(e.idiomatic) for e in splits.train])), counts / counts.sum()

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        return [Prediction(self.share, np.tile(self.classes, (len(each.tokens), 1))) for each in examples]

    def weights(self) -> Weights:
        return {"share": np.array([self.share]), "classes": self.classes}

    def restore(self, weights: Weights) -> None:
        self.share, self.classes = weights["share"].item(), weights["classes"]


class ExpressionMajority(Model):
    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        """The overall share counts as one more instance, which settles a tie and an unseen expression."""
        totals, idiomatic = Counter(e.key for e in splits.train), Counter(e.key for e in splits.train if e.idiomatic)
        self.overall = idiomatic.total() / totals.total()
        self.shares = {key: (idiomatic[key] + self.overall) / (count + 1) for key, count in totals.items()}

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        return [Prediction(self.shares.get(each.key, self.overall)) for each in examples]

    def weights(self) -> Weights:
        return {"shares": arrays.packed([self.overall, self.shares])}

    def restore(self, weights: Weights) -> None:
        self.overall, self.shares = arrays.unpacked(weights["shares"])
