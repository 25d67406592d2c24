"""Labelled sentences as detectors see them, and their division into train, dev and test."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from corpus.formats.labels import Meaning
from corpus.formats.records import Record
from projects.errors import UserError

MIN_EXAMPLES = 20
MIN_PER_CLASS = 3
TRUTH: dict[str, bool] = {Meaning.IDIOMATIC: True, Meaning.LITERAL: False}


@dataclass(frozen=True)
class Example:
    tokens: tuple[str, ...]
    span: tuple[int, ...] = ()
    expression: str = ""
    idiomatic: bool | None = None
    split: str = ""


@dataclass(frozen=True)
class Splits:
    train: Sequence[Example]
    dev: Sequence[Example]
    test: Sequence[Example]


def examples_in(records: Iterable[Record]) -> Iterator[Example]:
    for record in records:
        for mark in record.marks:
            yield Example(tuple(record.tokens), mark.span, mark.expression, TRUTH.get(mark.label), mark.split)


def hold_out(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """The rest, and about that share of each class. Identical sentences stay on one side."""
    groups: dict[tuple[str, ...], list[Example]] = {}
    for example in examples:
        groups.setdefault(example.tokens, []).append(example)
    order = list(groups.values())
    random.Random(seed).shuffle(order)
    wanted = {label: max(1, round(count * share)) for label, count in Counter(e.idiomatic for e in examples).items()}
    rest: list[Example] = []
    held: list[Example] = []
    for group in order:
        fits = wanted[group[0].idiomatic] >= len(group)
        (held if fits else rest).extend(group)
        wanted[group[0].idiomatic] -= fits * len(group)
    return rest, held


def check_learnable(examples: Sequence[Example]) -> None:
    idiomatic = sum(bool(example.idiomatic) for example in examples)
    literal = len(examples) - idiomatic
    if len(examples) < MIN_EXAMPLES:
        raise UserError(
            f"Too few labels: training needs {MIN_EXAMPLES} idiomatic or literal instances, and has {len(examples)}."
        )
    if not idiomatic or not literal:
        raise UserError(
            f"One class only: all {len(examples)} instances are {'idiomatic' if idiomatic else 'literal'}. "
            "A detector needs both idiomatic and literal ones."
        )
    if min(idiomatic, literal) < MIN_PER_CLASS:
        raise UserError(
            f"Too few labels: training needs {MIN_PER_CLASS} of each class, "
            f"and has {idiomatic} idiomatic and {literal} literal."
        )


def divide(examples: Iterable[Example], seed: int, *, test_share: float = 0.0) -> Splits:
    """Keep the splits that are given, and make those that are not. Rows without a split are for training."""
    given: dict[str, list[Example]] = {"train": [], "dev": [], "test": []}
    for example in examples:
        if example.idiomatic is not None:
            given[example.split or "train"].append(replace(example, split=""))
    train, dev, test = given.values()
    check_learnable(train)
    if test_share and not test:
        train, test = hold_out(train, test_share, seed)
    if not dev:
        train, dev = hold_out(train, 0.1, seed)
    return Splits(train, dev, test)
