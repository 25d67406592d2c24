"""Works out what the columns of a concordance table hold, from its header or else from its values."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import mean

from corpus.formats import hits
from corpus.formats.columns import Column, corrected, named_in
from corpus.formats.files import InputFile
from corpus.formats.tables import Row, heading, read_rows

SAMPLE = 200
HEADINGS = {
    "left": "left|left context|context before|before|lc|left cotext",
    "hit": "hit|kwic|node|keyword|key word|query item|match|target|search term|pivot",
    "right": "right|right context|context after|after|rc|right cotext",
    "sentence": "sentence|text|concordance|concordance line|context|example",
    "expression": "expression|idiom|mwe|headword|phrase",
    "label": "label|class|reading|idiomatic|is idiom|is idiomatic|idiomaticity|usage|gold",
    "id": "id|number of hit",
    "split": "split",
    "language": "language|lang",
    "skip": "tagged context before|tagged query item|tagged context after",
}
ROLES = (*HEADINGS, "annotator", "meta")
ROLE_OF = {name: role for role, names in HEADINGS.items() for name in names.split("|")}
_ANNOTATOR = re.compile(r"(annotator|coder|rater|judge)\b.*|(annotator|coder|rater|judge|ann|a) ?\d+")
EXPECTED = "expected a concordance: left context, hit and right context columns, or sentences with a marked hit"


@dataclass(frozen=True)
class Layout:
    columns: list[Column]
    header: list[str]
    first_line: int
    """Of the data. Whatever stands above is a title, a preamble or the header."""


def _header_index(file: InputFile, rows: Sequence[Row]) -> int | None:
    named = set(named_in(file))
    for index, (_, cells) in enumerate(rows[:50]):
        names = {heading(cell) for cell in cells}
        roles = {ROLE_OF.get(name) for name in names}
        alone = len(names - {""}) == 1 and any(sum(map(bool, later)) > 1 for _, later in rows[index + 1 :][:3])
        if len(roles & {"left", "hit", "right"}) > 1 or (("sentence" in roles or names & named) and not alone):
            return index
    return None


def _are_labels(file: InputFile, values: Sequence[str]) -> bool:
    try:
        return bool({file.label(value) for value in values} - {""})
    except ValueError:
        return False


def _by_heading(file: InputFile, header: Sequence[str], values: Sequence[Sequence[str]]) -> list[str]:
    roles: list[str] = []
    for name, own in zip(map(heading, header), values, strict=True):
        role = ROLE_OF.get(name, "meta" if name else "skip")
        spelled_out = any(value.strip().casefold() in ("idiomatic", "literal") for value in own)
        if role == "meta" and _are_labels(file, own) and (spelled_out or _ANNOTATOR.fullmatch(name)):
            role = "annotator"
        roles.append("meta" if role in roles and role not in ("skip", "annotator") else role)
    if "hit" not in roles and {"left", "right"} <= set(roles) and roles.index("right") == roles.index("left") + 2:
        roles[roles.index("left") + 1] = "hit"
    return roles


def _by_content(file: InputFile, values: Sequence[Sequence[str]]) -> list[str]:
    lengths = [mean(len(value.split()) for value in own) for own in values]
    roles = ["meta"] * len(values)
    marked = [index for index, own in enumerate(values) if lengths[index] > 2 and hits.marking_of(own)]
    between = [n for n in range(1, len(values) - 1) if 0.5 < lengths[n] < min(lengths[n - 1], lengths[n + 1], 6)]
    if marked:
        roles[last := marked[0]] = "sentence"
    elif between:
        roles[between[0] - 1 : (last := between[0] + 1) + 1] = ["left", "hit", "right"]
    else:
        return roles
    labels = [index for index in range(last + 1, len(values)) if _are_labels(file, values[index])]
    for index in labels:
        roles[index] = "label" if len(labels) == 1 else "annotator"
    if roles[last + 1 : last + 2] == ["meta"] and 1.5 < lengths[last + 1] < 7:
        roles[last + 1] = "expression"
    return roles


def _by_column(rows: Sequence[Row], width: int) -> list[list[str]]:
    return [[cells[index] if index < len(cells) else "" for _, cells in rows] for index in range(width)]


def _looks_like_header(first: Sequence[str], rest: Sequence[Row]) -> bool:
    """Headings that are not known: a word or two in every cell, above running text."""
    wordy = len(rest) > 0 and max(mean(len(v.split()) for v in own) for own in _by_column(rest, len(first))) > 3.5
    return wordy and all(0 < len(cell.split()) <= 2 and not cell.strip().isdecimal() for cell in first)


def layout_of(file: InputFile) -> Layout:
    rows = list(islice(read_rows(file), SAMPLE))
    if not rows:
        raise file.error(None, "the table is empty")
    index = _header_index(file, rows)
    known = index is not None
    if index is None:
        filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
        usual = Counter(filled).most_common(1)[0][0]
        start = next(n for n, count in enumerate(filled) if count == usual or count > max(1, usual - 2))
        index = start if _looks_like_header(rows[start][1], rows[start + 1 :]) else None
    header, data = (
        ([], rows[start:]) if index is None else ([cell.strip() for cell in rows[index][1]], rows[index + 1 :])
    )
    data = [row for row in data if [cell.strip() for cell in row[1]] != header]
    if not data:
        raise file.error(None, "there are no rows under the header")
    values = _by_column(data, len(header) or max(len(cells) for _, cells in data))
    roles = _by_heading(file, header, values) if known else _by_content(file, values)
    names = [(header[n] if header else "") or str(n + 1) for n in range(len(values))]
    proposed = [
        Column(name, next(filter(None, own), ""), role) for name, own, role in zip(names, values, roles, strict=True)
    ]
    columns = corrected(file, proposed, ROLES, shared=("skip", "annotator", "meta"), unused="meta")
    for column, own in zip(columns, values, strict=True):
        if column.role == "meta" and not file.options.columns and _are_labels(file, own) and len(set(own) - {""}) > 1:
            file.notes[
                f"the column “{column.name}” was kept as metadata. If it holds labels, make it label or annotator."
            ] = 1
    return Layout(columns, header, data[0][0])


def columns(file: InputFile) -> list[Column]:
    return layout_of(file).columns
