"""A source's tokens as arrays of vocabulary ids, in files that are mapped into memory rather than read."""

import json
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import count, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
COLUMNS = ("word", "lemma", "tag", "upos")
CHUNK = 500_000
"""Tokens that a search looks at in one step."""


class Row(NamedTuple):
    """A sentence. Its columns join the tokens' values with tabs."""

    id: int
    document: int | None
    language: str
    word: str
    lemma: str
    tag: str
    upos: str


def write_index(folder: Path, rows: Iterable[Row], documents: Iterable[tuple[int, Mapping[str, Any]]]) -> None:
    numbers: dict[int | None, int] = {None: 0}
    with (folder / "documents.jsonl").open("w", encoding="utf-8") as out:
        out.write("{}\n")
        for pk, meta in documents:
            numbers[pk] = len(numbers)
            out.write(json.dumps({key: "" if value is None else str(value) for key, value in meta.items()}) + "\n")
    vocabularies: dict[str, dict[str, int]] = {name: defaultdict(count().__next__) for name in (*COLUMNS, "language")}
    rows = iter(rows)
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("wb")) for name in (*COLUMNS, "sentences")}
        while batch := list(islice(rows, 2_000)):
            lengths = [row.word.count("\t") + 1 for row in batch]
            for name in COLUMNS:
                texts = [getattr(row, name) for row in batch]
                if not any(texts):
                    (array("i", [vocabularies[name][""]]) * sum(lengths)).tofile(files[name])
                    continue
                joined = "\t".join(text or "\t" * (n - 1) for text, n in zip(texts, lengths, strict=True))
                array("i", map(vocabularies[name].__getitem__, joined.split("\t"))).tofile(files[name])
            about = [
                (r.id, n, numbers[r.document], vocabularies["language"][r.language])
                for r, n in zip(batch, lengths, strict=True)
            ]
            np.array(about, dtype=np.int64).tofile(files["sentences"])
    for name, vocabulary in vocabularies.items():
        (folder / f"{name}.values").write_bytes("\t".join(vocabulary).encode())


class Column:
    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def ids(self) -> Ints:
        """Each token's value, as an index into `values`."""
        return np.asarray(np.memmap(self._path, dtype=np.intc, mode="r"))

    @cached_property
    def values(self) -> list[str]:
        return self._path.with_suffix(".values").read_bytes().decode().split("\t")

    @cached_property
    def lowered(self) -> list[str]:
        return [value.lower() for value in self.values]

    @cached_property
    def _hashes(self) -> dict[bool, Ints]:
        return {}

    def find(self, wanted: Iterable[str], *, lowered: bool = False) -> list[int]:
        """The ids with one of those values. An array of hashes is as quick here as a dictionary, and far smaller."""
        values, texts = self.lowered if lowered else self.values, set(wanted)
        if lowered not in self._hashes:
            self._hashes[lowered] = np.fromiter(map(hash, values), np.int64, len(values))
        found = np.flatnonzero(np.isin(self._hashes[lowered], [hash(text) for text in texts]))
        return [number for number in found.tolist() if values[number] in texts]

    @cached_property
    def frequencies(self) -> Ints:
        totals = np.zeros(len(self.values), dtype=np.int64)
        for start in range(0, len(self.ids), 8 * CHUNK):
            totals += np.bincount(self.ids[start : start + 8 * CHUNK], minlength=len(totals))
        return totals


class Index:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.columns = {name: Column(folder / name) for name in COLUMNS}
        self.languages = Column(folder / "language").values
        sentences = np.fromfile(folder / "sentences", dtype=np.int64).reshape(-1, 4)
        self.sentence_ids, self.document, self.language = (sentences[:, n].copy() for n in (0, 2, 3))
        self.offsets: Ints = np.concatenate([[0], sentences[:, 1].cumsum()])
        """Where each sentence starts, and where the last one ends."""

    @property
    def size(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def metadata(self) -> dict[str, tuple[list[str], Ints]]:
        """For each key, its distinct values and which one each document has. The first value is empty."""
        values: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(count(1).__next__, {"": 0}))
        places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        size = 0
        with (self.folder / "documents.jsonl").open(encoding="utf-8") as lines:
            for size, line in enumerate(lines, 1):
                for key, value in json.loads(line).items():
                    places[key].append((size - 1, values[key][value]))
        metadata: dict[str, tuple[list[str], Ints]] = {}
        for key, pairs in places.items():
            column, (documents, codes) = np.zeros(size, dtype=np.intc), np.array(pairs).T
            column[documents] = codes
            metadata[key] = (list(values[key]), column)
        return metadata

    def sentence_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def chunks(self) -> Iterator[tuple[int, int]]:
        """Ranges of whole sentences, by their numbers."""
        cuts = np.unique([*self.sentence_of(np.arange(0, self.size, CHUNK)), len(self.sentence_ids)]).tolist()
        return pairwise(cuts)

    def words(self, name: str, positions: Sequence[int] | Ints) -> list[str]:
        column = self.columns[name]
        return [column.values[number] for number in column.ids[positions].tolist()]
