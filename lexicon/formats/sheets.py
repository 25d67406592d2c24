"""A lexicon as rows, a sense to a row: CSV, XLSX, or a JSON list of flat objects."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from typing import IO, Any

from corpus.formats import tables
from corpus.formats.files import InputFile
from corpus.keys import folded, tidy
from lexicon import alphabet
from lexicon.article import Article, Example, Gloss, Record, Sense
from lexicon.formats.common import Edition, entry_id, imported_source, status_of
from projects.errors import UserError
from projects.languages import language_code

Row = tuple[int, dict[str, str]]
"""A line's number, and its cells by heading."""
HEADINGS = {
    "id": "id",
    "headword": "headword, head word, idiom, expression, phrase, lemma, entry, term",
    "language": "language, lang",
    "status": "status",
    "variants": "variants, variant",
    "themes": "themes, theme, topic, category",
    "related": "related, see also",
    "definition": "definition, meaning, explanation, gloss",
    "labels": "labels, label, usage, usage labels",
    "equivalents": "equivalents, equivalent",
    "examples": "examples, example",
    "literal examples": "literal examples, literal example",
    "example sources": "example sources, example source",
    "model written": "model written",
}
_COLUMN = {each: column for column, spellings in HEADINGS.items() for each in spellings.split(", ")}
_MEANING = "(?:definition|meaning|explanation|gloss)"
_IN_LANGUAGE = re.compile(rf"(?:(.+) {_MEANING}|{_MEANING} (?:in )?\(?([^()]+)\)?)")
TITLE_ROWS = 20


def column_of(heading: str) -> str:
    """One of HEADINGS, or `in xx` for the meaning in a language. Empty if it is neither."""
    heading = tables.heading(heading).removesuffix(":")
    if found := _IN_LANGUAGE.fullmatch(heading):
        code = alphabet.language_called(found[1] or found[2])
        return code and f"in {code}"
    return _COLUMN.get(heading, "")


def rows_of_table(file: InputFile) -> Iterator[Row]:
    rows = tables.read_rows(file)
    for number, header in islice(rows, TITLE_ROWS):
        if "headword" in map(column_of, header) and sum(map(bool, map(column_of, header))) >= min(
            2, sum(map(bool, header))
        ):
            if repeated := {each for each in header if each and header.count(each) > 1}:
                raise file.error(number, f"two columns are headed “{min(repeated)}”")
            break
    else:
        raise file.error(None, "no row of headings was found. The simplest sheet has “headword” and “definition”")
    for number, cells in rows:
        if any(each.strip() for each in cells[len(header) :]):
            raise file.error(
                number,
                "the row has more cells than there are headings. Put quotes around a cell that holds the separator",
            )
        if list(map(tables.heading, cells)) != list(map(tables.heading, header)):
            yield number, dict(zip(header, map(tables.restore, cells), strict=False))


def listed(cell: str, separators: str = "\n;|") -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(tidy, re.split(f"[{separators}]", cell)))))


def equivalents_in(cell: str, separators: str = "\n;|") -> tuple[tuple[str, str], ...]:
    pairs = [each.partition(":") for each in listed(cell, separators)]
    if not all(code.strip() and text.strip() for code, _, text in pairs):
        raise ValueError("an equivalent is written with its language, as in “de: das Eis brechen”")
    return tuple((language_code(code), text.strip()) for code, _, text in pairs)


def _cells(file: InputFile, given: dict[str, str]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for heading, text in given.items():
        column, text = column_of(heading), text.replace("\r\n", "\n").strip()
        if text and not column:
            file.notes[f"the column “{heading[:40]}” was not read."] = 1
        elif text and cells.setdefault(column, text) != text:
            raise ValueError(f"“{heading}” and another column both give the {column.replace('in ', 'meaning in ')}")
    return cells


def _record(cells: dict[str, str], language: str) -> Record:
    def get(column: str) -> str:
        return cells.get(column, "")

    meanings = {column[3:]: text for column, text in cells.items() if column.startswith("in ")}
    language = language_code(get("language")) or language
    texts = [
        (text, kind != "examples") for kind in ("examples", "literal examples") for text in listed(get(kind), "\n")
    ]
    sources = [name.strip().removeprefix("–") for name in get("example sources").split("\n")][: len(texts)]
    sense = Sense(
        get("definition") or meanings.pop(language, ""),
        listed(get("labels"), "\n;|,"),
        equivalents_in(get("equivalents")),
        tuple(
            Example.typed(text, literal=literal, **imported_source(name or ""))
            for (text, literal), name in zip_longest(texts, sources)
        ),
    )
    lists = (listed(get(column)) for column in ("variants", "themes", "related"))
    article = Article(tidy(get("headword")), language, status_of(get("status")), *lists, senses=(sense,))  # type: ignore[arg-type,misc]
    glosses = (Gloss(sense.id, code, text, code in listed(get("model written"))) for code, text in meanings.items())
    return Record(entry_id(get("id")), article, tuple(glosses))


def _assumed_language(file: InputFile, given: dict[str, str]) -> str:
    """Without a plain definition, the first meaning is taken for it, and so to be in the headwords' language."""
    columns = list(map(column_of, given))
    code = (
        "" if {"definition", "language"} & set(columns) else next((c[3:] for c in columns if c.startswith("in ")), "")
    )
    if code:
        file.notes[
            f"no language was named, so the headwords were taken to be in “{code}”, like their first meaning."
        ] = 1
    return code


def _joined(first: Record, other: Record) -> Record:
    lists: dict[str, Any] = {
        name: tuple(dict.fromkeys(getattr(first.article, name) + getattr(other.article, name)))
        for name in ("variants", "themes", "related")
    }
    article = replace(first.article, senses=first.article.senses + other.article.senses, **lists)
    return replace(first, article=article, glosses=first.glosses + other.glosses)


def read(file: InputFile, rows: Iterable[Row], language: str, unit: str = "line") -> list[Record]:
    """Rows with the same headword are an entry's senses, unless their ids differ."""
    records: dict[tuple[str, str, str], Record] = {}
    for number, given in rows:
        try:
            language = language or _assumed_language(file, given)
            record = _record(_cells(file, given), language)
            key = record.id, record.article.language, folded(record.article.headword)
            records[key] = _joined(records[key], record) if key in records else record
            if fault := records[key].article.fault():
                raise ValueError(fault)
        except (ValueError, UserError) as error:
            raise UserError(f"{file.name}, {unit} {number}: {str(error).rstrip('.')}.") from error
    return list(records.values())


def _rows(record: Record, languages: Sequence[str]) -> Iterator[list[str]]:
    own = record.article
    for sense in own.senses:
        examples, glosses = sorted(sense.examples, key=lambda each: each.literal), record.glosses_of(sense)
        lists: list[Iterable[str]] = [
            sense.labels,
            map(": ".join, sense.equivalents),
            *([str(each) for each in examples if each.literal == literal] for literal in (False, True)),
            [each.source or "–" for each in examples] if any(each.source for each in examples) else [],
            sorted({each.language for each in glosses if each.model_written}),
            *([each.text for each in glosses if each.language == code] for code in languages),
        ]
        about = [
            record.id,
            own.headword,
            own.language,
            own.status,
            *map("\n".join, [own.variants, own.themes, own.related]),
        ]
        yield [*about, sense.definition, *map("\n".join, lists)]


def write_csv(edition: Edition, stream: IO[bytes]) -> None:
    languages = sorted({gloss.language for each in edition.records for gloss in each.glosses})
    header = [*HEADINGS, *(f"explanation {code}" for code in languages)]
    tables.write_csv([header, *(row for each in edition.records for row in _rows(each, languages))], stream)
