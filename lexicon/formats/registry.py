"""The formats that a lexicon is written in, and reading whichever one a file has."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import IO, Any

from corpus.formats import jsonl, tables
from corpus.formats.files import InputFile
from lexicon.article import MAX_TEXT, Record
from lexicon.formats import dmlex, sheets
from lexicon.formats.common import Edition

MAX_JSON = 200 * 2**20
MAX_ENTRIES = 200_000


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    writer: str

    def write(self, edition: Edition, stream: IO[bytes]) -> None:
        resolve_name(f"lexicon.formats.{self.writer}")(edition, stream)


FORMATS = {
    "dmlex": Format("DMLex, JSON", ".dmlex.json", "dmlex:write"),
    "tei": Format("TEI Lex-0", ".tei.xml", "tei:write"),
    "ontolex": Format("OntoLex, Turtle", ".ttl", "ontolex:write"),
    "csv": Format("CSV, a sense a row", ".csv", "sheets:write_csv"),
    "anki": Format("Cards for Anki", ".anki.txt", "anki:write"),
}


def _json(file: InputFile) -> Any:
    """Read whole, since a program writes it all on one line."""
    with file.binary() as (stream, _raw):
        if len(content := stream.read(MAX_JSON + 1)) > MAX_JSON:
            raise file.error(None, f"a JSON lexicon can have {MAX_JSON >> 20} MB at most. Split it")
    try:
        return jsonl.checked(json.loads(content.decode(file.encoding).removeprefix("\ufeff")), 0, escaped=True)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return [row for _number, row in jsonl.read_objects(file)]
        raise file.error(
            error.lineno, f"this is not JSON ({error.msg.removesuffix(' at')} at character {error.colno})"
        ) from error
    except RecursionError as error:
        raise file.error(None, f"values are nested more than {jsonl.MAX_DEPTH} deep") from error
    except ValueError as error:
        raise file.error(None, error) from error


def _json_rows(file: InputFile, document: Any) -> Iterator[sheets.Row]:
    """From a list of objects, alone or as an object's only list, or from an object of headwords and definitions."""
    if isinstance(document, dict):
        lists = [each for each in document.values() if isinstance(each, list)]
        if "headword" in map(sheets.column_of, document):
            document = [document]
        else:
            document = (
                lists[0]
                if len(lists) == 1
                else [{"headword": key, "definition": each} for key, each in document.items()]
            )
    for number, row in enumerate(document, 1):
        if not isinstance(row, dict):
            raise file.error(None, f"entry {number} is not an object with “headword” and “definition”")
        cells = {key: each if isinstance(each, list) else [each] for key, each in row.items()}
        if nested := [
            key for key, own in cells.items() if sheets.column_of(key) and any(isinstance(e, dict | list) for e in own)
        ]:
            raise file.error(None, f"entry {number}: “{nested[0]}” must be text, or a list of texts")
        yield number, {key: "\n".join(str(each) for each in own if each is not None) for key, own in cells.items()}


def read(file: InputFile) -> list[Record]:
    language = file.options.language
    if tables.is_workbook(file) or not re.match(r"\ufeff?\s*[\[{]", file.start.decode(file.encoding, "ignore")):
        records = sheets.read(file, sheets.rows_of_table(file), language)
    elif dmlex.recognise(document := _json(file)):
        records = dmlex.read(file, document, language)
    else:
        records = sheets.read(file, _json_rows(file, document), language, unit="entry")
    if not 0 < len(records) <= MAX_ENTRIES:
        raise file.error(None, f"it has {len(records):,} entries, and an import takes from 1 to {MAX_ENTRIES:,}")
    if any(len(gloss.text) > MAX_TEXT for each in records for gloss in each.glosses):
        raise file.error(None, f"an explanation is longer than {MAX_TEXT:,} characters")
    return records
