"""A query's hits across several indexes: sampling them, sorting them and reading the tokens around them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from corpus.keys import plain
from corpus.query import engine
from corpus.query.index import Index, Ints
from corpus.query.syntax import Query

SORT_DEPTH = 3
ORDERS = ("left", "hit", "right")


@dataclass(frozen=True)
class Located:
    part: int
    sentence_id: int
    language: str
    span: tuple[int, ...]


@dataclass(frozen=True)
class Hits:
    indexes: Sequence[Index]
    part: Ints
    """Which index each hit is in."""
    start: Ints
    end: Ints
    ends_only: bool = False
    """Whether a hit is just its first and last token, and whatever stands between them a gap."""

    @classmethod
    def find(
        cls, indexes: Sequence[Index], query: Query, deadline: engine.Deadline, *, ends_only: bool = False
    ) -> "Hits":
        found = [engine.find(index, query, deadline) for index in indexes]
        part = np.repeat(np.arange(len(found), dtype=np.intc), [len(starts) for starts, _ in found])
        start, end = (np.concatenate([np.zeros(0, np.int64), *(each[n] for each in found)]) for n in (0, 1))
        return cls(indexes, part, start, end, ends_only)

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: slice | Ints) -> "Hits":
        return replace(self, part=self.part[which], start=self.start[which], end=self.end[which])

    def by_index(self) -> Iterator[tuple[Index, Ints]]:
        order = np.argsort(self.part, kind="stable")
        cuts = np.searchsorted(self.part[order], np.arange(len(self.indexes) + 1))
        return (
            (index, order[low:high])
            for index, low, high in zip(self.indexes, cuts, cuts[1:], strict=False)
            if high > low
        )

    def sample(self, size: int, seed: int) -> "Hits":
        return (
            self
            if size >= len(self)
            else self[np.sort(np.random.default_rng(seed).choice(len(self), size, replace=False))]
        )

    def values(
        self, name: str, positions: Sequence[Ints], fold: Callable[[str], str] = str
    ) -> tuple[list[Ints], list[str]]:
        """The column at each array of positions, as codes shared by all indexes. -1 gives 0, the empty value."""
        shared: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        codes: list[Ints] = [np.zeros(len(self), dtype=np.intc) for _ in positions]
        for index, rows in self.by_index():
            column = index.columns[name]
            own = [np.where(each[rows] >= 0, column.ids[each[rows]], len(column.values)) for each in positions]
            used = np.zeros(len(column.values) + 1, dtype=np.intc)
            for ids in own:
                used[ids] = 1
            numbers = np.flatnonzero(used[:-1])
            used[numbers], used[-1] = [shared[fold(column.values[n])] for n in numbers.tolist()], 0
            for target, ids in zip(codes, own, strict=True):
                target[rows] = used[ids]
        return codes, list(shared)

    def token_positions(self) -> list[Ints]:
        """Each hit's first token, its second and so on, with -1 where it has no more."""
        if self.ends_only:
            return [self.start, np.where(self.end - self.start > 1, self.end - 1, -1)]
        longest = int((self.end - self.start).max(initial=1))
        return [np.where(self.start + n < self.end, self.start + n, -1) for n in range(longest)]

    def sorted_by(self, order: str) -> "Hits":
        """By the three words that come first on that side, ignoring case and diacritics."""
        low, high = self.start.copy(), self.end.copy()
        for index, rows in self.by_index() if order != "hit" else ():
            sentence = index.sentence_of(self.start[rows])
            low[rows], high[rows] = index.offsets[sentence], index.offsets[sentence + 1]
        origin, step = {"left": (self.start - 1, -1), "hit": (self.start, 1), "right": (self.end, 1)}[order]
        near = [origin + step * n for n in range(SORT_DEPTH)]
        codes, words = self.values("word", [np.where((low <= at) & (at < high), at, -1) for at in near], plain)
        rank = np.argsort(sorted(range(len(words)), key=words.__getitem__))
        return self[np.lexsort([rank[each] for each in reversed(codes)])]

    def located(self) -> list[Located]:
        found: dict[int, Located] = {}
        for index, rows in self.by_index():
            sentence = index.sentence_of(self.start[rows])
            bounds = [(each[rows] - index.offsets[sentence]).tolist() for each in (self.start, self.end)]
            about = [rows, self.part[rows], index.sentence_ids[sentence], index.language[sentence]]
            for row, part, pk, language, start, end in zip(*(each.tolist() for each in about), *bounds, strict=True):
                span = sorted({start, end - 1}) if self.ends_only else range(start, end)
                found[row] = Located(part, pk, index.languages[language], tuple(span))
        return [found[row] for row in range(len(self))]
