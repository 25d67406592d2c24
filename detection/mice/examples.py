"""Labelled sentences as detectors see them, and their division into train, dev and test."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpus.formats.labels import Meaning
from corpus.formats.records import Mark, Record
from corpus.keys import folded
from projects.errors import UserError

MIN_EXAMPLES = 20
MIN_PER_CLASS = 3
DEV_SHARE = 0.1
TRUTH: dict[str, bool] = {Meaning.IDIOMATIC: True, Meaning.LITERAL: False}


@dataclass(frozen=True, slots=True)
class Example:
    """An instance or, without a span, a plain sentence."""

    tokens: tuple[str, ...]
    span: tuple[int, ...] = ()
    expression: str = ""
    idiomatic: bool | None = None
    split: str = ""
    fold: int | None = None
    language: str = ""
    lemmas: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    id: int = 0
    """For whoever needs to find it again."""

    @property
    def key(self) -> str:
        """What it is an instance of."""
        return folded(self.expression or " ".join((self.lemmas or self.tokens)[index] for index in self.span))


@dataclass(frozen=True)
class Splits:
    train: Sequence[Example]
    dev: Sequence[Example]
    test: Sequence[Example] = ()


def example_of(record: Record, mark: Mark | None = None) -> Example:
    """A sentence in which nothing is marked is taken to have no idiom."""
    about = mark.meta if mark else record.document or {}
    return Example(
        tokens=tuple(record.tokens),
        span=mark.span if mark else (),
        expression=mark.expression if mark else "",
        idiomatic=TRUTH.get(mark.label) if mark else None if record.unannotated else False,
        split=mark.split if mark else record.split,
        fold=int(fold) if (fold := str(about.get("fold"))[:9]).isdecimal() else None,
        language=record.language,
        lemmas=tuple(record.lemmas),
        tags=tuple(record.upos or record.tags),
    )


def examples_in(records: Iterable[Record]) -> Iterator[Example]:
    for record in records:
        yield from [example_of(record, mark) for mark in record.marks] or [example_of(record)]


def by_sentence(examples: Iterable[Example]) -> list[list[Example]]:
    groups: dict[tuple[str, ...], list[Example]] = {}
    for example in examples:
        groups.setdefault(example.tokens, []).append(example)
    return list(groups.values())


def hold_out(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """The rest, and about that share of each class. Identical sentences stay on one side."""
    order = by_sentence(examples)
    random.Random(seed).shuffle(order)
    wanted = {label: max(1, round(count * share)) for label, count in Counter(e.idiomatic for e in examples).items()}
    rest: list[Example] = []
    held: list[Example] = []
    for group in order:
        fits = wanted[group[0].idiomatic] >= len(group)
        (held if fits else rest).extend(group)
        wanted[group[0].idiomatic] -= fits * len(group)
    return rest, held


def check_learnable(examples: Sequence[Example], *, needs_literal: bool = True) -> None:
    idiomatic = sum(bool(example.idiomatic) for example in examples)
    literal = len(examples) - idiomatic
    if len(examples) < MIN_EXAMPLES:
        raise UserError(
            f"Too few labels: training needs {MIN_EXAMPLES} idiomatic or literal instances, and has {len(examples)}."
        )
    if not idiomatic or (needs_literal and not literal):
        raise UserError(
            f"One class only: all {len(examples)} instances are {'idiomatic' if idiomatic else 'literal'}. "
            "A detector needs both idiomatic and literal ones."
        )
    if idiomatic < MIN_PER_CLASS or (needs_literal and literal < MIN_PER_CLASS):
        raise UserError(
            f"Too few labels: training needs {MIN_PER_CLASS} of each class, "
            f"and has {idiomatic} idiomatic and {literal} literal."
        )


def divide(examples: Iterable[Example], seed: int, *, test_share: float = 0.0, needs_literal: bool = True) -> Splits:
    """Keep the splits that are given, and make those that are not. Rows without a split are for training."""
    given: dict[str, list[Example]] = {"train": [], "dev": [], "test": []}
    for example in examples:
        if example.idiomatic is not None:
            given[example.split or "train"].append(example)
    train, dev, test = given.values()
    check_learnable(train, needs_literal=needs_literal)
    if test_share and not test:
        train, test = hold_out(train, test_share, seed)
    if not dev:
        train, dev = hold_out(train, DEV_SHARE, seed)
    return Splits(train, dev, test)


def sample(examples: Sequence[Example], size: int | None, seed: int) -> list[Example]:
    """At most that many, in their order."""
    chosen = random.Random(seed).sample(range(len(examples)), min(size or len(examples), len(examples)))
    return [examples[number] for number in sorted(chosen)]
