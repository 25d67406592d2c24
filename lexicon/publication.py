"""What the public may see of a lexicon, and marking its idioms in a reader's text."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import simplemma
from django.db import transaction
from django.db.models import CharField, Func, JSONField, Value
from django.utils.translation import gettext as _

from annotation.datasets import CLEAR
from corpus.formats.lemmas import dictionary_for, lemmatise
from corpus.formats.tokens import Tokens, tokenise
from corpus.query import matcher
from corpus.query.index import Index, Row, write_index
from lexicon import evidence, finding
from lexicon.article import Article
from lexicon.models import Entry, Lexicon
from projects import audit
from projects.errors import UserError
from projects.models import Project, User

MAX_TEXT = 5_000
MAX_FORMS = 5_000
MAX_GAP = 3


@transaction.atomic
def configure(*, lead: User, project: Project, **fields: object) -> Lexicon:
    if changed := audit.changes(finding.lexicon_of(project), fields):
        Lexicon.objects.filter(pk=project.pk).update(**fields)
        audit.record(project.pk, lead, audit.Action.PUBLISHING_CHANGED, changed)
    return finding.lexicon_of(project)


def quotable_only(lexicon: Lexicon, article: Article) -> Article:
    allowed = {"", *lexicon.quotable}
    senses = (replace(s, examples=tuple(e for e in s.examples if e.source_key in allowed)) for s in article.senses)
    return replace(article, senses=tuple(senses))


def quotable_lines(lexicon: Lexicon, entry: Entry) -> list[evidence.Line]:
    """Only those that people have decided."""
    return [each for each in evidence.lines_of(entry, lexicon.quotable) if each.facets["reading"] in CLEAR]


def sources(lexicon: Lexicon) -> dict[str, str]:
    """The names of the project's texts, and of any other that an example is from, by key."""
    path = Func(Value("$.senses[*].examples[*]"), template="%(expressions)s::jsonpath", output_field=CharField())
    cited = lexicon.project.entries.live().annotate(
        example=Func("content", path, function="jsonb_path_query", output_field=JSONField())
    )
    names = {
        each["source_key"]: each["source"]
        for each in cited.values_list("example", flat=True).iterator()
        if each["source_key"]
    }
    texts = lexicon.project.sources.ready().filter(sentence_count__gt=0)
    return names | {uid.hex: name for uid, name in texts.values_list("uid", "name")}


@dataclass(frozen=True)
class Word:
    text: str
    space: str
    entry: Entry | None


def _matches(lexicon: Lexicon, sentences: Sequence[Tokens], language: str) -> Iterator[tuple[Entry, matcher.Match]]:
    possible = finding.possibly_in(
        lexicon.project.entries.published(), (w for each in sentences for w in each.words), language
    )
    forms = [(entry, form) for entry in possible[:MAX_FORMS] for form in (entry.headword, *entry.article.variants)]
    rows = [
        Row(n, None, language, "\t".join(s.words), "\t".join(lemmatise(s.words, language)), "", "")
        for n, s in enumerate(sentences)
    ]
    if forms:
        with tempfile.TemporaryDirectory() as folder:
            write_index(Path(folder), rows, ())
            for match in matcher.find(
                Index(Path(folder)), [form for _entry, form in forms], language, language, MAX_GAP
            ):
                yield forms[match.form][0], match


def mark(lexicon: Lexicon, text: str) -> list[list[Word]]:
    """Each paragraph's words. Where matches overlap, the one with more words wins. Nothing is stored."""
    if len(text) > MAX_TEXT:
        raise UserError(_("The text can have %s characters at most.") % f"{MAX_TEXT:,}")
    languages = finding.languages(lexicon.project.entries.published())
    rules = dictionary_for(next(iter(languages), "")) or None
    parts = [
        (n, tokenise(each))
        for n, line in enumerate(text.splitlines())
        for each in simplemma.split_sentences(line, rules)
        if each.strip()
    ]
    found = [pair for language in languages for pair in _matches(lexicon, [tokens for _n, tokens in parts], language)]
    owners: dict[tuple[int, int], Entry] = {}
    for entry, match in sorted(found, key=lambda pair: (-len(pair[1].span), pair[1].span[-1] - pair[1].span[0])):
        if owners.keys().isdisjoint(places := [(match.sentence_id, index) for index in match.span]):
            owners |= dict.fromkeys(places, entry)
    paragraphs: dict[int, list[Word]] = {}
    for number, (paragraph, tokens) in enumerate(parts):
        words = (
            Word(word, " " * (n not in tokens.glued), owners.get((number, n))) for n, word in enumerate(tokens.words)
        )
        paragraphs.setdefault(paragraph, []).extend(words)
    return list(paragraphs.values())
