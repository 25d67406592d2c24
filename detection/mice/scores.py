"""How good a detector's answers are."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from detection.mice.examples import Example
from detection.mice.model import IDIOMATIC, Prediction, token_classes

BINS = 10


@dataclass(frozen=True)
class Scores:
    items: int
    accuracy: float
    f1: float
    """Of the idiomatic class. Most instances are idiomatic, so always saying so already scores well."""
    macro_f1: float
    majority_macro_f1: float
    """What always giving the commoner answer scores."""


@dataclass(frozen=True)
class SpanScores:
    """PARSEME's MWE-based score: a find is right only if it has exactly an idiom's tokens."""

    idioms: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Bin:
    items: int
    predicted: float
    observed: float


def _f1(truth: ArrayLike, predicted: ArrayLike, label: object) -> float:
    """Counted here, since importing scikit-learn takes longer than training `mice-span`."""
    actual, answers = np.asarray(truth) == label, np.asarray(predicted) == label
    return float(2 * (actual & answers).sum() / max(1, actual.sum() + answers.sum()))


def macro_f1(truth: ArrayLike, predicted: ArrayLike) -> float:
    """Over the labels that occur on either side."""
    return float(np.mean([_f1(truth, predicted, label) for label in np.union1d(truth, predicted)]))


def score(truth: ArrayLike, predicted: ArrayLike) -> Scores:
    actual, answers = np.asarray(truth, dtype=bool), np.asarray(predicted, dtype=bool)
    return Scores(
        items=len(actual),
        accuracy=float((actual == answers).mean()),
        f1=_f1(actual, answers, True),
        macro_f1=macro_f1(actual, answers),
        majority_macro_f1=macro_f1(actual, np.full_like(actual, actual.mean() >= 0.5)),
    )


def of_sentences(examples: Sequence[Example], predictions: Sequence[Prediction]) -> Scores:
    return score([bool(each.idiomatic) for each in examples], [each.idiomatic for each in predictions])


def of_tokens(examples: Sequence[Example], predictions: Sequence[Prediction]) -> Scores:
    """Idiomatic tokens against all others."""
    answers = np.concatenate(list(map(Prediction.token_probabilities, predictions, examples))).argmax(1)
    return score(np.concatenate([token_classes(each) for each in examples]) == IDIOMATIC, answers == IDIOMATIC)


def of_spans(examples: Sequence[Example], found: Sequence[Collection[tuple[int, ...]]]) -> SpanScores:
    """A sentence with several instances counts once."""
    truth = {(each.tokens, each.span) for each in examples if each.idiomatic}
    marked = {(each.tokens, span) for each, spans in zip(examples, found, strict=True) for span in spans}
    right = len(truth & marked)
    return SpanScores(
        len(truth),
        right / max(1, len(marked)),
        right / max(1, len(truth)),
        2 * right / max(1, len(truth) + len(marked)),
    )


def summary(examples: Sequence[Example], predictions: Sequence[Prediction], *, finds: bool) -> dict[str, Any]:
    """For a detector's card. A model that is told the span has no token score: it would mean nothing."""
    tasks: dict[str, Any] = {"sentence": of_sentences(examples, predictions)}
    if predictions[0].tokens is not None:
        tasks["token"] = of_tokens(examples, predictions)
    if finds:
        tasks["mwe"] = of_spans(examples, [each.spans for each in predictions])
    return {task: asdict(each) for task, each in tasks.items()}


def calibration(truth: ArrayLike, probabilities: ArrayLike) -> list[Bin]:
    """For each tenth of the scale that has any: the mean probability, and how many were in fact idiomatic."""
    actual, predicted = np.asarray(truth, dtype=float), np.asarray(probabilities, dtype=float)
    tenth = (predicted * BINS).astype(int).clip(max=BINS - 1)
    return [
        Bin(int(own.sum()), float(predicted[own].mean()), float(actual[own].mean()))
        for own in (tenth == number for number in np.unique(tenth))
    ]


def calibration_error(bins: Sequence[Bin]) -> float:
    return sum(each.items * abs(each.predicted - each.observed) for each in bins) / sum(each.items for each in bins)
