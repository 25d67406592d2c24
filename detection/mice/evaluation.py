"""Trains a detector, and tests it and its baselines on what they have not seen."""

import math
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from detection.mice import registry, scores
from detection.mice.detector import Detector
from detection.mice.examples import DEV_SHARE, MIN_PER_CLASS, Example, Splits, check_learnable, hold_out, sample
from detection.mice.model import Prediction, Recipe
from detection.mice.vectors import Runtime
from projects.progress import Progress, silent

FOLDS = 5
ENOUGH = 4_000
"""Held-out instances, after which further folds add more time than precision."""
HELD_SHARE = 0.15
BASELINES = {False: ("majority", "expression-majority", "svm"), True: ("lexicon",)}
"""By whether the detector finds idioms for itself."""


@dataclass(frozen=True)
class Result:
    example: Example
    seen: bool
    """Whether training had other instances of its expression. Plain sentences count as seen."""
    prediction: Prediction
    baselines: dict[str, Prediction] = field(default_factory=dict)


def _parted(examples: Sequence[Example], group: Callable[[Example], Hashable], parts: int, seed: int) -> list[Splits]:
    """Each part in turn is the test set. No sentence is on both sides."""
    groups = list(dict.fromkeys(map(group, examples)))
    random.Random(seed).shuffle(groups)
    part_of, splits = {each: number % parts for number, each in enumerate(groups)}, []
    for part in range(parts):
        test = [each for each in examples if part_of[group(each)] == part]
        sentences = {each.tokens for each in test}
        splits.append(Splits([each for each in examples if each.tokens not in sentences], (), test))
    return [each for each in splits if each.test and any(example.idiomatic for example in each.train)]


def _expression(example: Example) -> Hashable:
    return example.key or example.tokens


def _folds(examples: Sequence[Example], seed: int, *, seen: bool) -> Iterator[tuple[Splits, bool]]:
    """With the setting that each tests."""
    count = math.ceil(ENOUGH * FOLDS / len(examples))
    if seen:
        yield from ((each, True) for each in _parted(examples, lambda example: example.tokens, FOLDS, seed)[:count])
    yield from ((each, False) for each in _parted(examples, _expression, FOLDS, seed)[:count])


def _one_split(examples: Sequence[Example], test: Sequence[Example], seed: int, *, finds: bool) -> Splits:
    """Some expressions are set aside, where enough is left, and then some instances of the others."""
    unseen: Sequence[Example] = ()
    for each in _parted(examples, _expression, round(1 / HELD_SHARE), seed):
        idiomatic = sum(bool(example.idiomatic) for example in each.train)
        scarcest = idiomatic if finds else min(idiomatic, len(each.train) - idiomatic)
        if scarcest >= 2 * MIN_PER_CLASS and len(each.test) < 2 * HELD_SHARE * len(examples):
            examples, unseen = each.train, each.test
            break
    if not test:
        examples, test = hold_out(examples, HELD_SHARE, seed)
    return Splits(*hold_out(examples, DEV_SHARE, seed), [*test, *unseen])


def test(detector: Detector, examples: Sequence[Example], progress: Progress = silent) -> list[Result]:
    """On those sentences that it was not trained on."""
    examples = sample([each for each in examples if not detector.has_read(each)], 2 * ENOUGH, 0)
    predictions = detector.predict(examples, progress)
    return [Result(e, not e.span or detector.knows(e), each) for e, each in zip(examples, predictions, strict=True)]


def _round(recipe: Recipe, splits: Splits, runtime: Runtime, progress: Progress) -> tuple[Detector, list[Result]]:
    detector = Detector.train(recipe, splits, runtime, progress)
    results = test(detector, splits.test, progress)
    for name in BASELINES[registry.MODELS[recipe.model].finds] if results else ():
        baseline = registry.build(Recipe(name, seed=recipe.seed, tokens=False), runtime)
        baseline.fit(splits)
        for result, prediction in zip(results, baseline.predict([each.example for each in results]), strict=True):
            result.baselines[name] = prediction
    return detector, results


def train_and_test(
    recipe: Recipe, examples: Sequence[Example], runtime: Runtime, progress: Progress = silent
) -> tuple[Detector, list[Result]]:
    """A quick model is cross-validated, and then learns from everything. Rows marked `test` are never learned from."""
    kind, rest = registry.MODELS[recipe.model], [each for each in examples if each.split != "test"]
    given = [each for each in examples if each.split == "test"]
    check_learnable(rest, needs_literal=not kind.finds)
    splits = Splits(rest, (), given) if kind.quick else _one_split(rest, given, recipe.seed, finds=kind.finds)
    detector, results = _round(recipe, splits, runtime, progress)
    folds = list(_folds(rest, recipe.seed, seen=not given)) if kind.quick else []
    for number, (fold, seen) in enumerate(folds):
        progress("Cross-validating", number, len(folds))
        results += [r for r in _round(replace(recipe, tokens=False), fold, runtime, silent)[1] if r.seen == seen]
    return detector, results


def summary(results: Sequence[Result], *, finds: bool) -> dict[str, Any]:
    """For the card: the scores on seen and on unseen expressions, each with its baselines'."""
    settings = {}
    for name, seen in [("seen", True), ("unseen", False)]:
        if own := [each for each in results if each.seen == seen]:
            examples = [each.example for each in own]
            settings[name] = scores.summary(examples, [each.prediction for each in own], finds=finds)
            settings[name]["baselines"] = {
                baseline: scores.summary(examples, [each.baselines[baseline] for each in own], finds=finds)
                for baseline in own[0].baselines
            }
    return settings
