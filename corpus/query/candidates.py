"""Groups hits into expressions by their lemmas, and scores each."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corpus.query import measures
from corpus.query.hits import Hits
from corpus.query.index import Ints
from corpus.query.measures import Floats
from corpus.query.syntax import QueryError

MAX_WORDS = 12


@dataclass(frozen=True)
class Candidate:
    expression: str
    scores: dict[str, float | None]


def _number_rows(columns: Sequence[Ints], base: int) -> tuple[Ints, Ints]:
    """A number for each distinct row of the columns, and one row that has it."""
    key, limit = np.zeros(len(columns[0]), dtype=np.int64), 1
    for column in columns:
        if limit * base >= 2**62:
            key, limit = np.unique(key, return_inverse=True)[1], len(key)
        key, limit = key * base + column, limit * base
    distinct, number = np.unique(key, return_inverse=True)
    example = np.zeros(len(distinct), dtype=np.intp)
    example[number] = np.arange(len(key))
    return number, example


class Candidates:
    def __init__(self, hits: Hits, in_corpus: Sequence[bool]) -> None:
        """`in_corpus` says which indexes hold running text. Lines chosen for a hit say nothing about chance."""
        if not hits.ends_only and (hits.end - hits.start).max(initial=0) > MAX_WORDS:
            raise QueryError(
                f"A candidate can have {MAX_WORDS} words at most. Limit the repeats, or keep only the ends"
            )
        self.hits, self._in_corpus = hits, np.array(in_corpus, dtype=bool)
        self._positions = hits.token_positions()
        codes, self._lemmas = hits.values("lemma", self._positions)
        self.of_hit, example = _number_rows(codes, len(self._lemmas))
        self._rows = np.stack([each[example] for each in codes], axis=1)
        self.frequency = np.bincount(self.of_hit)

    def __len__(self) -> int:
        return len(self._rows)

    def forms(self, numbers: Ints) -> list[str]:
        return [" ".join(self._lemmas[code] for code in row if code) for row in self._rows[numbers].tolist()]

    def named(self, forms: Collection[str], *, fold: bool = False) -> Ints:
        """The candidates with those forms. With `fold`, the forms are case-folded ones."""
        spell = str.casefold if fold else str
        openings = {form.partition(" ")[0] for form in forms}
        firsts = [code for code, lemma in enumerate(self._lemmas) if spell(lemma.partition(" ")[0]) in openings]
        near, wanted = np.flatnonzero(np.isin(self._rows[:, 0], firsts)), set(forms)
        return near[np.array([spell(form) in wanted for form in self.forms(near)], dtype=bool)]

    def _verb_forms(self) -> Ints:
        """How many forms each candidate's verb takes. Where no word is tagged as a verb, the first stands in."""
        verb = self.hits.start
        for name, prefixes in [("tag", ("V", "v")), ("upos", ("VERB",))]:
            codes, tags = self.hits.values(name, self._positions)
            is_verb = np.array([tag.startswith(prefixes) for tag in tags])
            for at, code in zip(reversed(self._positions), reversed(codes), strict=True):
                verb = np.where(is_verb[code], at, verb)
        [forms], spellings = self.hits.values("word", [verb], str.lower)
        pairs = np.sort(self.of_hit * len(spellings) + forms)
        return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // len(spellings))

    @cached_property
    def scores(self) -> dict[str, Floats]:
        """By measure. For more than two words, association is between the first and the last."""
        totals, size = np.zeros(len(self._lemmas)), 0
        codes = {lemma: code for code, lemma in enumerate(self._lemmas)}
        for index in (each for each, counts in zip(self.hits.indexes, self._in_corpus, strict=True) if counts):
            column = index.columns["lemma"]
            totals[[codes.get(lemma, 0) for lemma in column.values]] += column.frequencies
            size += index.size
        length = np.count_nonzero(self._rows, axis=1)
        last = self._rows[np.arange(len(self)), length - 1]
        together = np.bincount(self.of_hit[self._in_corpus[self.hits.part]], minlength=len(self)) * (length > 1)
        scores = measures.association(together, totals[self._rows[:, 0]], totals[last], size)
        return {"frequency": self.frequency.astype(float), **scores, "inf_var": self.frequency / self._verb_forms()}

    def available(self) -> list[str]:
        """The measures that are defined for some candidate."""
        return [name for name, values in self.scores.items() if name == "frequency" or not np.isnan(values).all()]

    def ranked(self, measure: str = "frequency", min_frequency: int = 1) -> Ints:
        """Best first. Ties go by frequency, and then by the alphabet."""
        kept = np.flatnonzero(self.frequency >= min_frequency)
        rank = np.argsort(sorted(range(len(self._lemmas)), key=self._lemmas.__getitem__))
        alphabetical = _number_rows(list(rank[self._rows[kept]].T), len(rank))[0]
        return kept[np.lexsort([alphabetical, -self.frequency[kept], -self.scores[measure][kept]])]

    def rows(self, numbers: Ints) -> Iterator[Candidate]:
        for start in range(0, len(numbers), 10_000):
            batch = numbers[start : start + 10_000]
            columns = {**self.scores, "frequency": self.frequency}
            for form, *values in zip(
                self.forms(batch), *(each[batch].tolist() for each in columns.values()), strict=True
            ):
                yield Candidate(
                    form, {name: None if value != value else value for name, value in zip(columns, values, strict=True)}
                )
