"""Storing instances that were found by a search or by matching."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import transaction

from corpus import expressions
from corpus.models import Instance, Source
from projects.bulk import copy_rows, reserve_ids

BATCH = 5_000


class Occurrence(NamedTuple):
    source: Source
    sentence_id: int
    name: expressions.Name
    span: tuple[int, ...]


class Kept(NamedTuple):
    instance_id: int
    expression_id: int
    new: bool


@transaction.atomic
def keep(occurrences: Iterable[Occurrence]) -> list[Kept]:
    """An instance of the same expression that already covers some of those tokens is the same occurrence."""
    by_source: dict[Source, list[Occurrence]] = defaultdict(list)
    for each in occurrences:
        by_source[each.source].append(each)
    return [
        kept
        for source, own in by_source.items()
        for start in range(0, len(own), BATCH)
        for kept in _keep(source, own[start : start + BATCH])
    ]


def _keep(source: Source, occurrences: Sequence[Occurrence]) -> list[Kept]:
    ids = expressions.ensure(source, (each.name for each in occurrences))
    stored: dict[tuple[int, int], list[tuple[int, list[int]]]] = defaultdict(list)
    existing = Instance.objects.filter(sentence__in={each.sentence_id for each in occurrences}).order_by("pk")
    for pk, sentence, expression, span in existing.values_list("pk", "sentence", "expression", "span"):
        stored[sentence, expression].append((pk, span))
    kept, rows, fresh = [], [], iter(reserve_ids(Instance, len(occurrences)))
    for each in occurrences:
        expression = ids[each.name]
        same = next((pk for pk, span in stored[each.sentence_id, expression] if set(span) & set(each.span)), None)
        kept.append(Kept(same or next(fresh), expression, new=same is None))
        if same is None:
            rows.append((kept[-1].instance_id, source.pk, each.sentence_id, expression, list(each.span)))
    copy_rows(Instance, "id source_id sentence_id expression_id span", rows)
    return kept
