"""Searching a project's texts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from django.utils.translation import gettext as _

from corpus import indexes, lines
from corpus.models import Sentence, Source
from corpus.query import engine, syntax, words
from corpus.query.candidates import Candidates
from corpus.query.hits import Hits
from projects.errors import UserError
from projects.models import Project

MAX_FILTER_VALUES = 100
MAX_FILTERS = 6
BATCH = 2_000


@dataclass(frozen=True)
class Search:
    query: str
    """Plain words, or CQL."""
    source: int | None = None
    metadata: Sequence[tuple[str, str]] = ()
    ends_only: bool = False
    only: Sequence[str] = ()
    """Keep the hits of these candidates alone."""
    sample: int | None = None
    seed: int = 1
    order: str = ""


@dataclass(frozen=True)
class Result:
    cql: str
    sources: list[Source]
    hits: Hits
    total: int
    """Before sampling."""
    notes: list[str]

    def candidates(self) -> Candidates:
        return Candidates(self.hits, [source.is_corpus for source in self.sources])


@dataclass(frozen=True)
class Found:
    source: Source
    sentence: Sentence
    span: tuple[int, ...]

    @property
    def line(self) -> lines.Line:
        return lines.lay_out(self.sentence.tokens, self.sentence.glued, self.span)


def searchable(project: Project, source: int | None = None) -> list[Source]:
    sources = project.sources.ready().filter(sentence_count__gt=0)
    return list(sources.filter(pk=source) if source else sources)


def _check_attributes(sources: Sequence[Source], query: syntax.Query) -> list[str]:
    notes = []
    for name in sorted({test.attribute for test in syntax.tests_in(query.pattern)} & {"tag", "upos"}):
        lacking = [source.name for source in sources if name not in source.attributes]
        if len(lacking) == len(sources):
            other = "upos" if name == "tag" else "tag"
            if any(other in source.attributes for source in sources):
                raise UserError(
                    _("These texts have no “%(name)s”. Their tags are in “%(other)s”.") % {"name": name, "other": other}
                )
            advice = _(
                "These texts have no “%s”, because they are not tagged. Import them as tagged CoNLL-U or vertical "
                "files, or as plain text with a spaCy pipeline. Until then, search by word or lemma."
            )
            raise UserError(advice % name)
        if lacking:
            notes.append(_("These have no “%(name)s”: %(files)s.") % {"name": name, "files": ", ".join(lacking[:10])})
    return notes


def _check_metadata(sources: Sequence[Source], query: syntax.Query) -> None:
    for test in syntax.tests_in(syntax.All(query.documents)):
        known = sorted({engine.metadata_name(key) for source in sources for key in indexes.of(source).metadata})
        if test.attribute.casefold() not in known:
            message = _("No document has the metadata “%(name)s”. They have: %(known)s.")
            raise UserError(message % {"name": test.attribute, "known": ", ".join(known[:40]) or _("none")})


def run(project: Project, search: Search, seconds: float = engine.SECONDS) -> Result:
    sources = searchable(project, search.source)
    cql = words.as_cql(search.query, sorted({language for source in sources for language in source.languages}))
    for key, value in search.metadata:
        cql += f" within <doc {engine.metadata_name(key)}=={syntax.quote(value)}/>"
    query = syntax.parse(cql)
    if not sources:
        raise UserError(_("There are no texts to search yet. Import a corpus or a concordance first."))
    notes = _check_attributes(sources, query)
    _check_metadata(sources, query)
    opened = [indexes.of(source) for source in sources]
    result = Result(
        cql, sources, Hits.find(opened, query, engine.Deadline(seconds), ends_only=search.ends_only), 0, notes
    )
    hits = result.hits
    if search.only:
        candidates = result.candidates()
        hits = hits[np.flatnonzero(np.isin(candidates.of_hit, candidates.named(search.only)))]
    total = len(hits)
    hits = hits.sample(search.sample, search.seed) if search.sample else hits
    return replace(result, hits=hits.sorted_by(search.order) if search.order else hits, total=total)


def found(result: Result, hits: Hits | None = None) -> Iterator[Found]:
    """The lines of all hits, or of some of them."""
    hits = result.hits if hits is None else hits
    for start in range(0, len(hits), BATCH):
        located = hits[start : start + BATCH].located()
        sentences = (
            Sentence.objects.select_related("document")
            .defer("original")
            .in_bulk({each.sentence_id for each in located})
        )
        yield from (Found(result.sources[each.part], sentences[each.sentence_id], each.span) for each in located)


def filters(sources: Sequence[Source]) -> dict[str, list[str]]:
    """The metadata with few enough values to choose from. CQL reaches the rest."""
    values: dict[str, set[str]] = {}
    for source in sources:
        for key, (own, _documents) in indexes.of(source).metadata.items():
            values.setdefault(key, set()).update(own[1 : MAX_FILTER_VALUES + 2])
    fitting = [key for key, own in values.items() if 1 < len(own) <= MAX_FILTER_VALUES]
    return {key: sorted(values[key]) for key in sorted(fitting, key=lambda key: len(values[key]))[:MAX_FILTERS]}


def common_tags(sources: Sequence[Source], name: str) -> list[str]:
    counts: Counter[str] = Counter()
    for column in (indexes.of(source).columns[name] for source in sources if name in source.attributes):
        counts.update(dict(zip(column.values, column.frequencies.tolist(), strict=True)))
    return [tag for tag, _count in counts.most_common(17) if tag]


def presets(sources: Sequence[Source]) -> dict[str, str]:
    """Queries for candidates, by title, in the tags that the texts have."""
    word = r'[lemma="\p{L}[\p{L}\p{M}' + "'-]*\"]"
    queries = {_("Two lemmas"): f"{word}{{2}}", _("Three lemmas"): f"{word}{{3}}"}
    if "NOUN" in common_tags(sources, "upos"):
        verb, adjective, noun = '[upos="VERB"]', '[upos="ADJ"]', '[upos="NOUN"]'
    elif any("tag" in source.attributes for source in sources):  # Penn, CLAWS, STTS, MULTEXT-East, JOS and their like
        jos = any(tag.startswith("Gg") or tag.startswith("So") for tag in common_tags(sources, "tag"))
        tags = ("Gg.*", "P[pds].*", "So.*") if jos else ("V.*", "JJ.*|ADJ.*|AJ.*|A[gspf].*|A", "N.*|S")
        verb, adjective, noun = (f'[tag="{tag}"]' for tag in tags)
    else:
        return queries
    return {_("Verb + noun"): f"{verb} {noun}", _("Adjective + noun"): f"{adjective} {noun}", **queries}
