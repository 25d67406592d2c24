"""Everything that the agreement page and its downloads say about a campaign."""

import datetime
from dataclasses import dataclass, replace

import numpy as np
from django.utils.translation import gettext as _

from annotation.agreement import coefficients, pairwise, pooled
from annotation.agreement.pairwise import Pair
from annotation.agreement.pooled import Group, Patterns, Pooled, defined
from annotation.agreement.ratings import Ints
from annotation.evidence import UNCLEAR, Evidence, Filters, Sample
from annotation.models import Campaign
from annotation.questions import Label, Question
from annotation.sway import Sway, measure

EPOCH = datetime.date(1970, 1, 1)
MAX_DAYS = 31
"""Above this many days with judgments, time is shown by week."""


@dataclass(frozen=True)
class Variant:
    """The headline figures under other filters."""

    title: str
    filters: Filters
    result: Pooled


@dataclass(frozen=True)
class LabelRow:
    label: Label
    judgments: int
    share: float | None
    specific: float | None
    """How often another annotator of the same item gave this label too."""
    alpha: float | None
    """This label against all the others."""


@dataclass(frozen=True)
class AnnotatorRow:
    pk: int
    name: str
    counts: list[int]
    observed: float | None
    kappa: float | None
    """Both from the sum of their confusion matrices with everyone else."""

    @property
    def judgments(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True)
class Report:
    campaign: Campaign
    question: Question
    filters: Filters
    sample: Sample
    overall: Pooled
    pairs: list[Pair]
    variants: list[Variant]
    labels: list[LabelRow]
    annotators: list[AnnotatorRow]
    expressions: list[tuple[int, str, Group]]
    """Least agreement first."""
    periods: list[tuple[datetime.date, Group]]
    by_week: bool
    sway: Sway | None

    @property
    def assisted(self) -> int:
        return int(self.sample.assisted.sum())

    @property
    def bulk(self) -> int:
        return int(self.sample.bulk.sum())


def periods_of(sample: Sample) -> tuple[Ints, bool]:
    """Each judgment's day, or its week's Monday, and whether it is the week."""
    by_week = len(np.unique(sample.day)) > MAX_DAYS
    return (sample.day - (sample.day + 3) % 7 if by_week else sample.day), by_week


def build(campaign: Campaign, filters: Filters | None = None) -> Report:
    filters = filters or Filters()
    evidence = Evidence(campaign, filters.question)
    sample = evidence.sample(filters)
    ratings = sample.ratings
    patterns = Patterns(ratings)
    overall, pairs = patterns.pooled(), pairwise.pairs(ratings)
    groups = patterns.grouped(ratings.cluster) if campaign.in_context and ratings.cluster is not None else []
    period, by_week = periods_of(sample)
    return Report(
        campaign=campaign,
        question=evidence.question,
        filters=filters,
        sample=sample,
        overall=overall,
        pairs=pairs,
        variants=_variants(evidence, filters, sample),
        labels=_labels(sample, overall),
        annotators=_annotators(sample, pairs),
        expressions=[(*sample.expressions[g.key], g) for g in sorted(groups, key=lambda g: (g.observed, -g.items))],
        periods=[(EPOCH + datetime.timedelta(group.key), group) for group in patterns.grouped(period)],
        by_week=by_week,
        sway=measure(evidence, filters),
    )


def _variants(evidence: Evidence, filters: Filters, sample: Sample) -> list[Variant]:
    """Only those that would leave something out."""
    others = [(_("Without bulk judgments"), replace(filters, without_bulk=True))]
    if any(label.meaning in UNCLEAR for label in sample.labels):
        others.insert(0, (_("Without “don't know” and “vague”"), replace(filters, without_unclear=True)))
    if sample.assisted.any():
        others.append((_("Without judgments made with a suggestion on screen"), replace(filters, assisted="without")))
        others.append((_("Only items where someone saw a suggestion"), replace(filters, assisted="only")))
    samples = [(title, other, evidence.sample(other)) for title, other in others]
    return [
        Variant(title, other, pooled.pooled(each.ratings))
        for title, other, each in samples
        if len(each.ratings.item) < len(sample.ratings.item)
    ]


def _labels(sample: Sample, overall: Pooled) -> list[LabelRow]:
    matrix, rows = overall.coincidences, []
    for index, label in enumerate(sample.labels):
        both, given = matrix[index, index], matrix[index].sum()
        against_rest = np.array([[both, given - both], [given - both, matrix.sum() - 2 * given + both]])
        alpha = defined(float(coefficients.alpha(against_rest, "nominal", np.arange(2.0))))
        share = given / overall.judgments if overall.judgments else None
        rows.append(LabelRow(label, round(given), share, both / given if given else None, alpha))
    return rows


def _annotators(sample: Sample, pairs: list[Pair]) -> list[AnnotatorRow]:
    ratings, width = sample.ratings, len(sample.labels)
    tables = np.zeros((len(ratings.annotators), width, width))
    for pair in pairs:
        tables[pair.first] += pair.table
        tables[pair.second] += pair.table.T
    counts = np.bincount(ratings.annotator * width + ratings.label, minlength=len(tables) * width).reshape(-1, width)
    observed, kappas = coefficients.observed(tables), coefficients.kappa(tables, 1 - np.eye(width))
    return [
        AnnotatorRow(sample.annotator_ids[n], name, counts[n].tolist(), defined(observed[n]), defined(kappas[n]))
        for n, name in enumerate(ratings.annotators)
        if counts[n].any()
    ]


@dataclass(frozen=True)
class Cell:
    """Which lines a figure of the report stands on. Whatever is None does not narrow them."""

    first: int | None = None
    first_label: str = ""
    second: int | None = None
    second_label: str = ""
    period: datetime.date | None = None
    disagreeing: bool = False


def items_behind(campaign: Campaign, filters: Filters, cell: Cell) -> list[int]:
    sample = Evidence(campaign, filters.question).sample(filters)
    ratings = sample.ratings
    counts = ratings.counts()
    # An annotator's own label counts include the items that nobody else judged; every other figure leaves them out.
    keep = counts.sum(1) >= (1 if cell.first and not cell.second else 2)
    for person, label in [(cell.first, cell.first_label), (cell.second, cell.second_label)]:
        match = np.ones(len(ratings.item), dtype=bool)
        if person:
            match &= np.array(sample.annotator_ids, dtype=np.intp)[ratings.annotator] == person
        if label:
            match &= np.array(ratings.labels)[ratings.label] == label
        keep &= ratings.per_item(match)
    if cell.period:
        keep &= ratings.per_item(periods_of(sample)[0]) == (cell.period - EPOCH).days
    if cell.disagreeing:
        keep &= (counts > 0).sum(1) > 1
    ids: list[int] = sample.item_ids[np.flatnonzero(keep)].tolist()
    return ids
