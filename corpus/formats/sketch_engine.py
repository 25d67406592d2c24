"""The text and XML exports of Sketch Engine and NoSketch Engine. Their CSV and XLSX are ordinary tables."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from lxml import etree

from corpus.formats import hits
from corpus.formats.files import InputFile
from corpus.formats.records import Mark, Record
from corpus.formats.tokens import Tokens

_HEADER = re.compile(r"Reference,(Sentence|Left,Kwic,Right)\s*", re.IGNORECASE)
_WITH_ATTRIBUTES = re.compile(r"(?:\s*\S+ /\S+)+\s*")


def _record(file: InputFile, line: int, tokens: Tokens, span: tuple[int, ...], reference: str) -> Record:
    if not span:
        raise file.error(line, "the line has no hit")
    meta = {"Reference": reference.strip()} if reference.strip() else {}
    return Record(line, tokens.words, [Mark(span, meta=meta)], glued=tokens.glued, document=meta)


def recognise_text(file: InputFile) -> bool:
    lines = [line for line in file.head[:60] if line.strip()]
    return any(_HEADER.fullmatch(line) and " | " in following for line, following in pairwise(lines))


def read_text(file: InputFile) -> Iterator[Record]:
    started = False
    for number, line in file.lines():
        if started and line.strip():
            reference, _, sentence = line.partition(" | ")
            yield _record(file, number, *hits.from_marked(sentence.replace("''", "'"), hits.MARKINGS[0]), reference)
        started = started or bool(_HEADER.fullmatch(line))


def recognise_xml(file: InputFile) -> bool:
    start = "\n".join(file.head)
    return start.lstrip().startswith("<") and "<concordance" in start and "<kwic" in start


def _part(line: Any, *names: str) -> str:
    found = next((child for child in line if child.tag in names), None)
    return "" if found is None else "".join(found.itertext())


def _line(file: InputFile, line: Any) -> Record:
    hit = _part(line, "kwic")
    if _WITH_ATTRIBUTES.fullmatch(hit):  # older versions write "mother /NN/mother"
        hit = " ".join(hit.split()[::2])
    parts = (_part(line, "left", "left_context"), hit, _part(line, "right", "right_context"))
    tokens, span = hits.from_parts(*(part.replace("''", "'") for part in parts))
    return _record(file, line.sourceline, tokens, span, line.get("refs") or _part(line, "ref"))


def read_xml(file: InputFile) -> Iterator[Record]:
    parser = etree.XMLPullParser(tag="line", resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        for number, text in file.lines():
            if "<!ENTITY" in text:
                raise file.error(number, "XML with entity declarations is not accepted")
            parser.feed(re.sub(r"^\s*<\?xml[^>]*\?>", "", f"{text}\n").encode())  # it is decoded already
            for _, line in parser.read_events():
                yield _line(file, line)
                line.clear()
                while line.getprevious() is not None:
                    del line.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise file.error(error.lineno, f"the XML is broken or cut short ({error.msg})") from error
