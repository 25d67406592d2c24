"""Reads a table of judgments: `item,annotator,label`, or a row an item and a column an annotator."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotation.agreement.ratings import Ratings, is_number
from corpus.formats.files import InputFile
from corpus.formats.tables import Row, heading, read_rows

MAX_LABELS = 200
ITEM = ("item", "item id", "id", "unit", "instance", "question", "task", "line", "no.", "nr", "#")
ANNOTATOR = ("annotator", "annotator id", "coder", "rater", "worker", "judge")
LABEL = ("label", "answer", "rating", "tag", "judgment", "judgement", "value")
NOT_ANNOTATORS = {
    *ITEM,
    "expression",
    "sentence",
    "text",
    "left",
    "hit",
    "kwic",
    "right",
    "comment",
    "comments",
    "notes",
}
OFTEN_MISSING = {"na", "n/a", "nan", "null", "none", ".", "-", "*"}
EXPECTED = "expected a header with item, annotator and label, or with a column for each annotator"


@dataclass(frozen=True)
class Cell:
    line: int
    item: str
    annotator: str
    label: str
    expression: str


def _column(header: Sequence[str], names: Sequence[str]) -> int | None:
    headings = [heading(cell) for cell in header]
    return next((headings.index(name) for name in names if name in headings), None)


def _table(file: InputFile) -> tuple[list[str], list[Row]]:
    """The header and the rows under it. A title above the header fills fewer cells than the rows do."""
    rows = [(line, [cell.strip() for cell in cells]) for line, cells in read_rows(file)]
    filled = [sum(map(bool, cells)) for _, cells in rows[:200]]
    named = (i for i, (_, cells) in enumerate(rows[:200]) if filled[i] > 2 and _column(cells, ITEM) is not None)
    start = next(named, None)
    if start is None:
        start = next((index for index, count in enumerate(filled) if count >= max(2, max(filled) - 1)), None)
    if start is None or start + 1 == len(rows):
        raise file.error(None, f"{EXPECTED}, and rows under it")
    header = rows[start][1]
    for line, cells in rows[start + 1 :]:
        if any(cells[len(header) :]):
            raise file.error(line, f"the row has more cells than the header, which has {len(header)}")
        cells += [""] * (len(header) - len(cells))
    return header, [row for row in rows[start + 1 :] if row[1] != header]


def _long(file: InputFile, header: list[str], rows: list[Row], label_names: Sequence[str]) -> Iterator[Cell]:
    item, annotator, label = (_column(header, names) for names in (ITEM, ANNOTATOR, label_names))
    if item is None or annotator is None or label is None:
        raise file.error(
            None, f"there is an annotator column, but no “{'item' if item is None else label_names[0]}” column"
        )
    expression, campaign = _column(header, ["expression"]), _column(header, ["campaign"])
    if campaign is not None and len({cells[campaign] for _, cells in rows}) > 1:
        file.notes["the judgments of several campaigns are pooled. Export one campaign to see it alone."] = 1
    for line, cells in rows:
        if not cells[item] or not cells[annotator]:
            raise file.error(line, "the row has no item or no annotator")
        yield Cell(line, cells[item], cells[annotator], cells[label], "" if expression is None else cells[expression])


def _wide(file: InputFile, header: list[str], rows: list[Row], names: Sequence[str]) -> Iterator[Cell]:
    values = [[_spelling(cells[index]) for _, cells in rows if cells[index]] for index in range(len(header))]
    columns = [i for i, name in enumerate(header) if values[i] and name and heading(name) not in NOT_ANNOTATORS]
    if names:
        if absent := [name for name in names if _column(header, [heading(name)]) is None]:
            raise file.error(None, f"there is no column “{absent[0]}”")
        columns = [index for index, name in enumerate(header) if heading(name) in map(heading, names)]
    elif columns[:1] == [0] and len(set(values[0])) == len(rows) > len({v for i in columns[1:] for v in values[i]}):
        columns.remove(0)  # it numbers the items
    if len(columns) < 2 or len({heading(header[index]) for index in columns}) < len(columns):
        raise file.error(None, f"{EXPECTED}, each under its own name")
    labels, titles = {value for i in columns for value in values[i]}, [_spelling(header[i]) for i in columns]
    if not names and labels & set(titles) and all(title in labels or is_number(title) for title in titles):
        raise file.error(None, f"the first row looks like labels; {EXPECTED}")
    for index in [] if names else columns:
        own, others = set(values[index]), {value for other in columns if other != index for value in values[other]}
        if len(own) > 1 and 2 * len(own & others) < len(own) and not all(map(is_number, own | others)):
            raise file.error(
                None, f"is “{header[index]}” an annotator? Its values are unlike the others'. Name the annotators"
            )
    expression = _column(header, ["expression"])
    for line, cells in rows:
        for index in columns:
            yield Cell(line, str(line), header[index], cells[index], "" if expression is None else cells[expression])


def _spelling(label: str) -> str:
    """One spelling for `Literal` and `literal`, and for `2`, `2.0` and `2,0`."""
    number = label.replace(",", ".").replace("−", "-")
    if is_number(number) and "_" not in number and not (number[:1] == "0" and number[1:2].isdigit()):
        return f"{float(number):.15g}"
    return " ".join(label.casefold().split())


def read_ratings(
    file: InputFile,
    level: str = "nominal",
    *,
    order: Sequence[str] = (),
    missing: Collection[str] = (),
    annotators: Sequence[str] = (),
    column: str = "",
) -> Ratings:
    """`order` lists every label, lowest first. `missing` are the spellings, besides an empty cell, of "no answer"."""
    header, rows = _table(file)
    is_long = _column(header, ANNOTATOR) is not None
    cells = (
        _long(file, header, rows, [heading(column)] if column else LABEL)
        if is_long
        else _wide(file, header, rows, annotators)
    )
    scale, absent = [_spelling(label) for label in order], {"", *map(_spelling, missing)}
    given: dict[tuple[str, str], Cell] = {}
    spellings: dict[str, str] = {}
    for cell in cells:
        label = _spelling(cell.label)
        if label in absent or (annotators and heading(cell.annotator) not in map(heading, annotators)):
            continue
        if (scale and label not in scale) or (
            not is_number(label) and level != "nominal" and (not scale or level == "interval")
        ):
            advice = "Give the labels' order with --order, or mark it as no answer with --missing"
            raise file.error(cell.line, f"“{cell.label[:60]}” is not on the scale. {advice}")
        if label in OFTEN_MISSING and not scale:
            file.notes[f"“{cell.label}” was counted as a label {{n}} times. If it means no answer, use --missing."] += 1
        name = spellings.setdefault(cell.annotator.casefold(), cell.annotator)
        earlier = given.setdefault((cell.item, name), replace(cell, label=label))
        if earlier.label != label:
            raise file.error(cell.line, f"{name} gave item {cell.item} another label on line {earlier.line}")
        if earlier.line != cell.line:
            file.notes["{n} repeated rows were counted once."] += 1
    alike: dict[str, str] = {}
    for name in spellings.values():
        letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
        if (other := alike.setdefault(letters, name)) != name:
            file.notes[f"“{other}” and “{name}” were counted as two annotators."] = 1
    if len({cell.label for cell in given.values()}) > MAX_LABELS:
        raise file.error(
            None, f"there are more than {MAX_LABELS} different labels. Round the values, or check the columns"
        )
    ratings = Ratings.from_triples(((item, name, cell.label) for (item, name), cell in given.items()), level, scale)
    if not given or not all(cell.expression for cell in given.values()):
        return ratings
    numbers = {form: n for n, form in enumerate(sorted({cell.expression for cell in given.values()}))}
    return replace(ratings, cluster=np.array([numbers[cell.expression] for cell in given.values()], dtype=np.intp))
