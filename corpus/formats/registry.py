"""The formats that can be imported, in the order in which they are tried."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from corpus.formats import jsonl, sloie, tables
from corpus.formats.files import InputFile
from corpus.formats.records import Record, find_fault


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    recognise: Callable[[InputFile], bool]
    read: Callable[[InputFile], Iterator[Record]]


FORMATS = {
    each.name: each
    for each in [
        Format("sloie-jsonl", "SloIE, JSON Lines", sloie.recognise_jsonl, sloie.read_jsonl),
        Format("jsonl", "Instances, JSON Lines", jsonl.recognise, jsonl.read),
        Format("sloie", "SloIE, three columns", sloie.recognise, sloie.read),
    ]
}


def format_of(file: InputFile) -> Format:
    if file.options.format:
        return FORMATS[file.options.format]
    if not file.start.strip():
        raise file.error(None, "the file is empty")
    for each in FORMATS.values():
        if not tables.is_workbook(file) and each.recognise(file):
            return each
    raise file.error(None, f"expected one of: {'; '.join(each.title for each in FORMATS.values())}")


def read_records(file: InputFile) -> Iterator[Record]:
    """Every sentence of the file. The first fault raises a UserError with the file, line and cause."""
    empty = True
    for record in format_of(file).read(file):
        if fault := find_fault(record):
            raise file.error(record.line, fault)
        empty = False
        yield record
    if empty:
        raise file.error(None, "no sentences were found in it")
