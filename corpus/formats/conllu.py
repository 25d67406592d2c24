"""CoNLL-U, and PARSEME's cupt, which adds a column of multiword expressions.

Lines are split here rather than by the conllu package, which parses every column and is too slow for a large corpus.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, NamedTuple

from corpus.formats.files import InputFile
from corpus.formats.labels import Meaning
from corpus.formats.records import MAX_TOKENS, Mark, Record
from corpus.formats.spacing import join_tokens
from corpus.keys import folded
from projects.errors import UserError

STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
MWE = "PARSEME:MWE"
_CODE = re.compile(r"(\d+)(?::(\S+))?")
_NO_WORD = re.compile(r"\d{1,4}[-.]\d{1,4}")  # a range, or an empty node
_NUMBERS = [str(number) for number in range(1, 3 * MAX_TOKENS + 2)]
_ABOUT_THE_SENTENCE = re.compile(r"sent_id|source_sent_id|text|newpar|global\.|translit|expression_\d")


class Block(NamedTuple):
    """A sentence's lines."""

    comments: list[str]
    first: int
    """The number of the first row's line."""
    rows: list[str]


def _columns(file: InputFile) -> list[str]:
    for line in file.head:
        if declared := re.match(r"#\s*global\.columns\s*=(.*)", line):
            return declared[1].upper().split()
        if line.startswith("1\t"):
            return [*STANDARD, MWE] if line.rstrip().count("\t") == len(STANDARD) else list(STANDARD)
    return list(STANDARD)


def recognise(file: InputFile) -> bool:
    if any(line.startswith(("# global.columns", "# sent_id")) for line in file.head):
        return True
    words = [line.rstrip().split("\t") for line in file.head if line.strip() and not line.startswith("#")]
    fitting = [cells for cells in words if len(cells) in (10, 11) and re.fullmatch(r"\d+|[_-]", cells[6])]
    return 2 * sum(cells[0][:1].isdecimal() and " " not in cells[2] for cells in fitting) > len(words)


def recognise_cupt(file: InputFile) -> bool:
    return recognise(file) and MWE in _columns(file)


def _blocks(file: InputFile) -> Iterator[Block]:
    pending: list[str] = []
    comments: list[str] = []
    number = 1  # of the first pending line
    for _, batch in chain(file.batches(), [(0, [""])]):
        lines, start = pending + list(map(str.rstrip, batch)), 0
        for end in [index for index, line in enumerate(lines) if not line]:
            while lines[start].startswith("#"):
                comments.append(lines[start])
                start += 1
            if start < end:
                yield Block(comments, number + start, lines[start:end])
                comments = []
            start = end + 1
        pending, number = lines[start:], number + start
        if len(pending) > 3 * MAX_TOKENS:
            raise file.error(number, f"the sentence is longer than {MAX_TOKENS:,} tokens. End each with a blank line")


def _present(values: Sequence[str]) -> Sequence[str]:
    return values if values.count("_") < len(values) else ()


class _Reader:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.columns = _columns(file)
        if self.columns[:1] != ["ID"] or "FORM" not in self.columns:
            raise file.error(None, "“# global.columns” must start with ID and include FORM")
        self.categories = {name.strip().casefold() for name in file.options.categories.split(",") if name.strip()}

    def _table(self, block: Block) -> tuple[dict[str, list[str]], list[list[str]]]:
        """The words' values by column, and the lines of ranges. One split a sentence is quicker than one a line."""
        width, cells = len(self.columns), "\t".join(block.rows).split("\t")
        if len(cells) != width * len(block.rows):
            raise self._fault(block)
        ranges = []
        for index in reversed([n for n, name in enumerate(cells[::width]) if not name.isdecimal()]):
            row = cells[index * width : (index + 1) * width]
            if _NO_WORD.fullmatch(row[0]):
                ranges += [row] if "-" in row[0] else []
                del cells[index * width : (index + 1) * width]
        if cells[::width] != _NUMBERS[: len(cells) // width]:
            raise self._fault(block)
        return {name: cells[index::width] for index, name in enumerate(self.columns)}, ranges

    def _fault(self, block: Block) -> UserError:
        words = 0
        for number, cells in enumerate((row.split("\t") for row in block.rows), block.first):
            if not _NO_WORD.fullmatch(cells[0]) and cells[0] != str(words := words + 1):
                return self.file.error(number, f"expected word number {words}, and found “{cells[0][:20]}”")
            if len(cells) != len(self.columns):
                return self.file.error(number, f"expected {len(self.columns)} columns, and found {len(cells)}")
        return self.file.error(block.first, f"the sentence is longer than {MAX_TOKENS:,} tokens")

    def record(self, block: Block) -> Record:
        comments = {
            name.strip(): value.strip() for name, _, value in (line[1:].partition("=") for line in block.comments)
        }
        column, ranges = self._table(block)
        forms, lemmas = column["FORM"], _present(column.get("LEMMA", ()))
        if "_" in lemmas:
            lemmas = [form if lemma == "_" else lemma for form, lemma in zip(forms, lemmas, strict=True)]
        return Record(
            line=block.first,
            tokens=forms,
            marks=self._marks(block.first, column[MWE], comments) if MWE in column else (),
            lemmas=lemmas,
            tags=_present(column.get("XPOS", ())),
            upos=_present(column.get("UPOS", ())),
            glued=self._glued(forms, column.get("MISC", ()), ranges),
            document=_document(comments),
            original=self._original(block) if MWE in column else "",
            unannotated="_" in column.get(MWE, ()),
        )

    def _glued(self, forms: Sequence[str], misc: Sequence[str], ranges: list[list[str]]) -> list[int]:
        """The words of `don't` are closed up. Those of Italian `dal`, `da` and `il`, cannot be."""
        glued = {index for index, value in enumerate(misc) if "SpaceAfter=No" in value}
        for cells in ranges:
            first, last = map(int, cells[0].split("-"))
            if "".join(forms[first - 1 : last]) == cells[self.columns.index("FORM")]:
                glued.update(range(first - 1, last - 1))
            if misc and "SpaceAfter=No" in cells[self.columns.index("MISC")]:
                glued.add(last - 1)
        return sorted(glued)

    def _marks(self, line: int, codes: Sequence[str], comments: dict[str, str]) -> list[Mark]:
        spans: dict[str, list[int]] = {}
        categories: dict[str, str] = {}
        for index, value in enumerate(codes):
            for code in value.split(";") if value not in ("*", "_") else ():
                if not (parsed := _CODE.fullmatch(code)):
                    raise self.file.error(
                        line, f"word {index + 1} has “{value[:40]}”, not a code such as 1:VID, 1, * or _"
                    )
                spans.setdefault(parsed[1], []).append(index)
                categories.update({parsed[1]: parsed[2]} if parsed[2] else {})
        marks = []
        for number in sorted(spans, key=lambda text: (len(text), text)):
            if number not in categories:
                raise self.file.error(line, f"expression {number} is continued but never opened with a category")
            if not self.categories or categories[number].casefold() in self.categories:
                label = Meaning.LITERAL if categories[number] == "NotMWE" else Meaning.IDIOMATIC
                name = comments.get(f"expression_{number}", "")
                marks.append(Mark(tuple(spans[number]), name, label.value, meta={"category": categories[number]}))
        return marks

    def _original(self, block: Block) -> str:
        """In the standard columns, for writing back."""
        lines = [line for line in block.comments if not re.match(r"#\s*(global\.columns|expression_\d)", line)]
        for row in block.rows:
            cells = dict(zip(self.columns, row.split("\t"), strict=True))
            lines.append("\t".join([cells.get(name, "_") for name in (*STANDARD, MWE)]))
        return "\n".join(lines)


def _document(comments: dict[str, str]) -> dict[str, str] | None:
    if "newdoc" not in comments and "newdoc id" not in comments:
        return None
    about = {name: value for name, value in comments.items() if value and not _ABOUT_THE_SENTENCE.match(name)}
    named = {re.sub(r"^(newdoc[ _]?|meta::)", "", name) or "id": value for name, value in about.items()}
    return named or {"id": ""}


def read(file: InputFile) -> Iterator[Record]:
    return map(_Reader(file).record, _blocks(file))


def _built(record: Record, name: int) -> Iterator[str]:
    yield f"# source_sent_id = . . {name}"
    yield f"# text = {join_tokens(record.tokens, record.glued)}"
    blank, glued = [""] * len(record.tokens), set(record.glued)
    columns = zip(record.tokens, record.lemmas or blank, record.upos or blank, record.tags or blank, strict=True)
    for index, values in enumerate(columns):
        misc = "SpaceAfter=No" if index in glued else "_"
        yield "\t".join([str(index + 1), *(value or "_" for value in values), "_", "_", "_", "_", misc, "*"])


def write_cupt(records: Iterable[Record], stream: IO[bytes]) -> None:
    """Only idiomatic instances are expressions to PARSEME. A literal one leaves its words unmarked."""
    stream.write(f"# global.columns = {' '.join(STANDARD)} {MWE}\n".encode())
    for name, record in enumerate(records, 1):
        codes: dict[str, list[str]] = {}
        names = []
        marks = [mark for mark in record.marks if mark.label == Meaning.IDIOMATIC]
        for number, mark in enumerate(marks, 1):
            category = str(mark.meta.get("category", ""))
            opening = (
                f"{number}:{category if re.fullmatch(r'[A-Z][A-Za-z.]*', category) and category != 'NotMWE' else 'VID'}"
            )
            for index in mark.span:
                codes.setdefault(str(index + 1), []).append(opening if index == mark.span[0] else str(number))
            lemmas = " ".join(record.lemmas[index] for index in mark.span if record.lemmas)
            if mark.expression and (not record.original or folded(mark.expression) != folded(lemmas)):
                names.append(f"# expression_{number} = {mark.expression}")
        lines = record.original.split("\n") if record.original else list(_built(record, name))
        rows = [line.rpartition("\t") for line in lines if line[0] != "#"]
        words = [
            f"{start}\t{';'.join(codes.get(start.partition(chr(9))[0], [])) or ('_' if old == '_' else '*')}"
            for start, _, old in rows
        ]
        stream.write("\n".join([*(line for line in lines if line[0] == "#"), *names, *words, "\n"]).encode())
