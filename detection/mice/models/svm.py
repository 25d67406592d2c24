"""The MICE paper's SVM baseline: tf-idf of the sentence, or of a token and three words on each side."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from detection.mice import arrays
from detection.mice.arrays import Floats, Ints, Weights
from detection.mice.examples import Example, Splits
from detection.mice.model import TOKEN_CLASSES, Model, Prediction, token_classes
from projects.progress import Progress, silent

WINDOW = 3
SHARPNESS = 1.5
"""Turns margins into something like probabilities. They are not calibrated."""


def _words(example: Example) -> list[str]:
    return [token.casefold() for token in example.tokens]


def _windows(examples: Sequence[Example]) -> Iterator[list[str]]:
    for words in map(_words, examples):
        for index in range(len(words)):
            near = range(max(0, index - WINDOW), min(len(words), index + WINDOW + 1))
            yield [f"{other - index} {words[other]}" for other in near]


class _Classifier:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._tfidf = TfidfVectorizer(analyzer=list, vocabulary=arrays.unpacked(weights["terms"]))
        self._tfidf.idf_ = weights["idf"]

    @classmethod
    def fit(cls, bags: list[list[str]], targets: Ints, classes: int, seed: int) -> "_Classifier":
        """Each class against the rest. One that is absent, or alone, needs no SVM."""
        features = (tfidf := TfidfVectorizer(analyzer=list)).fit_transform(bags)
        slopes, intercepts = np.zeros((classes, features.shape[1])), np.zeros(classes)
        for number in range(classes):
            if (own := targets == number).all() or not own.any():
                intercepts[number] = 9 if own.any() else -9
            else:
                svm = LinearSVC(random_state=seed).fit(features, own)
                slopes[number], intercepts[number] = svm.coef_[0], svm.intercept_[0]
        terms = arrays.packed(tfidf.get_feature_names_out().tolist())
        return cls({"terms": terms, "idf": tfidf.idf_, "slopes": slopes, "intercepts": intercepts})

    def probabilities(self, bags: list[list[str]]) -> Floats:
        margins = self._tfidf.transform(bags) @ self.weights["slopes"].T + self.weights["intercepts"]
        return np.asarray(softmax(SHARPNESS * margins, axis=1))


class Svm(Model):
    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        train, seed = splits.train, self.recipe.seed
        progress("Learning sentences", 0, 2)
        truth = np.array([bool(each.idiomatic) for each in train], dtype=int)
        self.tasks = {"sentence": _Classifier.fit(list(map(_words, train)), truth, 2, seed)}
        if self.recipe.tokens:
            progress("Learning tokens", 1, 2)
            targets = np.concatenate([token_classes(each) for each in train])
            self.tasks["token"] = _Classifier.fit(list(_windows(train)), targets, len(TOKEN_CLASSES), seed)

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        if not examples:
            return []
        idiomatic = self.tasks["sentence"].probabilities(list(map(_words, examples)))[:, 1].tolist()
        if "token" not in self.tasks:
            return list(map(Prediction, idiomatic))
        tokens = self.tasks["token"].probabilities(list(_windows(examples)))
        return list(map(Prediction, idiomatic, np.split(tokens, np.cumsum([len(each.tokens) for each in examples]))))

    def weights(self) -> Weights:
        return arrays.nested({name: each.weights for name, each in self.tasks.items()})

    def restore(self, weights: Weights) -> None:
        self.tasks = {name: _Classifier(own) for name in ("sentence", "token") if (own := arrays.part(weights, name))}
