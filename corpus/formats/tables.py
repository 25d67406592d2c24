"""Rows of text from a CSV, TSV or spreadsheet file. Cells stay as typed: `NA` and `007` are text."""

import csv
import datetime
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook

from corpus.formats.files import MAX_LINE, InputFile
from projects.errors import UserError

Row = tuple[int, list[str]]
MAX_WORKBOOK_UNPACKED = 300 * 2**20
MAX_SHEET_ROWS = 2**20
SEPARATORS = "\t;,|"
FORMULA = re.compile(r"'*\s*[=+\-@]")
NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")

csv.field_size_limit(MAX_LINE)


def is_workbook(file: InputFile) -> bool:
    return file.start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def heading(cell: str) -> str:
    """A column's name, without the differences that do not matter."""
    return " ".join(cell.casefold().replace("_", " ").replace("-", " ").split())


def read_rows(file: InputFile) -> Iterator[Row]:
    """The rows that hold something, each with its line number."""
    for number, cells in _workbook_rows(file) if is_workbook(file) else _text_rows(file):
        if any(map(str.strip, cells)):
            yield number, cells


def separator_of(file: InputFile) -> str:
    """The separator that gives most lines the same number of columns."""
    if file.head and (declared := re.fullmatch(r"sep=(.)", file.head[0], re.IGNORECASE)):
        return declared[1]

    def regularity(separator: str) -> float:
        if separator == "\t":
            widths = Counter(line.count("\t") + 1 for line in file.head if line.strip())
        else:
            widths = Counter(len(cells) for cells in csv.reader(file.head, delimiter=separator) if cells)
        wide = [count for width, count in widths.items() if width > 1]
        # Running text holds commas but no tabs, so tabs count even where rows differ in length.
        return (sum(wide) if separator == "\t" else max(wide, default=0)) / max(widths.total(), 1)

    best = max(SEPARATORS, key=regularity)
    # Where each one is followed by a space, they are the punctuation of a single column.
    as_punctuation = not any(re.search(rf"{re.escape(best)}(?! )", line) for line in file.head)
    sentences = any(line.rstrip().endswith((".", "?", "!")) for line in file.head)
    return "\t" if not regularity(best) or (as_punctuation and sentences and regularity(best) < 1) else best


def _parse(file: InputFile, separator: str) -> Iterator[Row]:
    reader = csv.reader((line + "\n" for _, line in file.lines()), delimiter=separator, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise _BrokenQuotes(number) from error


class _BrokenQuotes(Exception):
    pass


def _quotes_cells(file: InputFile) -> bool:
    """Spreadsheets quote tab-separated cells. Concordancers do not, and their cells may open with a quotation mark."""
    try:
        return not any("\t" in cell for _, cells in _parse(file, "\t") for cell in cells)
    except _BrokenQuotes:
        return False


def _text_rows(file: InputFile) -> Iterator[Row]:
    separator = separator_of(file)
    if separator == "\t" and not _quotes_cells(file):
        yield from ((number, line.split("\t")) for number, line in file.lines())
        return
    try:
        yield from _parse(file, separator)
    except _BrokenQuotes as error:
        raise file.error(error.args[0], "a quoted cell is not closed properly. Double the quotes inside it") from error


def _workbook_rows(file: InputFile) -> Iterator[Row]:
    try:
        if zipfile.is_zipfile(file.path):
            with zipfile.ZipFile(file.path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_UNPACKED:
                    raise file.error(None, f"it unpacks to more than {MAX_WORKBOOK_UNPACKED >> 20} MB. Save it as CSV")
        with file.path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
        names = workbook.sheet_names
        if file.options.sheet and file.options.sheet not in names:
            raise file.error(None, f"there is no sheet “{file.options.sheet}”. It has: {', '.join(names)}")
        sheets = [workbook.get_sheet_by_name(name) for name in ([file.options.sheet] if file.options.sheet else names)]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise file.error(None, "this is not a spreadsheet. If it is an archive, unpack it first") from error
    sheet = max(sheets, key=lambda sheet: sheet.height)
    if sum(1 for other in sheets if other.height) > 1:
        file.notes[f"only the longest sheet, “{sheet.name}”, was read. The sheet option chooses another."] = 1
    for number, cells in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        file.position = file.size * number // (sheet.total_height + 1)
        yield number, [_cell_text(cell) for cell in cells]


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return unicodedata.normalize("NFC", str(cell)).replace("\0", "")


def defuse(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) and not NUMBER.fullmatch(cell) else cell


def restore(cell: str) -> str:
    """Undo `defuse`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


class _Line:
    def write(self, text: str) -> str:
        return text


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """CSV with a byte order mark, without which Excel misreads UTF-8."""
    writer = csv.writer(_Line())
    yield "\ufeff".encode()
    for row in rows:
        yield writer.writerow(map(defuse, row)).encode()


def write_csv(rows: Iterable[Sequence[object]], stream: IO[bytes]) -> None:
    stream.writelines(csv_lines(rows))


def write_xlsx(rows: Iterable[Sequence[str]], stream: IO[bytes]) -> None:
    """Every cell is typed as text, so none is run as a formula."""
    import openpyxl  # slow to load, and most commands never need it
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Instances")
    sheet.freeze_panes = "A2"
    for number, row in enumerate(rows, 1):
        if number > MAX_SHEET_ROWS:
            raise UserError(f"A spreadsheet holds {MAX_SHEET_ROWS:,} rows at most. Choose another format.")
        cells = [WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text)) for text in row]
        for cell in cells:
            cell.data_type = "s"
        sheet.append(cells)
    workbook.save(stream)
