"""The start of a file, as an import would read it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from corpus import expressions, lines
from corpus.formats import lists
from corpus.formats.columns import Column
from corpus.formats.files import InputFile
from corpus.formats.lemmas import lemmatise
from corpus.formats.records import Mark, Record
from corpus.formats.registry import Format, format_of, read_records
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

    format: Format | None = None
    workbook: bool = False
    encoding: str = ""
    rows: list[Row] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    expressions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""

    @property
    def has_marks(self) -> bool:
        return any(row.marks for row in self.rows)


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
        preview.workbook = is_workbook(file)
        preview.encoding = "" if preview.workbook else file.encoding
        preview.format = form = format_of(file)
        preview.columns = form.columns(file) if form.columns else []
        preview.expressions = [] if form.read else lists.read(file)[:50]
        for record in islice(read_records(file), SENTENCES) if form.read else ():
            preview.rows.append(_row(record, file.options.language))
        preview.notes = file.warnings()
    except UserError as error:
        preview.problem = str(error)
    return preview
