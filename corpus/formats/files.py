"""A user's file as numbered lines of text, streamed."""

import codecs
import gzip
import io
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

import charset_normalizer

from corpus.formats.labels import parse_label_map, read_label
from projects.errors import UserError

MAX_LINE = 8 * 2**20
MAX_UNPACKED = 16 * 2**30
BLOCK = 2**18
NOT_TEXT = re.compile("[\0\ud800-\udfff]")

# Legacy code pages cannot be told apart reliably from their bytes, so the language narrows the choice.
CODE_PAGES = {
    "bs cs hbs hr hu pl ro sk sl sq": ["cp1250", "iso8859_2"],
    "be bg mk ru uk": ["cp1251"],
    "sr": ["cp1250", "cp1251"],
    "el": ["cp1253"],
    "tr": ["cp1254"],
    "he": ["cp1255"],
    "ar fa": ["cp1256"],
    "et lt lv": ["cp1257"],
    "ja": ["cp932"],
    "zh": ["gb18030", "big5"],
    "ko": ["cp949"],
}
_PAGES_OF = {language: pages for languages, pages in CODE_PAGES.items() for language in languages.split()}


@dataclass(frozen=True)
class Options:
    """How to read a file. Whatever is left empty is worked out from the file."""

    format: str = ""
    encoding: str = ""
    language: str = ""
    """For the rows that do not name their own."""
    labels: str = ""
    sheet: str = ""
    columns: str = ""
    categories: str = ""
    """The PARSEME categories to keep."""
    spacy: str = ""


class InputFile:
    def __init__(self, path: Path, options: Options | None = None, name: str = "") -> None:
        self.path = path
        self.options = options or Options()
        self.name = name or path.name
        self.size = path.stat().st_size
        self.position = 0
        """How many of the file's bytes have been read."""
        self.notes: Counter[str] = Counter()
        """What the user should know about how the file was read, and how often it came up."""
        self._labels = parse_label_map(self.options.labels)

    def error(self, line: int | None, cause: object) -> UserError:
        place = f"{self.name}, line {line}" if line else self.name
        return UserError(f"{place}: {str(cause).rstrip('.')}.")

    def warnings(self) -> list[str]:
        return [f"{self.name}: {note.replace('{n}', f'{count:,}')}" for note, count in self.notes.items()]

    def label(self, text: str) -> str:
        return read_label(text, self._labels)

    @contextmanager
    def binary(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The content, unpacked if it is gzipped, and the file beneath it."""
        with self.path.open("rb") as raw:
            try:
                yield cast(IO[bytes], gzip.open(raw)) if raw.peek(2)[:2] == b"\x1f\x8b" else raw, raw  # noqa: SIM115
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise self.error(None, "the compressed file is damaged or cut short") from error

    @cached_property
    def start(self) -> bytes:
        with self.binary() as (stream, _):
            return stream.read(4 * BLOCK)

    @cached_property
    def encoding(self) -> str:
        if self.options.encoding:
            try:
                b"a".decode(self.options.encoding, "ignore")
            except (LookupError, UnicodeError) as error:
                raise self.error(None, f"“{self.options.encoding}” is not the name of an encoding") from error
            return codecs.lookup(self.options.encoding).name
        # End the sample between two characters: at a line end, and on an even byte.
        end = self.start.rfind(b"\n") if len(self.start) == 4 * BLOCK else -1
        sample = self.start[: end + end % 2] if end > 0 else self.start
        legacy = _PAGES_OF.get(self.options.language.partition("-")[0], ["cp1252"])
        match = charset_normalizer.from_bytes(sample, cp_isolation=["utf_8", "utf_16", "utf_32", *legacy], threshold=9)
        if (best := match.best()) is None:
            raise self.error(None, "this is not text in a known encoding. Save it as UTF-8, or name its encoding")
        name = codecs.lookup(best.encoding).name
        if not name.startswith("utf"):
            self.notes[f"not UTF-8, so it was read as {name}. If letters look wrong, name the encoding."] = 1
        return name

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, in NFC and without its ending."""
        return chain.from_iterable(enumerate(lines, number) for number, lines in self.batches())

    def batches(self) -> Iterator[tuple[int, list[str]]]:
        """The same lines many at a time, with the number of the first."""
        number, size = 1, 0
        encoding = self.encoding
        with self.binary() as (stream, raw), io.TextIOWrapper(stream, encoding, "surrogateescape") as reader:
            try:
                while block := reader.read(BLOCK):
                    rest = reader.readline(MAX_LINE)
                    block += rest
                    self.position, size = raw.tell(), size + len(block)
                    if len(rest) == MAX_LINE:
                        raise self.error(number + block.count("\n"), f"the line is longer than {MAX_LINE >> 20} MB")
                    if size > MAX_UNPACKED:
                        raise self.error(None, f"it unpacks to more than {MAX_UNPACKED >> 30} GB. Split it")
                    # Encoding drops undecodable bytes, and is much quicker than the search that locates one.
                    suspect = "\0" in block or len(block.encode("utf-32-le", "ignore")) < 4 * len(block)
                    if suspect and (found := NOT_TEXT.search(block)):
                        raise self._not_text(number + block.count("\n", 0, found.start()))
                    lines = unicodedata.normalize("NFC", block.replace("\ufeff", "")).removesuffix("\n").split("\n")
                    yield number, lines
                    number += len(lines)
            except UnicodeError as error:
                raise self._not_text(None) from error

    def _not_text(self, line: int | None) -> UserError:
        return self.error(line, f"this is not {self.encoding} text. If it is a text file, name its encoding")

    @cached_property
    def head(self) -> list[str]:
        """The first lines, for recognising the format."""
        return [line[:20_000] for _, line in islice(self.lines(), 500)]
