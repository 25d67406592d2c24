"""The formats that can be imported, in the order in which they are tried."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from corpus.formats import concordance, conllu, jsonl, layout, lists, sketch_engine, sloie, tables, text, vertical
from corpus.formats.columns import Column
from corpus.formats.files import InputFile
from corpus.formats.lemmas import dictionary_for
from corpus.formats.records import Record, find_fault

EXPECTED = (
    "expected a corpus (CoNLL-U, cupt, vertical or plain text), a concordance (a table, or a Sketch Engine export), "
    "instances (JSON Lines or SloIE) or a list of expressions"
)


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    recognise: Callable[[InputFile], bool]
    read: Callable[[InputFile], Iterator[Record]] | None
    """None for a list of expressions, which has no sentences."""
    is_corpus: bool = False
    from_workbook: bool = False
    columns: Callable[[InputFile], list[Column]] | None = None
    roles: Sequence[str] = ()


FORMATS = {
    each.name: each
    for each in [
        Format("sloie-jsonl", "SloIE, JSON Lines", sloie.recognise_jsonl, sloie.read_jsonl),
        Format("jsonl", "Instances, JSON Lines", jsonl.recognise, jsonl.read),
        Format("cupt", "PARSEME cupt", conllu.recognise_cupt, conllu.read, is_corpus=True),
        Format("conllu", "CoNLL-U", conllu.recognise, conllu.read, is_corpus=True),
        Format("sloie", "SloIE, three columns", sloie.recognise, sloie.read),
        Format("sketch-xml", "Sketch Engine, XML", sketch_engine.recognise_xml, sketch_engine.read_xml),
        Format("sketch-text", "Sketch Engine, text", sketch_engine.recognise_text, sketch_engine.read_text),
        Format(
            "vertical", "Vertical", vertical.recognise, vertical.read, True, False, vertical.columns, vertical.ROLES
        ),
        Format("expressions", "List of expressions", lists.recognise, None, from_workbook=True),
        Format(
            "table",
            "Concordance table",
            concordance.recognise,
            concordance.read,
            False,
            True,
            layout.columns,
            layout.ROLES,
        ),
        Format("text", "Plain text", text.recognise, text.read, is_corpus=True),
        Format("lines", "Plain text, a sentence a line", lambda _: False, text.read_lines, is_corpus=True),
    ]
}


def format_of(file: InputFile) -> Format:
    if not file.start.strip():
        raise file.error(None, "the file is empty")
    if file.start.startswith((b"%PDF", b"\x89PNG", b"\xff\xd8\xff")):
        raise file.error(None, f"this is a PDF or an image; {EXPECTED}")
    possible = [each for each in FORMATS.values() if each.from_workbook or not tables.is_workbook(file)]
    if file.options.format:
        if FORMATS[file.options.format] not in possible:
            raise file.error(None, f"a spreadsheet or an archive cannot be read as {file.options.format}")
        return FORMATS[file.options.format]
    for each in possible:
        if each.recognise(file) or (each.name == "table" and file.options.columns):
            return each
    raise file.error(None, EXPECTED)


def read_records(file: InputFile) -> Iterator[Record]:
    """Every sentence of the file. The first fault raises a UserError with the file, line and cause."""
    read, empty = format_of(file).read, True
    if read is None:
        raise file.error(None, "this is a list of expressions, with no sentences")
    for record in read(file):
        if fault := find_fault(record):
            raise file.error(record.line, fault)
        if not record.lemmas and not dictionary_for(language := record.language or file.options.language):
            cause = f"there is no dictionary for “{language}”" if language else "no language was given"
            file.notes[f"{cause}, so each word form is its own lemma."] = 1
        empty = False
        yield record
    if empty:
        raise file.error(None, "no sentences were found in it")
