"""SloIE's two layouts: a token a line in three columns, and the JSON Lines of its dataset card."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import IO, NamedTuple

from corpus.formats import jsonl
from corpus.formats.files import InputFile
from corpus.formats.labels import Meaning
from corpus.formats.records import MAX_TOKENS, Mark, Record
from corpus.formats.spacing import join_tokens

OUTSIDE = "*"
CLASSES: dict[str, str] = {Meaning.IDIOMATIC: "DA", Meaning.LITERAL: "NE", Meaning.VAGUE: "NEJASEN ZGLED"}
LABELS = {OUTSIDE: ""} | {name: str(label) for label, name in CLASSES.items()}
_POSITIONS = re.compile(r"[#\s\[]*\d[\d\s,\]]*")


class Token(NamedTuple):
    line: int
    word: str
    label: str
    expression: str


def _class(text: str) -> str:
    return text.strip().upper().replace("_", " ")


def _label(text: str) -> str:
    if _class(text) not in LABELS:
        raise ValueError(f"the class “{text[:40]}” is not DA, NE, NEJASEN ZGLED or *")
    return LABELS[_class(text)]


def recognise(file: InputFile) -> bool:
    rows = [cells for line in file.head if len(cells := line.rstrip().split("\t")) == 3]
    classes = [_class(cells[1]) for cells in rows]
    return OUTSIDE in classes and sum(name in LABELS for name in classes) > len(classes) / 2


def _record(file: InputFile, line: int, words: Sequence[str], labels: Sequence[str], expression: str) -> Record:
    """The span comes from the classes: SloIE's position lines count tokens in another way."""
    span = tuple(index for index, label in enumerate(labels) if label)
    found = {labels[index] for index in span}
    if len(found) > 1:
        raise file.error(
            line, f"one sentence mixes the classes {' and '.join(sorted(map(CLASSES.__getitem__, found)))}"
        )
    if not span:
        file.notes["{n} sentences mark no word, and count as plain sentences."] += 1
    return Record(line, words, [Mark(span, expression, found.pop())] if span else [])


def _blocks(file: InputFile) -> Iterator[list[Token]]:
    """Runs of token lines with one expression. A blank line, a raw sentence or a line of positions ends a run."""
    block: list[Token] = []
    stray: int | None = None
    for number, line in file.lines():
        cells = [cell.strip() for cell in line.rstrip().split("\t")]
        if len(cells) == 3 and not (number == 1 and cells[1].casefold() in ("class", "label")):
            if stray:
                raise file.error(stray, "expected three columns with tabs between: word, class and expression")
            if block and block[-1].expression != cells[2]:
                yield block
                block = []
            try:
                block.append(Token(number, cells[0], _label(cells[1]), cells[2]))
            except ValueError as error:
                raise file.error(number, error) from error
            continue
        if len(cells) not in (1, 3) and not _POSITIONS.fullmatch(line):
            raise file.error(number, f"expected three columns (word, class, expression), and found {len(cells)}")
        # A raw sentence is followed by its positions. Other text inside a block is a token line that lost its tabs.
        is_text = bool(line.strip()) and not line.startswith("#") and not _POSITIONS.fullmatch(line)
        stray = number if is_text and block and (block[-1].expression in line or " " not in line) else None
        if block:
            yield block
            block = []
    if block:
        yield block


def _is_run_on(file: InputFile) -> bool:
    """Whether nothing at all stands between the sentences."""
    return sum(is_token for is_token, _ in groupby(line.count("\t") >= 2 for line in file.head)) == 1


def _split_run_on(block: list[Token]) -> Iterator[list[Token]]:
    """End a sentence at the first final punctuation after its expression, if another expression follows."""
    last_marked = max((index for index, token in enumerate(block) if token.label), default=0)
    start, marked = 0, False
    for index, token in enumerate(block[:last_marked]):
        marked = marked or bool(token.label)
        if marked and token.word.rstrip("\"'”“«»)").endswith((".", "!", "?", "…")):
            yield block[start : index + 1]
            start, marked = index + 1, False
    yield block[start:]


def read(file: InputFile) -> Iterator[Record]:
    run_on = _is_run_on(file)
    for block in _blocks(file):
        sentences = list(_split_run_on(block)) if run_on and len(block) <= 500 * MAX_TOKENS else [block]
        if len(sentences) > 1:
            file.notes["nothing separates the sentences, so they were split at final punctuation."] = 1
        for tokens in sentences:
            lines, words, labels, expressions = zip(*tokens, strict=True)
            yield _record(file, lines[0], words, labels, expressions[0])


def _classes(record: Record, mark: Mark) -> list[str]:
    return [CLASSES[mark.label] if index in mark.span else OUTSIDE for index in range(len(record.tokens))]


def write(records: Iterable[Record], stream: IO[bytes]) -> None:
    for record in records:
        for mark in record.marks:
            pairs = zip(record.tokens, _classes(record, mark), strict=True)
            stream.write("".join([*(f"{word}\t{name}\t{mark.expression}\n" for word, name in pairs), "\n"]).encode())


def recognise_jsonl(file: InputFile) -> bool:
    return jsonl.recognise(file) and '"sentence_words"' in jsonl.first_line(file)


def read_jsonl(file: InputFile) -> Iterator[Record]:
    for number, row in jsonl.read_objects(file):
        try:
            words, labels = jsonl.words(row, "sentence_words"), [_label(name) for name in jsonl.words(row, "is_idiom")]
            if len(words) != len(labels):
                raise ValueError(f"there are {len(words)} words but {len(labels)} classes")
            expression = jsonl.text(row.get("expression"), "expression")
        except ValueError as error:
            raise file.error(number, error) from error
        yield _record(file, number, words, labels, expression)


def write_jsonl(records: Iterable[Record], stream: IO[bytes]) -> None:
    rows = (
        {
            "sentence": join_tokens(record.tokens, record.glued),
            "expression": mark.expression,
            "word_order": [index + 1 for index in mark.span],
            "sentence_words": record.tokens,
            "is_idiom": _classes(record, mark),
        }
        for record in records
        for mark in record.marks
    )
    jsonl.write_objects(rows, stream)
