"""Finds the instances of many dictionary forms in one pass over an index."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product
from typing import NamedTuple

import numpy as np

from corpus.query.forms import Speller, Word
from corpus.query.index import Index, Ints
from projects.progress import Progress, silent

MAX_TRIES = 2_000
"""Ways of placing one expression in one sentence that are compared. Only a pathological sentence has more."""

Keys = frozenset[str]


@dataclass(frozen=True)
class Match:
    form: int
    """Which of the forms."""
    sentence_id: int
    span: tuple[int, ...]


class Placing(NamedTuple):
    """One way of finding a form in a sentence. The least is the tightest."""

    tokens_in_gaps: int
    gaps: int
    reorderings: int
    span: tuple[int, ...]


def _gaps(span: Sequence[int]) -> Iterator[int]:
    return (after - before - 1 for before, after in pairwise(span))


def _placings(words: Sequence[Word], places: Sequence[Sequence[int]], max_gap: int | None) -> Iterator[Placing]:
    required = [n for n, word in enumerate(words) if not word.optional]
    rarest = min(required, key=lambda n: len(places[n]))
    for anchor in places[rarest]:
        near = [[anchor] if n == rarest else sorted(places[n], key=lambda at: abs(at - anchor))[:4] for n in required]
        for chosen in islice(product(*near), MAX_TRIES // len(places[rarest]) + 1):
            at = dict(zip(required, chosen, strict=True))
            if len(set(chosen)) < len(chosen) or any(
                w.follows is not None and at[n] < at[w.follows] for n, w in enumerate(words)
            ):
                continue
            span = set(chosen)
            for n in (n for n, word in enumerate(words) if word.optional):  # inside the span, or next to it
                span.update(islice((p for p in places[n] if min(span) - 1 <= p <= max(span) + 1 and p not in span), 1))
            ordered = tuple(sorted(span))
            if max_gap is None or max(_gaps(ordered), default=0) <= max_gap:
                gaps = [gap for gap in _gaps(ordered) if gap]
                yield Placing(sum(gaps), len(gaps), sum(a > b for a, b in pairwise(chosen)), ordered)


def _tightest(placings: list[Placing]) -> list[tuple[int, ...]]:
    """The tightest, and then any that stands wholly apart from those before it: a second occurrence."""
    spans: list[tuple[int, ...]] = []
    for *_, span in sorted(placings):
        if all(span[0] > other[-1] or span[-1] < other[0] for other in spans):
            spans.append(span)
    return sorted(spans)


class _Postings:
    """Where in one chunk each wanted set of keys occurs."""

    def __init__(self, index: Index, speller: Speller, wanted: set[Keys]) -> None:
        self.index = index
        all_keys = {key for keys in wanted for key in keys}
        self.ids: dict[str, dict[str, list[int]]] = {}
        self.relevant = {}
        for name, keys_of in [("word", speller.of_token), ("lemma", speller.of_lemma)]:
            self.ids[name] = defaultdict(list)
            self.relevant[name] = np.zeros(len(index.columns[name].values), dtype=bool)
            for number, value in enumerate(index.columns[name].values):
                for key in all_keys.intersection(keys_of(value)):
                    self.ids[name][key].append(number)
                    self.relevant[name][number] = True
        self._sorted: dict[str, tuple[Ints, Ints]] = {}
        self._found: dict[Keys, tuple[Ints, Ints]] = {}

    def move_to(self, first: int, last: int) -> None:
        start, end = self.index.offsets[first], self.index.offsets[last]
        self._found = {}
        for name, relevant in self.relevant.items():
            ids = self.index.columns[name].ids[start:end]
            at = np.flatnonzero(relevant[ids])
            at = at[np.argsort(ids[at], kind="stable")]
            self._sorted[name] = (ids[at].astype(np.int64), at + start)

    def of(self, keys: Keys) -> tuple[Ints, Ints]:
        """The positions, rising, and the sentence of each."""
        if keys not in self._found:
            runs: list[Ints] = [np.zeros(0, dtype=np.int64)]
            for name, (ids, at) in self._sorted.items():
                own = [number for key in keys for number in self.ids[name].get(key, ())]
                runs += [
                    at[low:high]
                    for low, high in zip(ids.searchsorted(own), ids.searchsorted(own, "right"), strict=True)
                ]
            merged = np.sort(np.concatenate(runs))
            positions = merged[np.diff(merged, prepend=-1) > 0]
            self._found[keys] = (positions, self.index.sentence_of(positions))
        return self._found[keys]

    def sentences_with(self, words: Sequence[Word]) -> Ints:
        rarest, *others = sorted((self.of(word.keys)[1] for word in words if not word.optional), key=len)
        shared = rarest[np.diff(rarest, prepend=-1) > 0]
        for sentences in others:
            shared = shared[sentences.searchsorted(shared, "right") > sentences.searchsorted(shared)]
        return shared

    def places(self, word: Word, sentence: int) -> list[int]:
        positions, sentences = self.of(word.keys)
        own = positions[sentences.searchsorted(sentence) : sentences.searchsorted(sentence, "right")]
        indices: list[int] = (own - self.index.offsets[sentence]).tolist()
        return indices


def find(
    index: Index,
    forms: Sequence[str],
    marked: str,
    language: str,
    max_gap: int | None = None,
    progress: Progress = silent,
) -> Iterator[Match]:
    """Among the sentences whose language is `marked`, by the grammar of `language`, and in their order.

    `max_gap` limits the tokens between two neighbouring words of a match.
    """
    speller, own = Speller(language), index.language == index.languages.index(marked)
    variants = [speller.variants(form) for form in forms]
    postings = _Postings(index, speller, {word.keys for ways in variants for words in ways for word in words})
    for first, last in index.chunks():
        postings.move_to(first, last)
        matches = []
        for number, ways in enumerate(variants):
            progress("Matching", first + (last - first) * number // len(variants), len(own))
            placings: dict[int, list[Placing]] = defaultdict(list)
            for words in ways:
                shared = postings.sentences_with(words)
                for sentence in shared[own[shared]].tolist():
                    placings[sentence] += _placings(words, [postings.places(word, sentence) for word in words], max_gap)
            for sentence, each in placings.items():
                matches += [Match(number, int(index.sentence_ids[sentence]), span) for span in _tightest(each)]
        yield from sorted(matches, key=lambda match: (match.sentence_id, match.span, match.form))
