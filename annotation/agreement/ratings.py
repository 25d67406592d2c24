"""Judgments as arrays."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.floating[Any]]
LEVELS = ("nominal", "ordinal", "interval")


def is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


@dataclass(frozen=True)
class Ratings:
    """One entry in each array for every judgment. A person judges an item at most once."""

    item: Ints
    annotator: Ints
    """Indices into `annotators`."""
    label: Ints
    """Indices into `labels`."""
    annotators: Sequence[str]
    labels: Sequence[str]
    """Every label that could be given, in scale order. For the interval level they spell numbers."""
    level: str = "nominal"
    cluster: Ints | None = None
    """What intervals resample, where items are not independent: each judgment's expression."""

    @classmethod
    def from_triples(
        cls, triples: Iterable[tuple[Any, str, str]], level: str = "nominal", labels: Sequence[str] = ()
    ) -> "Ratings":
        """From (item, annotator, label). Without `labels`, those that occur: sorted, as numbers on a scale."""
        rows = list(triples)
        items = {item: number for number, item in enumerate(dict.fromkeys(item for item, _, _ in rows))}
        annotators = {name: number for number, name in enumerate(sorted({name for _, name, _ in rows}))}
        names = labels or sorted({label for _, _, label in rows}, key=str if level == "nominal" else float)
        numbers = {label: number for number, label in enumerate(names)}
        coded = [(items[item], annotators[name], numbers[label]) for item, name, label in rows]
        item, annotator, label = np.array(coded, dtype=np.intp).reshape(-1, 3).T
        return cls(item, annotator, label, list(annotators), list(names), level)

    def where(self, keep: NDArray[np.bool_]) -> "Ratings":
        cluster = None if self.cluster is None else self.cluster[keep]
        return replace(
            self, item=self.item[keep], annotator=self.annotator[keep], label=self.label[keep], cluster=cluster
        )

    @property
    def values(self) -> Floats:
        """Where each label lies on the scale: at its number if the labels are rising numbers, or else at its rank."""
        if self.level != "nominal" and all(map(is_number, self.labels)):
            numbers = np.array(self.labels, dtype=float)
            if self.level == "interval" or (np.diff(numbers) > 0).all():
                return numbers
        return np.arange(len(self.labels), dtype=float)

    def counts(self) -> Ints:
        """Items x labels: how many annotators gave each."""
        size, width = int(self.item.max(initial=-1)) + 1, len(self.labels)
        return np.bincount(self.item * width + self.label, minlength=size * width).reshape(size, width)

    def per_item(self, values: NDArray[Any]) -> NDArray[Any]:
        """The largest of a non-negative value among each item's judgments."""
        largest = np.zeros(int(self.item.max(initial=-1)) + 1, dtype=values.dtype)
        np.maximum.at(largest, self.item, values)
        return largest

    def pairs(self) -> Iterator[tuple[int, int, Ints, Ints]]:
        """For each two annotators who share items: the first's labels for them, and the second's judgments."""
        order = np.argsort(self.annotator, kind="stable")
        people, starts = np.unique(self.annotator[order], return_index=True)
        given = np.full(int(self.item.max(initial=-1)) + 1, -1)
        for first, start, end in zip(people[:-1], starts[:-1], starts[1:], strict=True):
            own, later = order[start:end], order[end:]
            given[self.item[own]] = self.label[own]
            shared = later[given[self.item[later]] >= 0]
            others, cuts = np.unique(self.annotator[shared], return_index=True)
            for second, rows in zip(others, np.split(shared, cuts[1:]), strict=False):
                yield int(first), int(second), given[self.item[rows]], rows
            given[self.item[own]] = -1
