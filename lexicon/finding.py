"""Finding entries: by word, by letter, by theme, and in a reader's text.

An entry's words are lexemes of a tsvector, each behind a letter for its role. They are made here, since PostgreSQL's
own parser and case rules depend on its locale.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import BooleanField
from django.db.models.expressions import RawSQL

from corpus.formats.lemmas import lemmatise
from corpus.keys import folded
from corpus.query.forms import Speller
from lexicon import alphabet
from lexicon.article import Article, Gloss
from lexicon.models import Entry, EntryQuerySet, Lexicon
from projects.models import Project

HEAD, MEANING, ANCHOR, RELATED = "hmar"
MAX_WORD = 40
MAX_QUERY_WORDS = 12
RESULTS = 40


def _lexemes(role: str, words: Iterable[str]) -> set[str]:
    return {
        f"'{role}{bare[:MAX_WORD]}'"
        for word in words
        if (bare := "".join(alphabet.words_of(alphabet.bare_letters(word))))
    }


def _with_lemmas(texts: Iterable[str], language: str) -> Iterator[str]:
    for text in texts:
        words = alphabet.words_of(text)
        yield from [*words, *lemmatise(words, language)]


def _anchors(article: Article) -> Iterator[str]:
    """For each form, a word that any occurrence must have."""
    speller = _speller(article.language)
    for form in (article.headword, *article.variants):
        for words in speller.variants(form):
            yield from max((word.keys for word in words if not word.optional), key=lambda keys: min(map(len, keys)))


_speller = lru_cache(Speller)


def columns(article: Article, glosses: Iterable[Gloss]) -> dict[str, Any]:
    """What an entry is found by. Only approved explanations count, since readers search too."""
    lexemes = _lexemes(HEAD, _with_lemmas([article.headword, *article.variants], article.language))
    lexemes |= _lexemes(MEANING, _with_lemmas((each.definition for each in article.senses), article.language))
    others = [*article.themes, *(text for sense in article.senses for _code, text in sense.equivalents)]
    lexemes |= _lexemes(
        MEANING, _with_lemmas([*others, *(each.text for each in glosses if article.sense(each.sense))], "")
    )
    lexemes |= _lexemes(ANCHOR, _anchors(article)) | {f"'{RELATED}{each}'" for each in article.related}
    sort_key, letter = alphabet.filing(article.headword, article.language)
    return {
        "headword": article.headword,
        "key": folded(article.headword),
        "language": article.language,
        "status": article.status,
        "themes": list(article.themes),
        "sort_key": sort_key,
        "letter": letter,
        "search": " ".join(sorted(lexemes)),
    }


def _matching(entries: EntryQuerySet, query: str) -> EntryQuerySet:
    return entries.filter(RawSQL("search @@ %s::tsquery", [query], output_field=BooleanField()))


def search(entries: EntryQuerySet, typed: str, languages: Iterable[str]) -> list[Entry]:
    """Those whose headword has all the words, and then those that have them in a meaning or a theme too."""
    words = alphabet.words_of(typed.casefold())[:MAX_QUERY_WORDS]
    lemmas = [
        {
            lemma
            for code in languages
            for each in alphabet.spellings(word, code)
            for spelling in (each, each.title())
            for lemma in _speller(code).of_token(spelling)
        }
        for word in words
    ]
    found: dict[int, Entry] = {}
    for roles in (HEAD, HEAD + MEANING) if words else ():
        options = [
            [
                lexeme
                for role in roles
                for lexeme in (*(f"{each}:*" for each in _lexemes(role, [word])), *_lexemes(role, own))
            ]
            for word, own in zip(words, lemmas, strict=True)
        ]
        query = " & ".join(f"({' | '.join(each)})" for each in options if each)
        if len(found) < RESULTS and query:
            exact = _matching(entries, query).filter(key=folded(typed))
            found |= {each.pk: each for each in [*exact, *_matching(entries, query).in_order()[:RESULTS]]}
    return list(found.values())[:RESULTS]


def possibly_in(entries: EntryQuerySet, tokens: Iterable[str], language: str) -> EntryQuerySet:
    lexemes = _lexemes(ANCHOR, (key for token in set(tokens) for key in _speller(language).of_token(token)))
    return _matching(entries.filter(language=language), " | ".join(lexemes)) if lexemes else entries.none()


def related_to(entries: EntryQuerySet, entry: Entry) -> list[Entry]:
    """A relation shows at both its ends."""
    both = [*entries.filter(uid__in=entry.article.related), *_matching(entries, f"'{RELATED}{entry.uid}'")]
    return sorted(set(both) - {entry}, key=lambda each: bytes(each.sort_key))


def letters(entries: EntryQuerySet, language: str) -> list[str]:
    return sorted(
        entries.order_by().values_list("letter", flat=True).distinct(), key=lambda each: alphabet.filing(each, language)
    )


def languages(entries: EntryQuerySet) -> list[str]:
    """Each is one step in the index, where DISTINCT would read it all."""
    found: list[str] = []
    codes = entries.order_by("language").values_list("language", flat=True)
    while (code := (codes.filter(language__gt=found[-1]) if found else codes).first()) is not None:
        found.append(code)
    return found


@transaction.atomic
def lexicon_of(project: Project) -> Lexicon:
    """After an upgrade of ICU, its sort keys are made again."""
    lexicon = Lexicon.objects.get_or_create(project=project, defaults={"collation": alphabet.VERSION})[0]
    if lexicon.collation != alphabet.VERSION:
        entries = list(project.entries.select_for_update(no_key=True).only("project", "headword", "language"))
        for each in entries:
            each.sort_key, each.letter = alphabet.filing(each.headword, each.language)
        Entry.objects.bulk_update(entries, ["sort_key", "letter"], 1_000)
        Lexicon.objects.filter(pk=lexicon.pk).update(collation=alphabet.VERSION)
    lexicon.project = project
    return lexicon
