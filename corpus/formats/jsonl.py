"""The instance format: one JSON object a line."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from corpus.formats.files import NOT_TEXT, InputFile
from corpus.formats.records import Mark, Record
from projects.errors import UserError
from projects.languages import language_code

MAX_DEPTH = 20
KEYS = {"id", "language", "tokens", "lemmas", "span", "expression", "label", "judgments", "split"}
SPLITS = {"": "", "train": "train", "training": "train", "test": "test", "testing": "test"}
SPLITS |= dict.fromkeys(["dev", "development", "val", "valid", "validation"], "dev")
_BREAK = re.compile(r"[\t\n\r]")


def first_line(file: InputFile) -> str:
    return next((line.strip() for line in file.head if line.strip()), "")


def recognise(file: InputFile) -> bool:
    return any(re.match(r'\s*\[?\s*\{\s*"|\s*\[?\s*\{$', line) for line in file.head[:5])


def _finite(spelling: str | float) -> float:
    if not math.isfinite(number := float(spelling)):
        raise ValueError("a number is too large")
    return number


def read_objects(file: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    decode = json.JSONDecoder(parse_float=_finite, parse_constant=lambda _: None).decode
    for number, line in file.lines():
        if not line.strip():
            continue
        try:
            value, escaped = decode(line), "\\u" in line
            if not isinstance(value, dict):
                raise ValueError('each line must be one JSON object, such as {"tokens": ["Hello"]}')
            plain = not escaped and line.count("[") + line.count("{") < MAX_DEPTH
            yield number, value if plain else checked(value, 0, escaped=escaped)
        except json.JSONDecodeError as error:
            cause = f"this is not JSON ({error.msg.removesuffix(' at')} at character {error.colno})"
            raise file.error(number, f"{cause}. The format is one whole object a line") from error
        except RecursionError as error:
            raise file.error(number, f"values are nested more than {MAX_DEPTH} deep") from error
        except ValueError as error:
            raise file.error(number, error) from error


def checked(value: Any, depth: int, *, escaped: bool) -> Any:
    """Escapes can spell what the file's own text was checked and normalised for."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, str):
        if escaped and NOT_TEXT.search(value):
            raise ValueError("a string holds a NUL character or half a surrogate pair")
        return unicodedata.normalize("NFC", value) if escaped else value
    if isinstance(value, list) and (escaped or not {str, int}.issuperset(map(type, value))):
        return [checked(each, depth + 1, escaped=escaped) for each in value]
    if isinstance(value, dict):
        pairs = value.items()
        return {checked(key, depth, escaped=escaped): checked(each, depth + 1, escaped=escaped) for key, each in pairs}
    return _finite(value) if isinstance(value, float) else value


def words(row: Mapping[str, Any], key: str) -> list[str]:
    value = row.get(key)
    if not isinstance(value, list) or not {str}.issuperset(map(type, value)):
        raise ValueError(f"“{key}” must be a list of strings" if key in row else f"“{key}” is missing")
    if _BREAK.search("".join(value)):
        raise ValueError(f"one of the “{key}” holds a tab or a line break")
    return value


def text(value: Any, key: str) -> str:
    if isinstance(value, list | dict):
        raise ValueError(f"“{key}” must be a single value")
    return "" if value is None else str(value).strip()


def read_split(value: str) -> str:
    if value.casefold() not in SPLITS:
        raise ValueError(f"the split “{value[:40]}” is not train, dev or test")
    return SPLITS[value.casefold()]


def _span(value: Any) -> tuple[int, ...]:
    if not isinstance(value, list) or not all(type(index) in (int, float) and index % 1 == 0 for index in value):
        raise ValueError("“span” must be a list of token indices, such as [1, 2, 3]")
    return tuple(sorted({int(index) for index in value}))


def _judgments(file: InputFile, value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ValueError("“judgments” must map each annotator's name to a label")
    labels = {name.strip(): file.label(text(label, "judgments")) for name, label in value.items()}
    return {name: label for name, label in labels.items() if label}


def to_record(file: InputFile, number: int, given: Mapping[str, Any]) -> Record:
    row, meta = given, {}
    if not KEYS.issuperset(given):
        row = {key.strip().lower(): value for key, value in given.items() if key.strip().lower() in KEYS}
        meta = {key: value for key, value in given.items() if key.strip().lower() not in KEYS}
    try:
        tokens = words(row, "tokens")
        lemmas = words(row, "lemmas") if row.get("lemmas") else []
        if lemmas and len(lemmas) != len(tokens):
            raise ValueError(f"there are {len(tokens)} tokens but {len(lemmas)} lemmas")
        language = language_code(text(row.get("language"), "language"))
        if row.get("span") in (None, []):
            if named := row.get("label") is not None or bool(row.get("judgments") or row.get("expression")):
                file.notes["{n} rows have a label or an expression but no span, and count as plain sentences."] += 1
            meta |= {key: value for key, value in row.items() if key not in ("tokens", "lemmas", "language", "span")}
            split = read_split(text(row.get("split"), "split"))
            return Record(number, tokens, (), language, lemmas, document=meta, split=split, unannotated=named)
        mark = Mark(
            span=_span(row["span"]),
            expression=text(row.get("expression"), "expression"),
            label=file.label(text(row.get("label"), "label")),
            judgments=_judgments(file, row.get("judgments") or {}),
            key=text(row.get("id"), "id"),
            split=read_split(text(row.get("split"), "split")),
            meta=meta,
        )
    except (ValueError, UserError) as error:
        raise file.error(number, error) from error
    return Record(number, tokens, [mark], language, lemmas)


def read(file: InputFile) -> Iterator[Record]:
    for number, row in read_objects(file):
        yield to_record(file, number, row)


def write_objects(rows: Iterable[Mapping[str, Any]], stream: IO[bytes]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    stream.writelines(f"{encode(row)}\n".encode() for row in rows)


def to_row(record: Record, mark: Mark) -> dict[str, Any]:
    row = {"id": mark.key, "language": record.language, "tokens": record.tokens, "span": mark.span}
    row |= {"expression": mark.expression, "label": mark.label, "split": mark.split}
    meta = {f"meta_{key}" if key.strip().lower() in KEYS else key: value for key, value in mark.meta.items()}
    return {key: value for key, value in {**row, "judgments": mark.judgments}.items() if value} | meta


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    write_objects((to_row(record, mark) for record in records for mark in record.marks), stream)
