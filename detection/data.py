"""A project's instances and sentences, as examples for a detector."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Decision
from annotation.selection import listed
from corpus.models import Instance, Sentence, split_column
from detection.mice.examples import TRUTH, Example
from projects.models import Project

PLAIN_PER_INSTANCE = 2
UNCHECKED_STEP = 20
Label = tuple[str, Sequence[int] | None]
"""A meaning, and the span if it was corrected."""


def of_instances(ids: Sequence[int], *, tagged: bool = True) -> dict[int, Example]:
    """By id. Without `tagged` they lack the lemmas and tags, which only some baselines read."""
    columns = [f"sentence__{name}" for name in ("language", "word", *(("lemma", "upos", "tag") if tagged else ()))]
    rows = Instance.objects.filter(pk__in=listed(ids)).values_list("pk", "span", "expression__form", "split", *columns)
    return {
        pk: _example(*sentence, id=pk, span=tuple(span), expression=form, split=split)
        for pk, span, form, split, *sentence in rows.order_by("pk")
    }


def _example(language: str, word: str, lemma: str = "", upos: str = "", tag: str = "", **rest: object) -> Example:
    tokens, lemmas, tags = (tuple(split_column(each)) for each in (word, lemma, upos or tag))
    return Example(tokens, language=language, lemmas=lemmas, tags=tags, **rest)  # type: ignore[arg-type]


def of_sentences(sentences: QuerySet[Sentence]) -> Iterator[tuple[int, Example]]:
    for pk, *columns in sentences.values_list("pk", "language", "word", "lemma", "upos", "tag"):
        yield pk, _example(*columns)


def labelled(labels: Mapping[int, Label], *, tagged: bool = True) -> list[Example]:
    """From labels by instance id, in their order."""
    examples = of_instances(list(labels), tagged=tagged)
    return [
        replace(examples[pk], idiomatic=TRUTH[meaning], span=tuple(span or examples[pk].span))
        for pk, (meaning, span) in labels.items()
        if pk in examples
    ]


def labels_in(settled: QuerySet[Decision]) -> dict[int, Label]:
    """Those settled as idiomatic or literal, by instance id."""
    rows = settled.filter(meaning__in=TRUTH).order_by("item__instance")
    return {pk: (meaning, span) for pk, meaning, span in rows.values_list("item__instance", "meaning", "span")}


def without_idioms(project: Project, instances: int) -> list[Example]:
    """A seeded sample of the corpus sentences that have no instance. Outside cupt files, some hide an idiom.

    So only a small part of such a corpus is taken, or a tagger would learn to overlook what it is meant to discover.
    """
    unannotated = Q(original__regex=r"\t_(\n|$)")
    plain = Sentence.objects.filter(source__in=project.sources.ready().filter(is_corpus=True)).exclude(unannotated)
    plain = plain.exclude(Exists(Instance.objects.filter(sentence=OuterRef("pk"))))
    checked, unchecked = (
        list(each.order_by("pk").values_list("pk", flat=True))
        for each in (plain.exclude(original=""), plain.filter(original=""))
    )
    ids = checked + unchecked[UNCHECKED_STEP - 1 :: UNCHECKED_STEP]
    chosen = random.Random(0).sample(ids, min(len(ids), PLAIN_PER_INSTANCE * instances))
    sentences = Sentence.objects.filter(pk__in=listed(chosen)).order_by("pk")
    return [replace(each, idiomatic=False) for _, each in of_sentences(sentences)]
