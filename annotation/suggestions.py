"""Where a detector's probabilities meet a campaign: what is shown, and what is served first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from django.db import connection, transaction
from django.db.models import Case, F, QuerySet, Value, When
from django.db.models.functions import Abs, Coalesce

from annotation import queue
from annotation.models import UNSCORED, Campaign, Item, Place, Reason
from annotation.questions import Label
from corpus.formats.labels import Meaning
from projects.models import Project

BATCH = 2_000
"""Items updated under the campaign's lock at a time, so that no annotator waits for long."""


@dataclass(frozen=True)
class Suggestion:
    label: Label
    confidence: float


def suggestion(campaign: Campaign, probability: float | None) -> Suggestion | None:
    if probability is None:
        return None
    label = campaign.scheme.main.meaning(Meaning.IDIOMATIC if probability >= 0.5 else Meaning.LITERAL)
    return Suggestion(label, max(probability, 1 - probability)) if label else None


def can_suggest(campaign: Campaign) -> bool:
    return campaign.in_context and all(suggestion(campaign, each) for each in (0.0, 1.0))


def open_items(project: Project) -> QuerySet[Item]:
    """The instances that annotators will still judge as idiomatic or literal. Gold ones must look like the rest."""
    campaigns = filter(can_suggest, Campaign.objects.of(project).exclude(state=Campaign.State.CLOSED))
    served = [Item.Role.REGULAR, Item.Role.GOLD]
    return Item.objects.filter(judged__lt=F("needed"), campaign__in=list(campaigns), role__in=served)


def store(campaign: Campaign, suggester: str, probabilities: Mapping[int, float]) -> None:
    """Record each item's probability of being idiomatic. After a strategy's choices, the least certain come first."""
    rows = iter(probabilities.items())
    while batch := dict(islice(rows, BATCH)):
        with transaction.atomic(), connection.cursor() as cursor:
            queue.lock_campaign(campaign)
            cursor.execute(
                """UPDATE annotation_item SET probability = scored.p, suggester = %s,
                       priority = CASE WHEN priority < 0 THEN priority ELSE abs(2 * scored.p - 1) END,
                       reason = CASE WHEN sequence IS NULL AND priority >= 0 THEN %s ELSE reason END
                   FROM unnest(%s::bigint[], %s::float8[]) scored (id, p)
                   WHERE annotation_item.id = scored.id AND campaign_id = %s""",
                [suggester, Reason.UNCERTAIN.value, list(batch), list(batch.values()), campaign.pk],
            )


@transaction.atomic
def put_first(campaign: Campaign, item_ids: Sequence[int], reason: str) -> None:
    """Serve these before all others, in this order, instead of those that were put first before."""
    queue.lock_campaign(campaign)
    queue.unstarted(campaign).filter(priority__lt=0).update(
        priority=Coalesce(Abs(2 * F("probability") - 1), UNSCORED),
        reason=Case(When(probability=None, then=Value(Reason.NEXT)), default=Value(Reason.UNCERTAIN)),
    )
    with connection.cursor() as cursor:
        cursor.execute(
            """UPDATE annotation_item SET priority = -listed.number, reason = %s
               FROM unnest(%s::bigint[]) WITH ORDINALITY listed (id, number)
               WHERE annotation_item.id = listed.id AND campaign_id = %s AND sequence IS NULL AND role = 'regular'""",
            [str(reason), list(reversed(item_ids)), campaign.pk],
        )


def show(campaign: Campaign, places: Sequence[Place]) -> dict[int, Suggestion | None]:
    """By item id, what the campaign lets each place see. A place keeps the first suggestion that it was due."""
    mode = campaign.suggestions
    allowed = [
        p for p in places if mode == Campaign.Suggestions.SHOWN or (mode == Campaign.Suggestions.FIRST and p.first)
    ]
    waiting = [place for place in allowed if place.shown_probability is None and place.hidden_probability is None]
    if fresh := [place for place in waiting if place.item.probability is not None]:
        for place in fresh:
            setattr(place, "hidden_probability" if place.item.control else "shown_probability", place.item.probability)
        with transaction.atomic():
            queue.lock_campaign(campaign)
            Place.objects.bulk_update(fresh, ["shown_probability", "hidden_probability"])
    return {place.item_id: suggestion(campaign, place.shown_probability) for place in allowed}
