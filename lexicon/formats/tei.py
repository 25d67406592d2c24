"""TEI Lex-0, version 0.9.4."""

import re
from typing import IO

from lxml import etree
from lxml.builder import ElementMaker

from lexicon.article import Example, Record, Sense
from lexicon.formats.common import Edition

NAMESPACE = "http://www.tei-c.org/ns/1.0"
ID, LANG = (f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("id", "lang"))
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_maker = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def _node(tag: str, *parts: object, **attributes: str) -> etree._Element:
    return _maker(
        tag, *(_NOT_XML.sub("\ufffd", each) if isinstance(each, str) else each for each in parts), **attributes
    )


def _example(example: Example) -> etree._Element:
    quote = _node("quote", *(_node("ref", text, type="oRef") if marked else text for text, marked in example.pieces))
    source = [_node("bibl", _node("title", example.source))] if example.source else []
    return _node("cit", quote, *source, type="example", **({"subtype": "literal"} if example.literal else {}))


def _sense(record: Record, sense: Sense) -> etree._Element:
    return _node(
        "sense",
        {ID: f"e{record.id}.{sense.id}"},
        *(_node("usg", each, type="hint") for each in sense.labels),
        *([_node("def", sense.definition)] if sense.definition else []),
        *(
            _node("def", g.text, {LANG: g.language}, {"resp": "#model"} if g.model_written else {})
            for g in record.glosses_of(sense)
        ),
        *(
            _node("cit", {LANG: code}, _node("form", _node("orth", text)), type="translationEquivalent")
            for code, text in sense.equivalents
        ),
        *map(_example, sense.examples),
    )


def _entry(record: Record, headwords: dict[str, str]) -> etree._Element:
    own = record.article
    headword = (_node("seg", text, type="slot") if is_slot else text for text, is_slot in own.headword_pieces)
    return _node(
        "entry",
        {ID: f"e{record.id}", LANG: own.language or "und"},
        _node("form", _node("orth", *headword), type="lemma"),
        *(_node("form", _node("orth", each), type="variant") for each in own.variants),
        *(_node("usg", each, type="domain") for each in own.themes),
        *(_sense(record, each) for each in own.senses),
        *(
            _node("xr", _node("ref", headwords[each], type="entry", target=f"#e{each}"), type="related")
            for each in own.related
        ),
    )


def write(edition: Edition, stream: IO[bytes]) -> None:
    roles = {"objectLanguage": edition.languages or [""], "targetLanguage": edition.target_languages}
    model = _node(
        "respStmt", {ID: "model"}, _node("resp", "Explanations that point here"), _node("name", "A language model")
    )
    header = _node(
        "teiHeader",
        _node(
            "fileDesc",
            _node("titleStmt", _node("title", edition.title), model),
            _node(
                "publicationStmt",
                _node("publisher", edition.title),
                _node("availability", _node("p", edition.licence or "No licence is stated.")),
            ),
        ),
        _node(
            "profileDesc",
            _node(
                "langUsage",
                *(_node("language", ident=code or "und", role=role) for role, codes in roles.items() for code in codes),
            ),
        ),
    )
    headwords = {each.id: each.article.headword for each in edition.records}
    body = _node("body", *([_entry(each, headwords) for each in edition.records] or [_node("p")]))
    etree.ElementTree(_node("TEI", header, _node("text", body), type="lex-0")).write(
        stream, encoding="UTF-8", xml_declaration=True
    )
