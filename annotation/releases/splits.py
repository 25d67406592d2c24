"""Seeded train, dev and test splits."""

import random
from collections.abc import Hashable, Sequence

from scipy.cluster.hierarchy import DisjointSet

from corpus.formats.records import Record

NAMES = ("train", "dev", "test")


def assign(records: Sequence[Record], *, by_expression: bool, dev: int, test: int, seed: int) -> list[str]:
    """A split for each record. Identical sentences stay together and, if asked, so does each expression.

    Groups go, in a seeded order, to the split that is furthest below its share, so the shares are met as nearly as
    whole groups allow.
    """
    linked, sentences = DisjointSet(), [tuple(record.tokens) for record in records]
    for sentence, record in zip(sentences, records, strict=True):
        linked.add(sentence)
        if by_expression:
            linked.add(expression := f"{record.language} {record.marks[0].expression}")
            linked.merge(sentence, expression)
    groups: dict[Hashable, list[int]] = {}
    for number, sentence in enumerate(sentences):
        groups.setdefault(linked[sentence], []).append(number)
    order = list(groups.values())
    random.Random(seed).shuffle(order)
    shares = {name: share for name, share in zip(NAMES, (100 - dev - test, dev, test), strict=True) if share}
    sizes, splits = dict.fromkeys(shares, 0), [""] * len(records)
    for group in order:
        name = min(shares, key=lambda each: sizes[each] / shares[each])
        sizes[name] += len(group)
        for number in group:
            splits[number] = name
    return splits
