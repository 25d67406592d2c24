"""Hits and candidates as tables."""

from collections.abc import Iterable, Iterator, Sequence

from corpus import expressions, indexes, search
from corpus.formats.concordance import parts_of
from corpus.query.candidates import Candidate
from corpus.query.measures import TITLES

MAX_METADATA = 20


def hit_rows(result: search.Result) -> Iterator[list[str]]:
    """With a header. It can be imported again as a concordance."""
    keys = list(dict.fromkeys(key for source in result.sources for key in indexes.of(source).metadata))[:MAX_METADATA]
    yield ["left", "hit", "right", "expression", "language", "file", *(f"doc {key}" for key in keys)]
    for each in search.found(result):
        sentence = each.sentence
        meta, lemmas = sentence.document.meta if sentence.document else {}, sentence.lemmas
        about = [expressions.form_of(lemmas[index] for index in each.span), sentence.language, each.source.name]
        yield [*parts_of(sentence.tokens, sentence.glued, each.span), *about, *(str(meta.get(key, "")) for key in keys)]


def candidate_rows(candidates: Iterable[Candidate]) -> Iterator[Sequence[object]]:
    yield ["expression", *TITLES]
    yield from ([each.expression, *(each.scores[name] for name in TITLES)] for each in candidates)
