"""What every kind of detector has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from detection.mice.arrays import Floats, Ints, Weights
from detection.mice.examples import Example, Splits
from detection.mice.vectors import Runtime, Vectors
from projects.progress import Progress, silent

TOKEN_CLASSES = ("outside", "literal", "idiomatic")
OUTSIDE, LITERAL, IDIOMATIC = range(3)


@dataclass(frozen=True)
class Recipe:
    """What to train."""

    model: str
    encoder: str = ""
    seed: int = 0
    members: tuple["Recipe", ...] = ()
    tokens: bool = True
    """Whether to learn the token task too, in a model that learns it apart."""


@dataclass(frozen=True, slots=True)
class Prediction:
    probability: float
    """That the instance is idiomatic or, for a plain sentence, that it has an idiom."""
    tokens: Floats | None = None
    """Tokens x TOKEN_CLASSES, from a model that finds the words for itself."""
    spans: dict[tuple[int, ...], float] = field(default_factory=dict)
    """The idioms that a tagger found, with their probabilities."""

    @property
    def idiomatic(self) -> bool:
        return self.probability >= 0.5

    def token_probabilities(self, example: Example) -> Floats:
        return spread_over(example, self.probability) if self.tokens is None else self.tokens


def spread_over(example: Example, probability: float) -> Floats:
    tokens = np.tile([1.0, 0, 0], (len(example.tokens), 1))
    tokens[list(example.span)] = [0, 1 - probability, probability]
    return tokens


def token_classes(example: Example) -> Ints:
    return np.asarray(spread_over(example, bool(example.idiomatic)).argmax(1))


class Model(ABC):
    def __init__(self, recipe: Recipe, runtime: Runtime) -> None:
        self.recipe, self.runtime = recipe, runtime
        self.vectors = Vectors(recipe.encoder, runtime)

    @abstractmethod
    def fit(self, splits: Splits, progress: Progress = silent) -> None:
        """Learn from `train`, and tune on `dev`, which may be empty."""

    @abstractmethod
    def predict(self, examples: Sequence[Example], progress: Progress = silent) -> list[Prediction]: ...

    @abstractmethod
    def weights(self) -> Weights: ...

    @abstractmethod
    def restore(self, weights: Weights) -> None: ...
