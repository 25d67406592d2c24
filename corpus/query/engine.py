"""Finds a query's matches, following the pattern's automaton from every possible start at once.

A match stays within its sentence. Each start gives its longest match, and one that lies wholly inside an earlier one
is dropped. Matches that only partly overlap are all kept, so `[] []` gives every bigram.
"""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import regex
from numpy.typing import NDArray

from corpus.query.index import Index, Ints
from corpus.query.syntax import (
    All,
    Chain,
    Choice,
    Condition,
    Either,
    Meet,
    Not,
    Pattern,
    Query,
    QueryError,
    Repeat,
    Test,
)

Mask = NDArray[np.bool_]
MAX_STATES = 200
MAX_HITS = 30_000_000
SECONDS = 20.0
_PLAIN_WORDS = re.compile(r"[\w' -]+(\|[\w' -]+)*")


class Deadline:
    def __init__(self, seconds: float = SECONDS) -> None:
        self.seconds, self._end = seconds, time.monotonic() + seconds

    def left(self) -> float:
        if (left := self._end - time.monotonic()) <= 0:
            raise self.passed()
        return left

    def passed(self) -> QueryError:
        return QueryError(f"The query was stopped after {self.seconds:g} seconds. Make it more specific")


@dataclass(frozen=True)
class _Fragment:
    first: frozenset[int] = frozenset()
    last: frozenset[int] = frozenset()
    optional: bool = True


class Automaton:
    """Glushkov's: a state for each token condition of the pattern, with repeats written out."""

    def __init__(self, pattern: Pattern) -> None:
        self.conditions: list[Condition] = []
        self.follow: list[set[int]] = []
        self._steps = 0
        whole = self._build(pattern)
        self.first, self.last = whole.first, whole.last

    def _then(self, before: _Fragment, after: _Fragment) -> _Fragment:
        for state in before.last:
            self.follow[state] |= after.first
        first = before.first | after.first if before.optional else before.first
        return _Fragment(
            first, after.last | before.last if after.optional else after.last, before.optional and after.optional
        )

    def _build(self, node: Pattern) -> _Fragment:
        self._steps += 1
        if len(self.conditions) > MAX_STATES or self._steps > 50 * MAX_STATES:
            raise QueryError(f"With its repeats written out, a query can have {MAX_STATES} tokens at most")
        match node:
            case Chain(parts):
                return reduce(self._then, map(self._build, parts))
            case Choice(parts):
                built = [self._build(part) for part in parts]
                first, last = (
                    frozenset[int]().union(*(b.first for b in built)),
                    frozenset[int]().union(*(b.last for b in built)),
                )
                return _Fragment(first, last, any(each.optional for each in built))
            case Repeat(inner, least, most):
                copies = [self._build(inner) for _ in range(max(least, 1) if most is None else most)]
                if most is None:
                    self._then(copies[-1], copies[-1])
                tail = _Fragment()
                for copy in reversed(copies[least:]):  # nested, so that one copy at a time is live
                    joined = self._then(copy, tail)
                    tail = _Fragment(joined.first, joined.last)
                return reduce(self._then, [*copies[:least], tail])
            case _:
                self.conditions.append(node)
                self.follow.append(set())
                return _Fragment(state := frozenset([len(self.follow) - 1]), state, optional=False)


def _matching(test: Test, values: Sequence[str], deadline: Deadline) -> Mask:
    source = regex.escape(test.value) if test.literal else test.value
    fullmatch = regex.compile(source, regex.IGNORECASE if test.ignore_case else 0).fullmatch
    try:
        return np.fromiter(
            (fullmatch(value, timeout=deadline.left()) is not None for value in values), bool, len(values)
        )
    except TimeoutError as error:
        raise deadline.passed() from error


class _Search:
    def __init__(self, index: Index, deadline: Deadline) -> None:
        self.index, self.deadline = index, deadline
        self._tables: dict[Test, tuple[Mask, list[int]]] = {}
        self._near: dict[Meet, Mask] = {}
        self.offsets = index.offsets

    def _table(self, test: Test, name: str) -> tuple[Mask, list[int]]:
        """Which of the column's values pass, and the first few of them."""
        if test not in self._tables:
            column, lowered = self.index.columns[name], test.attribute.endswith("lc")
            if not test.ignore_case and (test.literal or _PLAIN_WORDS.fullmatch(test.value)):
                table = np.zeros(len(column.values), dtype=bool)
                table[column.find([test.value] if test.literal else test.value.split("|"), lowered=lowered)] = True
            else:
                table = _matching(test, column.lowered if lowered else column.values, self.deadline)
            self._tables[test] = (table, np.flatnonzero(table)[:5].tolist())
        return self._tables[test]

    def holds(self, condition: Condition, at: Ints | None = None) -> Mask:
        """At those positions of the current chunk or, without them, at all."""
        self.deadline.left()
        start, end = self.offsets[0], self.offsets[-1]
        match condition:
            case Test(attribute):
                name = {"lc": "word", "lemma_lc": "lemma"}.get(attribute, attribute)
                (table, few), ids = self._table(condition, name), self.index.columns[name].ids[start:end]
                ids = ids if at is None else ids[at]
                return (
                    table.take(ids)
                    if len(few) > 4
                    else reduce(np.logical_or, (ids == n for n in few), np.zeros(len(ids), bool))
                )
            case Not(inner):
                return ~self.holds(inner, at)
            case All(parts):
                everything = np.ones(end - start if at is None else len(at), dtype=bool)
                return reduce(np.logical_and, (self.holds(part, at) for part in parts), everything)
            case Either(parts):
                return reduce(np.logical_or, (self.holds(part, at) for part in parts))
            case Meet():
                return self._meets(condition) if at is None else self._meets(condition)[at]

    def _meets(self, meet: Meet) -> Mask:
        if meet not in self._near:
            found, edges = self.holds(meet.subject).copy(), self.offsets - self.offsets[0]
            at, neighbours = np.flatnonzero(found), np.flatnonzero(self.holds(meet.neighbour))
            sentence = np.searchsorted(edges, at, side="right")
            low, high = np.maximum(at + meet.low, edges[sentence - 1]), np.minimum(at + meet.high + 1, edges[sentence])
            found[at] = np.searchsorted(neighbours, high) > np.searchsorted(neighbours, low)
            self._near[meet] = found
        return self._near[meet]

    def in_documents(self, condition: Condition) -> Mask:
        """For each sentence."""
        match condition:
            case Test(attribute):
                own = [each for key, each in self.index.metadata.items() if metadata_name(key) == attribute.casefold()]
                if not own:
                    return np.full(len(self.index.document), _matching(condition, [""], self.deadline)[0])
                return _matching(condition, own[0][0], self.deadline)[own[0][1][self.index.document]]
            case Not(inner):
                return ~self.in_documents(inner)
            case All(parts) | Either(parts):
                return reduce(
                    np.logical_and if isinstance(condition, All) else np.logical_or, map(self.in_documents, parts)
                )
        raise TypeError(condition)

    def matches(self, automaton: Automaton, first: int, last: int, allowed: Mask | None) -> tuple[Ints, Ints]:
        """In the sentences numbered from `first` up to `last`."""
        self.offsets, self._near = self.index.offsets[first : last + 1], {}
        edges = self.offsets - self.offsets[0]
        opening = {state: self.holds(automaton.conditions[state]) for state in automaton.first}
        possible = reduce(np.logical_or, opening.values(), np.zeros(edges[-1], dtype=bool))
        starts = np.flatnonzero(
            possible if allowed is None else possible & np.repeat(allowed[first:last], np.diff(edges))
        )
        is_edge = np.zeros(edges[-1] + 1, dtype=bool)
        is_edge[edges] = True
        ends, live, length = np.zeros_like(starts), np.arange(len(starts)), 1
        states = {state: found[starts] for state, found in opening.items()}
        while len(live):
            at = starts[live] + length
            entered: dict[int, Mask] = {}
            for state, reached in states.items():
                if state in automaton.last:
                    ends[live[reached]] = at[reached]
                for following in automaton.follow[state] if reached.any() else ():
                    entered[following] = entered[following] | reached if following in entered else reached
            if not entered:
                break
            going = reduce(np.logical_or, entered.values()) & ~is_edge[at]
            live, at, length = live[going], at[going], length + 1
            states = {
                state: reached[going] & self.holds(automaton.conditions[state], at)
                for state, reached in entered.items()
            }
        kept = ends > np.concatenate([[0], np.maximum.accumulate(ends)[:-1]])
        return starts[kept] + self.offsets[0], ends[kept] + self.offsets[0]


def metadata_name(key: str) -> str:
    """How a query spells a metadata key: `Text ID` is `text_id`."""
    return re.sub(r"^(?=[\d.-])", "_", re.sub(r"[^\w.-]", "_", key.casefold())) or "_"


def find(index: Index, query: Query, deadline: Deadline | None = None) -> tuple[Ints, Ints]:
    """Where each match starts and ends, in corpus order. An end is exclusive."""
    search, automaton = _Search(index, deadline or Deadline()), Automaton(query.pattern)
    allowed = search.in_documents(All(query.documents)) if query.documents else None
    starts, ends, total = [], [], 0
    for first, last in index.chunks():
        found = search.matches(automaton, first, last, allowed)
        if (total := total + len(found[0])) > MAX_HITS:
            raise QueryError(f"The query has more than {MAX_HITS:,} hits. Make it more specific")
        starts.append(found[0])
        ends.append(found[1])
    return np.concatenate(starts), np.concatenate(ends)
