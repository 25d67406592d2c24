"""Where a detector's probabilities meet a campaign: what is shown, and what is served first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet

from annotation import queue
from annotation.models import Campaign, Item, Place
from annotation.questions import Label
from corpus.formats.labels import Meaning
from projects.models import Project


@dataclass(frozen=True)
class Suggestion:
    label: Label
    confidence: float


def suggestion(campaign: Campaign, probability: float | None) -> Suggestion | None:
    if probability is None:
        return None
    label = campaign.scheme.main.meaning(Meaning.IDIOMATIC if probability >= 0.5 else Meaning.LITERAL)
    return Suggestion(label, max(probability, 1 - probability)) if label else None


def open_items(project: Project) -> QuerySet[Item]:
    """The instances that annotators will still judge as idiomatic or literal. Gold ones must look like the rest."""
    running = Campaign.objects.of(project).filter(kind=Campaign.Kind.IN_CONTEXT).exclude(state=Campaign.State.CLOSED)
    campaigns = [each for each in running if suggestion(each, 0.0) and suggestion(each, 1.0)]
    return Item.objects.filter(Q(judged__lt=F("needed")), campaign__in=campaigns).exclude(role=Item.Role.QUALIFICATION)


@transaction.atomic
def store(campaign: Campaign, suggester: str, probabilities: Mapping[int, float]) -> None:
    """Record each item's probability of being idiomatic, and put the least certain first."""
    queue.lock_campaign(campaign)
    with connection.cursor() as cursor:
        cursor.execute(
            """UPDATE annotation_item SET probability = scored.p, priority = abs(2 * scored.p - 1), suggester = %s
               FROM unnest(%s::bigint[], %s::float8[]) scored (id, p)
               WHERE annotation_item.id = scored.id AND campaign_id = %s""",
            [suggester, list(probabilities), list(probabilities.values()), campaign.pk],
        )


def show(campaign: Campaign, places: Sequence[Place]) -> dict[int, Suggestion | None]:
    """By item id, what the campaign lets each place see. A place keeps the first suggestion that it was sent."""
    mode = campaign.suggestions
    allowed = [
        p for p in places if mode == Campaign.Suggestions.SHOWN or (mode == Campaign.Suggestions.FIRST and p.first)
    ]
    fresh = [place for place in allowed if place.shown_probability is None and place.item.probability is not None]
    for place in fresh:
        place.shown_probability = place.item.probability
    if fresh:
        with transaction.atomic():
            queue.lock_campaign(campaign)
            Place.objects.bulk_update(fresh, ["shown_probability"])
    return {place.item_id: suggestion(campaign, place.shown_probability) for place in allowed}
