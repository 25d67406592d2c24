"""Proposing an entry's examples."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from annotation import decisions
from corpus import indexes, lines
from corpus.formats.labels import Meaning
from corpus.models import Instance, Source
from lexicon import gdex
from lexicon.article import MAX_TEXT, Example, Range
from projects.models import Project

SHOWN = 3
PROPOSED = {Meaning.IDIOMATIC: 8, Meaning.LITERAL: 1}
CONSIDERED = 500
MIN_CORPUS = 50_000
RARE = 3
"""In a text of at least that many tokens, a word is rare if it occurs fewer times than this."""


def example_of(instance: Instance, span: Sequence[int] | None = None, *, literal: bool = False) -> Example:
    line, marks = lines.line_of(instance, span), list[Range]()
    position, joined = len(line.left), False
    for word in line.hit:
        if word.marked:
            marks.append((marks.pop()[0] if joined else position, position + len(word.text)))
        position, joined = position + len(word.text + word.space), word.marked
    return Example(line.text, tuple(marks), literal, instance.source.name, instance.source.uid.hex, instance.pk)


def _rare_words(instances: Sequence[Instance]) -> set[str]:
    words: dict[Source, set[str]] = defaultdict(set)
    for each in instances:
        if each.source.token_count >= MIN_CORPUS:
            words[each.source].update(each.sentence.tokens)
    columns = [(indexes.of(source).columns["word"], own) for source, own in words.items()]
    return {column.values[n] for column, own in columns for n in column.find(own) if column.frequencies[n] < RARE}


def proposed(
    project: Project,
    expression_ids: Collection[int],
    taken: Collection[Example] = (),
    other_senses: Collection[str] = (),
) -> list[Example]:
    """From people's decisions: the best idiomatic ones, and the best literal one for contrast. No sentence twice."""
    current, seen, found = (
        decisions.current(project, expression__in=expression_ids),
        {each.text for each in taken},
        list[Example](),
    )
    for meaning, count in PROPOSED.items():
        own = current.filter(meaning=meaning).exclude(item__instance__sense_line__sense__in=other_senses)
        settled = own.select_related("item__instance__sentence", "item__instance__source").order_by("item")[:CONSIDERED]
        pairs = [(each.item.instance, each.span or each.item.instance.span) for each in settled if each.item.instance]
        rare, goal = _rare_words([instance for instance, _span in pairs]), len(found) + count
        for instance, span in sorted(
            pairs, key=lambda p: -gdex.score(p[0].sentence.tokens, p[1], p[0].sentence.language, rare)
        ):
            if (
                len(found) < goal
                and (example := example_of(instance, span, literal=meaning == Meaning.LITERAL)).text not in seen
            ):
                seen.add(example.text)
                found += [example] * (len(example.text) <= MAX_TEXT)
    return found
