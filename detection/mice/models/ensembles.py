"""Several detectors combined, for sentences and for tokens."""

from collections.abc import Sequence

import numpy as np

from detection.mice import arrays, registry
from detection.mice.arrays import Floats, Weights
from detection.mice.examples import Example, Splits
from detection.mice.mixture import Mixture
from detection.mice.model import Model, Prediction, Recipe, token_classes
from detection.mice.vectors import Runtime
from projects.errors import UserError
from projects.progress import Progress, silent, within

MAX_POINTS = 20_000
"""The dev tokens that the mixture is fitted on."""


def vote(members: Floats) -> Floats:
    """From items x members x classes. The members' mean counts as one more voter, who can only break a tie."""
    ballots = np.eye(members.shape[2])[members.argmax(2)]
    return np.asarray((ballots.sum(1) + members.mean(1)) / (members.shape[1] + 1))


class Vote(Model):
    def __init__(self, recipe: Recipe, runtime: Runtime) -> None:
        super().__init__(recipe, runtime)
        self.members = [registry.build(each, runtime) for each in recipe.members]

    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        for number, member in enumerate(self.members):
            member.fit(splits, within(progress, 100 * number, 100, 100 * len(self.members)))
        self.adopt(self.members, splits.dev, progress)

    def adopt(self, members: list[Model], dev: Sequence[Example], progress: Progress) -> None:
        """Take members that are trained, and learn on dev how to combine them."""
        self.members = members

    def combine(self, task: str, members: Floats) -> Floats:
        return vote(members)

    def opinions(self, examples: Sequence[Example], progress: Progress) -> dict[str, Floats]:
        """By task: sentences or tokens x members x classes."""
        predictions = [member.predict(examples, progress) for member in self.members]
        tasks = {"sentence": [np.array([[1 - p.probability, p.probability] for p in own]) for own in predictions]}
        if self.recipe.tokens:
            tasks["token"] = [
                np.concatenate(list(map(Prediction.token_probabilities, p, examples))) for p in predictions
            ]
        return {task: np.stack(each, axis=1) for task, each in tasks.items()}

    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]:
        if not examples:
            return []
        combined = {task: self.combine(task, each) for task, each in self.opinions(examples, progress).items()}
        idiomatic = combined["sentence"][:, 1].tolist()
        if "token" not in combined:
            return list(map(Prediction, idiomatic))
        return list(
            map(Prediction, idiomatic, np.split(combined["token"], np.cumsum([len(e.tokens) for e in examples])))
        )

    def weights(self) -> Weights:
        return arrays.nested({str(number): member.weights() for number, member in enumerate(self.members)})

    def restore(self, weights: Weights) -> None:
        for number, member in enumerate(self.members):
            member.restore(arrays.part(weights, str(number)))


class Bayesian(Vote):
    def adopt(self, members: list[Model], dev: Sequence[Example], progress: Progress) -> None:
        super().adopt(members, dev, progress)
        if len({each.idiomatic for each in dev}) < 2:
            raise UserError("The MM ensemble learns from dev instances, and needs both idiomatic and literal ones.")
        truth = {
            "sentence": np.array([bool(each.idiomatic) for each in dev], dtype=int),
            "token": np.concatenate([token_classes(each) for each in dev]),
        }
        self.mixtures: dict[str, Mixture] = {}
        for task, each in self.opinions(dev, progress).items():
            progress("Combining the members", len(self.mixtures), len(truth))
            kept = np.random.default_rng(self.recipe.seed).permutation(len(each))[:MAX_POINTS]
            self.mixtures[task] = Mixture.fit(each[kept], truth[task][kept], self.recipe.seed)

    def combine(self, task: str, members: Floats) -> Floats:
        return self.mixtures[task].probabilities(members)

    def weights(self) -> Weights:
        return super().weights() | arrays.nested({task: each.weights() for task, each in self.mixtures.items()})

    def restore(self, weights: Weights) -> None:
        super().restore(weights)
        self.mixtures = {task: Mixture(**own) for task in ("sentence", "token") if (own := arrays.part(weights, task))}
