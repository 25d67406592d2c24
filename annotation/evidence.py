"""A campaign's judgments as arrays, and the part of them that a report is about."""

from dataclasses import dataclass, replace

import numpy as np
from django.db import connection
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from annotation.agreement.ratings import Ints, Ratings
from annotation.datasets import annotator_names
from annotation.models import Campaign
from annotation.questions import Label, Question
from corpus.formats.labels import NOT_THIS, Meaning
from corpus.models import Expression

UNCLEAR = (Meaning.UNSURE, Meaning.VAGUE, NOT_THIS)
Mask = NDArray[np.bool_]

# One binary value for the whole campaign: a Python object for each judgment would take most of the report's time.
_QUERY = """
SELECT string_agg(
    int8send(j.item_id) || int8send(j.annotator_id) || int8send(i.expression_id)
    || int8send(floor(date_part('epoch', j.created_at) / 86400)::bigint)
    || int8send(coalesce(array_position(%s::text[], j.answers ->> %s), 0) - 1)
    || int8send(j.bulk::int + 2 * (j.shown_probability IS NOT NULL)::int + 4 * (i.role <> 'regular')::int
                + 8 * (i.control IS TRUE)::int), '')
FROM annotation_judgment j JOIN annotation_item i ON i.id = j.item_id
WHERE i.campaign_id = %s AND j.counted
"""
_BULK, _ASSISTED, _GOLD, _CONTROL = 1, 2, 4, 8


@dataclass(frozen=True)
class Filters:
    question: str = ""
    without_unclear: bool = False
    without_bulk: bool = False
    assisted: str = ""
    """`without` drops judgments made with a suggestion on screen; `only` keeps the items that have one, and `control`
    those where chance hid it."""
    expression: int | None = None


@dataclass(frozen=True)
class Sample:
    """The judgments that pass the filters."""

    ratings: Ratings
    labels: list[Label]
    item_ids: Ints
    """By `ratings.item`."""
    expressions: list[tuple[int, str]]
    """Id and form, by `ratings.cluster`."""
    annotator_ids: list[int]
    day: Ints
    """Of each judgment, counted from 1970 in UTC."""
    assisted: Mask
    bulk: Mask
    left_out: dict[str, int]
    """Judgments, by reason."""


class Evidence:
    def __init__(self, campaign: Campaign, question_name: str = "") -> None:
        self.campaign = campaign
        questions = campaign.scheme.questions
        self.question: Question = next((each for each in questions if each.name == question_name), questions[0])
        names = [*(label.name for label in self.question.labels), NOT_THIS]
        self._labels = [label for name in names if (label := self.question.label(name))]
        with connection.cursor() as cursor:
            cursor.execute(_QUERY, [names, self.question.name, campaign.pk])
            packed = cursor.fetchone()[0]
        item, annotator, expression, self._day, self._label, self._flags = (
            np.frombuffer(packed or b"", dtype=">i8").reshape(-1, 6).T.astype(np.intp, order="C")
        )
        self._item_ids, self._item = np.unique(item, return_inverse=True)
        # Both are numbered in the order of their names, as when the raw matrix is read, so the resamples are the same.
        self._annotators, self._annotator = _by_name(annotator, annotator_names([campaign]))
        forms = Expression.objects.filter(pk__in=campaign.items.values("expression")).values_list("pk", "form")
        self._expressions, self._cluster = _by_name(expression, dict(forms))
        self._expression = expression

    def sample(self, filters: Filters) -> Sample:
        keep: Mask = self._label >= 0
        if filters.expression:
            keep &= self._expression == filters.expression
        not_this = self._label == len(self._labels) - 1
        unclear = np.isin(self._label, [n for n, label in enumerate(self._labels) if label.meaning in UNCLEAR])
        assisted, bulk = self._flags & _ASSISTED > 0, self._flags & _BULK > 0
        rules = [
            (_("on gold and qualification items"), True, self._flags & _GOLD > 0),
            (_("of “not this expression”, which is not on the scale"), self.question.level != "nominal", not_this),
            (_("of “don't know”, “vague” or “not this expression”"), filters.without_unclear, unclear),
            (_("made in bulk"), filters.without_bulk, bulk),
            (_("made with a suggestion on screen"), filters.assisted == "without", assisted),
        ]
        if filters.assisted == "only":
            rules.append(
                (_("on items where nobody saw a suggestion"), True, ~np.isin(self._item, self._item[assisted]))
            )
        if filters.assisted == "control":
            rules.append((_("outside the control share"), True, self._flags & _CONTROL == 0))
        left_out = {}
        for reason, applies, hit in rules:
            if applies and (count := int((hit & keep).sum())):
                left_out[reason] = count
                keep &= ~hit
        possible = [not (filters.without_unclear and label.meaning in UNCLEAR) for label in self._labels]
        possible[-1] = bool((not_this & keep).any())
        labels = [label for label, kept in zip(self._labels, possible, strict=True) if kept]
        names = [name for _pk, name in self._annotators]
        ratings = Ratings(self._item, self._annotator, self._label, names, [], self.question.level, self._cluster)
        ratings = ratings.where(keep)
        ratings = replace(
            ratings, label=(np.cumsum(possible) - 1)[ratings.label], labels=[each.name for each in labels]
        )
        people = [pk for pk, _name in self._annotators]
        return Sample(
            ratings,
            labels,
            self._item_ids,
            self._expressions,
            people,
            self._day[keep],
            assisted[keep],
            bulk[keep],
            left_out,
        )


def _by_name(ids: Ints, names: dict[int, str]) -> tuple[list[tuple[int, str]], Ints]:
    distinct, inverse = np.unique(ids, return_inverse=True)
    ordered = sorted(((pk, names[pk]) for pk in distinct.tolist()), key=lambda pair: pair[1])
    number = {pk: index for index, (pk, _name) in enumerate(ordered)}
    return ordered, np.array([number[pk] for pk in distinct.tolist()], dtype=np.intp)[inverse]
