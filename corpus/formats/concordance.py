"""Concordances as tables: CSV, TSV or a spreadsheet, from a concordancer or made by hand."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from corpus.formats import hits, tables
from corpus.formats.files import InputFile
from corpus.formats.jsonl import read_split
from corpus.formats.layout import EXPECTED, ROLE_OF, SAMPLE, layout_of
from corpus.formats.records import Mark, Record
from corpus.formats.spacing import readable_spacing
from projects.errors import UserError
from projects.languages import language_code

HEADER = ["id", "expression", "left", "hit", "right", "label", "decision", "split", "language"]


def recognise(file: InputFile) -> bool:
    """Any table, so that one which is no concordance is refused instead of being read as running text."""
    if tables.is_workbook(file) or re.search(r"\.[ct]sv(\.gz)?$", file.name, re.IGNORECASE):
        return True
    lines = [line for line in file.head if line.strip()]
    roles = [
        {ROLE_OF.get(tables.heading(cell.strip('" '))) for cell in re.split(r"[,;|\t]", line)} for line in lines[:50]
    ]
    headed = any(len(found - {None}) > 1 and found & {"left", "hit", "sentence"} for found in roles)
    tabbed = 2 * sum("\t" in line.strip() for line in lines) > len(lines)
    unspaced = sum(bool(re.search(r"\D[;|]\S|\",\"|\D,[^\s\"”’]", line)) for line in lines) > 0.9 * len(lines) > 1
    return headed or tabbed or unspaced or hits.marking_of(lines) in hits.MARKINGS[:5]


class _Reader:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.layout = layout_of(file)
        self.roles = [column.role for column in self.layout.columns]
        headings = [tables.heading(name) for name in self.layout.header]
        self.doubles_apostrophes = headings[:1] == ["reference"]  # as Sketch Engine's exports do
        self.is_ours = "decision" in headings or headings[:6] == [
            "left",
            "hit",
            "right",
            "expression",
            "language",
            "file",
        ]
        self.marking: re.Pattern[str] | None = None

    def rows(self) -> Iterator[tables.Row]:
        width, header = len(self.roles), self.layout.header
        for number, cells in tables.read_rows(self.file):
            if number < self.layout.first_line or (header and [cell.strip() for cell in cells] == header):
                continue
            if any(map(str.strip, cells[width:])):
                raise self.file.error(number, f"the row has {len(cells)} cells, and the others have {width}")
            if self.doubles_apostrophes:
                cells = [cell.replace("''", "'") for cell in cells]
            yield number, [*(map(tables.restore, cells) if self.is_ours else cells), *[""] * (width - len(cells))]

    def read(self) -> Iterator[Record]:
        rows = self.rows()
        sample = list(islice(rows, SAMPLE))
        if "hit" not in self.roles and "sentence" in self.roles:
            self.marking = hits.marking_of([cells[self.roles.index("sentence")] for _, cells in sample])
            if self.marking is None:
                raise self.file.error(
                    None, "the sentences mark no hit. Mark it like [[this]], or import them as plain text"
                )
        elif "hit" not in self.roles:
            names = ", ".join(column.name for column in self.layout.columns)
            advice = "If it is one, say which column holds the hit with the columns option, such as “NAME=hit”"
            raise self.file.error(None, f"{EXPECTED}. Its columns are: {names}. {advice}")
        previous: object = None
        for number, cells in chain(sample, rows):
            try:
                record = self._record(number, cells, previous)
            except (ValueError, UserError) as error:
                raise self.file.error(number, error) from error
            previous = record.marks[0].meta
            yield record

    def _record(self, number: int, cells: Sequence[str], previous: object) -> Record:
        named = [(column, cell.strip()) for column, cell in zip(self.layout.columns, cells, strict=False)]
        value = {column.role: cell for column, cell in named}
        expression = value.get("expression", "")
        if self.marking:
            tokens, span = hits.from_marked(value["sentence"], self.marking, expression)
        else:
            tokens, span = hits.from_parts(value.get("left", ""), value["hit"], value.get("right", ""))
        if not span:
            raise ValueError("the row has no hit")
        judgments = {column.name: self.file.label(cell) for column, cell in named if column.role == "annotator"}
        meta = {column.name: cell for column, cell in named if column.role == "meta" and cell}
        mark = Mark(
            span=span,
            expression=expression,
            label=self.file.label(value.get("label", "")),
            judgments={name: label for name, label in judgments.items() if label},
            key=value.get("id", ""),
            split=read_split(value.get("split", "")),
            meta=meta,
        )
        language = language_code(value.get("language", ""))
        return Record(
            number, tokens.words, [mark], language, glued=tokens.glued, document=None if meta == previous else meta
        )


def read(file: InputFile) -> Iterator[Record]:
    return _Reader(file).read()


def parts_of(tokens: Sequence[str], glued: Sequence[int], span: Sequence[int]) -> list[str]:
    """The left context, the hit and the right context, as `hits.from_parts` reads them."""
    unspaced, first, end = set(readable_spacing(tokens, glued)), span[0], span[-1] + 1
    gapped = len(span) < end - first
    spaced = [
        (f"[[{token}]]" if gapped and index in span else token) + ("" if index in unspaced else " ")
        for index, token in enumerate(tokens)
    ]
    return ["".join(part).strip() for part in (spaced[:first], spaced[first:end], spaced[end:])]


def rows_of(records: Iterable[Record]) -> Iterator[list[str]]:
    yield HEADER
    for record in records:
        for mark in record.marks:
            decided = [mark.label, str(mark.meta.get("decision", "")), mark.split, record.language]
            yield [mark.key, mark.expression, *parts_of(record.tokens, record.glued, mark.span), *decided]


def write_csv(records: Iterable[Record], stream: IO[bytes]) -> None:
    tables.write_csv(rows_of(records), stream)


def write_xlsx(records: Iterable[Record], stream: IO[bytes]) -> None:
    tables.write_xlsx(rows_of(records), stream)
