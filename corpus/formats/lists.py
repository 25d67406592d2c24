"""Lists of expressions: one a line, or a column of a sheet."""

import re
from collections.abc import Iterator
from itertools import islice

from corpus.formats import tables
from corpus.formats.files import InputFile
from corpus.formats.layout import ROLE_OF
from corpus.formats.records import MAX_EXPRESSION_LENGTH

MAX_EXPRESSIONS = 200_000


def _roles(cells: list[str]) -> list[str | None]:
    return [ROLE_OF.get(tables.heading(cell)) or ROLE_OF.get(tables.heading(cell).removesuffix("s")) for cell in cells]


def _header(file: InputFile) -> tuple[int, list[str | None]] | None:
    rows = islice(tables.read_rows(file), 10) if tables.is_workbook(file) else _head_rows(file)
    return next(((number, _roles(cells)) for number, cells in rows if "expression" in _roles(cells)), None)


def _head_rows(file: InputFile) -> Iterator[tables.Row]:
    separator = tables.separator_of(file)
    return ((n, [cell.strip('" ') for cell in line.split(separator)]) for n, line in enumerate(file.head[:10], 1))


def _entries(file: InputFile) -> Iterator[tuple[int, str]]:
    header = _header(file)
    if header is None and not tables.is_workbook(file):
        yield from ((number, re.sub(r'^"(.*)"$', r"\1", line.strip())) for number, line in file.lines())
    elif header is None:
        yield from ((number, "\t".join(filter(None, cells))) for number, cells in tables.read_rows(file))
    elif len(header[1]) == 1 and not tables.is_workbook(file):
        yield from (
            (number, re.sub(r'^"(.*)"$', r"\1", line.strip())) for number, line in file.lines() if number > header[0]
        )
    else:
        index = header[1].index("expression")
        yield from ((n, cells[index]) for n, cells in tables.read_rows(file) if n > header[0] and index < len(cells))


def recognise(file: InputFile) -> bool:
    if header := _header(file):
        return not {"left", "hit", "right", "sentence"} & set(header[1])
    forms = [form for _, form in islice(_entries(file), 200) if form and not form.startswith("#")]
    short = [form for form in forms if len(form.split()) <= 8 and not re.search(r"[\t;|<=]|,\S|\[\[|[.!?。]$", form)]
    words = sum(len(form.split()) for form in forms)
    return bool(forms) and len(short) >= 0.9 * len(forms) and len(forms) < words <= 5 * len(forms)


def read(file: InputFile) -> list[str]:
    """Each once. Lines that start with # are comments."""
    forms: dict[str, str] = {}
    for number, entry in _entries(file):
        if "\t" in entry.strip():
            raise file.error(number, "the list has several columns. Head the one to use “expression”")
        if len(form := " ".join(entry.split())) > MAX_EXPRESSION_LENGTH:
            raise file.error(number, f"expected one expression a line, of at most {MAX_EXPRESSION_LENGTH} characters")
        if form and not form.startswith("#"):
            forms.setdefault(form.casefold(), form)
        if len(forms) > MAX_EXPRESSIONS:
            raise file.error(None, f"a list can have {MAX_EXPRESSIONS:,} expressions at most")
    if not forms:
        raise file.error(None, "no expressions were found in it")
    return list(forms.values())
