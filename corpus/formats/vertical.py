"""Vertical files: a token a line, with structure tags on lines of their own."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

from corpus.formats.columns import Column, corrected
from corpus.formats.files import InputFile
from corpus.formats.records import MAX_TOKENS, Record
from corpus.formats.tables import heading

ROLES = ("word", "lemma", "lempos", "tag", "upos", "skip")
UPOS = "ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X"
DOCUMENTS = {"doc", "text", "document", "article", "file"}
BREAKS = {"s", "p", "head", "u", "div", *DOCUMENTS}
FINAL = {".", "!", "?", "…", "...", "。"}
CLOSING = {")", "”", "’", "''", *FINAL}
NO_LEMMA = {"", "-", "_", "<unknown>", "<UNKNOWN>"}
HEADINGS = {"form": "word", "token": "word", "pos": "tag", "xpos": "tag"} | {role: role for role in ROLES}
_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*)(\s[^\t]*?)?/?>\s*|<[?!][^\t]*>\s*")
_ATTRIBUTE = re.compile(r"""\s([\w.:-]+)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos);")


def _sample(file: InputFile) -> list[list[str]]:
    return [line.split("\t") for line in file.head if line.strip() and not _TAG.fullmatch(line.lstrip())]


def _header(rows: Sequence[Sequence[str]]) -> list[str]:
    roles = [HEADINGS.get(heading(cell), "skip") for cell in rows[0]] if rows else []
    return roles if "word" in roles and len(set(roles) - {"skip"}) > 1 else []


def _proposal(rows: Sequence[Sequence[str]], width: int) -> list[str]:
    """The file does not say what its columns are, so each is judged by its values."""
    words = [row for row in rows if len(row) == width and row[0].isalpha()]
    roles = ["word", *["skip"] * (width - 1)]

    def take(role: str, share: float, fits: Callable[[str, str], object]) -> bool:
        for index in range(1, width):
            if roles[index] == "skip" and sum(bool(fits(row[0], row[index])) for row in words) > share * len(words):
                roles[index] = role
                return True
        return False

    def alike(word: str, value: str) -> bool:
        return word[:2].casefold() == value[:2].casefold()

    take("upos", 0.97, lambda _, value: re.fullmatch(UPOS, value))
    if not take("lempos", 0.9, lambda _, value: re.fullmatch(r".+-[a-z]", value)):
        take("lemma", 0.5, alike)
        if "lemma" in roles and all(row[0].lower() == row[roles.index("lemma")].lower() for row in words):
            lowered = roles.index("lemma")  # a copy of the word, unless there is nothing better
            roles[lowered] = "skip" if take("lemma", 0.5, alike) else "lemma"
    take("tag", 0.7, lambda word, value: value[:1].isalpha() and not alike(word, value))
    return roles


def columns(file: InputFile) -> list[Column]:
    rows = _sample(file)
    if not rows:
        raise file.error(None, "there are no token lines near its start")
    width, header = max(map(len, rows)), _header(rows)
    roles = [*header, *["skip"] * (width - len(header))] if header else _proposal(rows, width)
    samples = [" ".join(row[index] for row in rows[bool(header) :][:5] if index < len(row)) for index in range(width)]
    proposed = [Column(str(number), *each) for number, each in enumerate(zip(samples, roles, strict=True), 1)]
    return corrected(file, proposed, ROLES, shared=["skip"], unused="skip")


def recognise(file: InputFile) -> bool:
    rows = _sample(file)
    if not rows or sum(" " not in row[0].strip() and "<" not in row[0][1:] for row in rows) < 0.9 * len(rows):
        return False
    if any((tag := _TAG.fullmatch(line.lstrip())) and (tag[2] or "").lower() in {"g", *BREAKS} for line in file.head):
        return True
    roles = _header(rows) or _proposal(rows, max(map(len, rows)))
    return bool({"lemma", "lempos", "upos"} & set(roles)) and all(" " not in "".join(row[:3]) for row in rows[:20])


class _Sentences:
    """Gathers token lines until something ends the sentence."""

    def __init__(self, roles: Sequence[str]) -> None:
        self.roles = [role for role in roles if role != "skip"]
        self.pick = itemgetter(*(index for index, role in enumerate(roles) if role != "skip"), 0)
        self.rows: list[tuple[str, ...]] = []
        self.glued: list[int] = []
        self.line = 0
        self.document: dict[str, str] | None = None

    def end(self) -> Iterator[Record]:
        if not self.rows:
            return
        column = dict(zip(self.roles, zip(*self.rows, strict=True), strict=False))
        words = column["word"]
        lemmas: Sequence[str] = column.get("lemma") or [
            each.rpartition("-")[0] or each for each in column.get("lempos", ())
        ]
        lemmas = [word if lemma in NO_LEMMA else lemma for word, lemma in zip(words, lemmas, strict=False)]
        tags, upos = column.get("tag", ()), column.get("upos", ())
        yield Record(self.line, words, lemmas=lemmas, tags=tags, upos=upos, glued=self.glued, document=self.document)
        self.rows, self.glued, self.document = [], [], None


def read(file: InputFile) -> Iterator[Record]:
    roles = [column.role for column in columns(file)]
    if "word" not in roles:
        raise file.error(None, "one column must hold the word")
    if not file.options.columns and len(roles) > 1:
        used = ", ".join(f"{number}={role}" for number, role in enumerate(roles, 1) if role != "skip")
        file.notes[f"its columns were taken as {used}. The columns option corrects that."] = 1
    sentences, header = _Sentences(roles), bool(_header(_sample(file)))
    in_sentence = ended = False
    for number, line in file.lines():
        if not (stripped := line.strip()):
            continue
        if stripped[0] == "<" and (tag := _TAG.fullmatch(stripped)):
            name = (tag[2] or "").lower()
            if name == "g" and sentences.rows:
                sentences.glued.append(len(sentences.rows) - 1)
            elif name == "s" or name in DOCUMENTS or (name in BREAKS and not in_sentence):
                yield from sentences.end()
                in_sentence, ended = name == "s" and not tag[1], False
                if name in DOCUMENTS and not tag[1]:
                    own = {key: html.unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(tag[3] or "")}
                    sentences.document = (sentences.document or {}) | own or {"id": ""}
            continue
        if header:
            header = False
            continue
        cells = (_ENTITY.sub(lambda found: html.unescape(found[0]), line) if "&" in line else line).split("\t")
        word = cells[0]
        attached = sentences.glued[-1:] == [len(sentences.rows) - 1]
        if (ended and not attached and word not in CLOSING) or len(sentences.rows) == MAX_TOKENS:
            file.notes.update({f"{{n}} sentences were split at {MAX_TOKENS:,} tokens.": 1} if not ended else {})
            yield from sentences.end()
        ended = not in_sentence and (word in FINAL or (ended and bool(sentences.rows) and not word[:1].isalnum()))
        sentences.line = sentences.line if sentences.rows else number
        try:
            sentences.rows.append(sentences.pick(cells))
        except IndexError as error:
            raise file.error(
                number, f"expected {len(roles)} columns with tabs between, and found {len(cells)}"
            ) from error
    yield from sentences.end()
