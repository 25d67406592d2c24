"""How far a campaign is, and how each annotator is doing."""

import datetime
from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Aggregate, Count, FloatField, Max, Q, Sum
from django.db.models.fields.json import KT
from django.utils import timezone

from annotation import decisions, gold
from annotation.models import Annotator, Campaign, Item, Judgment, Place

RECENT = datetime.timedelta(days=7)


class Median(Aggregate):
    template = "percentile_cont(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = FloatField()


@dataclass(frozen=True)
class Progress:
    items: int
    judged: int
    needed: int
    decided: int
    disputed: int
    accepted: int
    """From a model, and counted in none of the above."""

    @property
    def share(self) -> float:
        return self.judged / self.needed if self.needed else 0.0


@dataclass(frozen=True)
class Habits:
    annotator: Annotator
    judged: int
    bulk: int
    skipped: int
    surplus: int
    seconds: float | None
    """The median for a line, outside bulk actions."""
    last_seen: datetime.datetime | None
    shares: list[float | None]
    """Of each label of the first question."""
    hidden_gold: gold.Accuracy
    qualification: gold.Accuracy


@dataclass(frozen=True)
class Pace:
    per_day: float
    """Judgments, over the last week or since the first one."""
    days_left: float | None
    hours_left: float | None
    """Of annotators' own time, at the median for a line."""


def progress(campaign: Campaign) -> Progress:
    regular = campaign.items.filter(role=Item.Role.REGULAR)
    sums = regular.aggregate(items=Count("pk"), judged=Sum("judged", default=0), needed=Sum("needed", default=0))
    return Progress(
        **sums,
        decided=regular.filter(decisions.IS_DECIDED).count(),
        disputed=decisions.disputes(campaign).count(),
        accepted=campaign.items.filter(role=Item.Role.ACCEPTED).count(),
    )


def pace(campaign: Campaign, done: Progress) -> Pace:
    made_here = Judgment.objects.filter(annotator__campaign=campaign, counted=True, save_id__isnull=False)
    now, left = timezone.now(), done.needed - done.judged
    first = made_here.order_by("pk").values_list("created_at", flat=True).first() or now
    days = max(1.0, min(now - first, RECENT) / datetime.timedelta(days=1))
    per_day = made_here.filter(created_at__gte=now - RECENT).count() / days
    median = made_here.filter(bulk=False).aggregate(median=Median("milliseconds"))["median"]
    return Pace(per_day, left / per_day if per_day else None, left * median / 3_600_000 if median else None)


def habits(campaign: Campaign) -> list[Habits]:
    question = campaign.scheme.main
    judgments = Judgment.objects.filter(annotator__campaign=campaign)
    counted = judgments.filter(counted=True, item__role=Item.Role.REGULAR)
    labels: dict[int, Counter[str]] = defaultdict(Counter)
    given = counted.annotate(label=KT(f"answers__{question.name}")).values_list("annotator", "label")
    for annotator, label, count in given.annotate(Count("pk")):
        labels[annotator][label] = count
    medians = dict(counted.filter(bulk=False).values_list("annotator").annotate(median=Median("milliseconds")))
    skipped = Place.objects.filter(annotator__campaign=campaign, state=Place.State.SKIPPED)
    skips = dict(skipped.values_list("annotator").annotate(Count("pk")))
    hidden, qualifying = (gold.accuracies(campaign, role) for role in (Item.Role.GOLD, Item.Role.QUALIFICATION))
    people = campaign.annotators.select_related("user").annotate(
        bulk=Count("judgments", filter=Q(judgments__bulk=True, judgments__counted=True)),
        surplus=Count("judgments", filter=Q(judgments__surplus=True)),
        last_seen=Max("judgments__created_at", filter=Q(judgments__save_id__isnull=False)),
    )
    return [
        Habits(
            annotator=each,
            judged=(total := labels[each.pk].total()),
            bulk=each.bulk,
            skipped=skips.get(each.pk, 0),
            surplus=each.surplus,
            seconds=median / 1000 if (median := medians.get(each.pk)) else None,
            last_seen=each.last_seen,
            shares=[labels[each.pk][label.name] / total if total else None for label in question.labels],
            hidden_gold=hidden[each.pk],
            qualification=qualifying[each.pk],
        )
        for each in people.order_by("pk")
    ]
