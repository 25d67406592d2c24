"""OntoLex-Lemon in Turtle, with attestations from its FrAC module."""

from typing import IO

from rdflib import DCTERMS, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from lexicon.article import Record, Sense
from lexicon.formats.common import Edition

ONTOLEX, LIME, FRAC, VARTRANS = (
    Namespace(f"http://www.w3.org/ns/lemon/{name}#") for name in ("ontolex", "lime", "frac", "vartrans")
)


def _text(text: str, language: str) -> Literal:
    return Literal(text, lang=language or None)


def _describe(graph: Graph, subject: Node, *statements: tuple[URIRef, Node]) -> Node:
    for predicate, value in statements:
        graph.add((subject, predicate, value))
    return subject


def _form(graph: Graph, text: str, language: str) -> Node:
    return _describe(graph, BNode(), (RDF.type, ONTOLEX.Form), (ONTOLEX.writtenRep, _text(text, language)))


def _sense(graph: Graph, entry: URIRef, record: Record, sense: Sense) -> None:
    own, language = URIRef(f"{entry}#{sense.id}"), record.article.language
    graph.add((entry, ONTOLEX.sense, _describe(graph, own, (RDF.type, ONTOLEX.LexicalSense))))
    texts = [(sense.definition, language), *((each.text, each.language) for each in record.glosses_of(sense))]
    _describe(graph, own, *((SKOS.definition, _text(*each)) for each in texts if each[0]))
    for code in {each.language for each in record.glosses_of(sense) if each.model_written}:
        graph.add((own, SKOS.editorialNote, Literal(f"The definition in “{code}” is model-written.", lang="en")))
    for label in sense.labels:
        graph.add((own, ONTOLEX.usage, _describe(graph, BNode(), (RDF.value, Literal(label)))))
    for example in sense.examples:
        attestation = _describe(
            graph, BNode(), (RDF.type, FRAC.Attestation), (RDF.value, _text(example.text, language))
        )
        _describe(
            graph, attestation, *[(DCTERMS.bibliographicCitation, Literal(example.source))] * bool(example.source)
        )
        _describe(
            graph, attestation, *[(RDFS.comment, Literal("A literal use, for contrast.", lang="en"))] * example.literal
        )
        graph.add((own, FRAC.attestation, attestation))
    for code, text in sense.equivalents:
        other = _describe(
            graph, BNode(), (RDF.type, ONTOLEX.LexicalEntry), (ONTOLEX.canonicalForm, _form(graph, text, code))
        )
        graph.add(
            (
                own,
                VARTRANS.translation,
                _describe(graph, BNode(), (RDF.type, ONTOLEX.LexicalSense), (ONTOLEX.isSenseOf, other)),
            )
        )


def write(edition: Edition, stream: IO[bytes]) -> None:
    graph, lexicon = Graph(), URIRef(edition.address)
    for name, space in {"ontolex": ONTOLEX, "lime": LIME, "frac": FRAC, "vartrans": VARTRANS}.items():
        graph.bind(name, space)
    _describe(graph, lexicon, (RDF.type, LIME.Lexicon), (DCTERMS.title, Literal(edition.title)))
    _describe(graph, lexicon, *((LIME.language, Literal(each or "und")) for each in edition.languages))
    _describe(graph, lexicon, *[(DCTERMS.rights, Literal(edition.licence))] * bool(edition.licence))
    for record in edition.records:
        own, entry = record.article, URIRef(f"{edition.address}entry/{record.id}/")
        graph.add((lexicon, LIME.entry, entry))
        _describe(
            graph,
            entry,
            (RDF.type, ONTOLEX.MultiWordExpression),
            (ONTOLEX.canonicalForm, _form(graph, own.headword, own.language)),
            *((ONTOLEX.otherForm, _form(graph, each, own.language)) for each in own.variants),
            *((DCTERMS.subject, Literal(each)) for each in own.themes),
            *((RDFS.seeAlso, URIRef(f"{edition.address}entry/{each}/")) for each in own.related),
        )
        for sense in own.senses:
            _sense(graph, entry, record, sense)
    graph.serialize(stream, "turtle")
