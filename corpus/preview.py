"""The start of a file, as an import would read it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from corpus import expressions, lines
from corpus.formats.files import InputFile
from corpus.formats.lemmas import lemmatise
from corpus.formats.records import Mark, Record
from corpus.formats.registry import format_of, read_records
from corpus.formats.spacing import join_tokens
from corpus.formats.tables import is_workbook
from projects.errors import UserError

SENTENCES = 12


@dataclass(frozen=True)
class Row:
    record: Record
    text: str
    lemmas: str
    marks: list[tuple[Mark, str, lines.Line]]


@dataclass
class Preview:
    """As much as could be read before a problem, if there was one."""

    format: str = ""
    encoding: str = ""
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""


def _row(record: Record, language: str) -> Row:
    unnamed = not record.marks or not all(mark.expression for mark in record.marks)
    lemmas = record.lemmas or (lemmatise(record.tokens, record.language or language) if unnamed else ())
    marks = [
        (
            mark,
            mark.expression or expressions.form_of(lemmas[index] for index in mark.span),
            lines.lay_out(record.tokens, record.glued, mark.span),
        )
        for mark in record.marks
    ]
    return Row(record, join_tokens(record.tokens, record.glued), " ".join(lemmas), marks)


def of(open_file: Callable[[], InputFile]) -> Preview:
    preview = Preview()
    try:
        file = open_file()
        preview.encoding = "" if is_workbook(file) else file.encoding
        preview.format = format_of(file).title
        for record in islice(read_records(file), SENTENCES):
            preview.rows.append(_row(record, file.options.language))
        preview.notes = file.warnings()
    except UserError as error:
        preview.problem = str(error)
    return preview
