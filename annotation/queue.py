"""Serves items so that each gets exactly its number of different annotators.

One lock per campaign orders every change, and there are two lanes. Unstarted items wait in priority order. A started
item has a rising sequence number, and each annotator keeps a cursor over those numbers, so that being far ahead of the
others costs nothing. When a place opens again, the item gets a new number and so comes before every cursor.
"""

import random
from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Case, Exists, F, Model, OuterRef, QuerySet, When
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import lottery
from annotation.models import Annotator, Campaign, Item, Place, Reason
from projects import rows
from projects.errors import UserError
from projects.locks import Lock, lock

SHEET = 25
ACTIVE_SHEET = 10
"""Lines that are held cannot be reordered, so under active learning nobody gets far ahead of the model."""
SHEETS_HELD = 4
LEASE = timedelta(minutes=30)


def lock_campaign(campaign: Campaign) -> None:
    """Take the campaign's lock until the transaction ends, and read what may have changed while waiting for it."""
    lock(Lock.CAMPAIGN, campaign.pk)
    names = "state, overlap, policy, last_sequence, active, random_credit"
    _assign(campaign, names, rows.run(f"SELECT {names} FROM annotation_campaign WHERE id = %s", campaign.pk))


def lock_for(annotator: Annotator) -> None:
    """The same, for a change that an annotator makes. It renews their lease."""
    lock_campaign(annotator.campaign)
    names = "active, cursor, served, qualification"
    renewal = f"UPDATE annotation_annotator SET lease_until = %s WHERE id = %s RETURNING {names}"
    _assign(annotator, names, rows.run(renewal, timezone.now() + LEASE, annotator.pk))


def _assign(row: Model, names: str, found: Sequence[tuple[object, ...]]) -> None:
    if not found:
        raise UserError(_("This campaign has been removed."))
    for name, value in zip(names.split(", "), found[0], strict=True):
        setattr(row, name, value)


def renumber(campaign: Campaign, item_ids: Sequence[int], *, taken: int = 0) -> None:
    """Put the items, in that order, at the end of the started lane, and change their count of places taken."""
    if not item_ids:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            """UPDATE annotation_item SET sequence = %s + listed.number, taken = taken + %s
               FROM unnest(%s::bigint[]) WITH ORDINALITY listed (id, number) WHERE annotation_item.id = listed.id""",
            [campaign.last_sequence, taken, list(item_ids)],
        )
    campaign.last_sequence += len(item_ids)
    campaign.save(update_fields=["last_sequence"])


def give_up(campaign: Campaign, places: QuerySet[Place], state: Place.State) -> None:
    """Open held places to others."""
    places = places.filter(state=Place.State.HELD)
    waiting = list(places.filter(item__role=Item.Role.REGULAR).order_by("pk").values_list("item", flat=True))
    places.update(state=state)
    renumber(campaign, waiting, taken=-1)


def release(campaign: Campaign, annotator: Annotator) -> None:
    give_up(campaign, annotator.places.all(), Place.State.LAPSED)
    Annotator.objects.filter(pk=annotator.pk).update(lease_until=None)


def _new_to(annotator: Annotator, items: QuerySet[Item]) -> QuerySet[Item]:
    had = Place.objects.filter(item=OuterRef("pk"), annotator=annotator).exclude(state=Place.State.LAPSED)
    return items.filter(~Exists(had), campaign=annotator.campaign_id)


def _started(annotator: Annotator) -> QuerySet[Item]:
    items = Item.objects.filter(sequence__gt=annotator.cursor, taken__lt=F("needed"))
    return _new_to(annotator, items).order_by("sequence")


def unstarted(campaign: Campaign) -> QuerySet[Item]:
    return campaign.items.filter(sequence=None, role=Item.Role.REGULAR).order_by("priority", "pk")


def remaining(annotator: Annotator) -> int:
    """How many more items could still come to this annotator, if nobody else took them."""
    held = annotator.places.filter(state=Place.State.HELD).count()
    return held + _started(annotator).count() + unstarted(annotator.campaign).count()


def is_qualifying(annotator: Annotator) -> bool:
    pending = annotator.qualification == Annotator.Qualification.PENDING
    return pending and annotator.campaign.items.filter(role=Item.Role.QUALIFICATION).exists()


@transaction.atomic
def next_places(annotator: Annotator, on_screen: Collection[int] = ()) -> list[Place]:
    """The next sheet: what the annotator holds but does not have on screen, topped up from the queue."""
    campaign = annotator.campaign
    lock_for(annotator)
    if campaign.state != Campaign.State.OPEN or not annotator.active:
        return []
    if annotator.qualification == Annotator.Qualification.FAILED:
        return []
    for absent in campaign.annotators.filter(lease_until__lt=timezone.now()):
        release(campaign, absent)

    held = annotator.places.filter(state=Place.State.HELD)
    qualifying = is_qualifying(annotator)
    if qualifying:
        held = held.filter(item__role=Item.Role.QUALIFICATION)
    holding = set(held.values_list("item", flat=True))
    size = ACTIVE_SHEET if campaign.active else SHEET
    wanted = min(size - len(holding - set(on_screen)), SHEETS_HELD * size - len(holding))
    if wanted > 0 and qualifying:
        tests = _new_to(annotator, Item.objects.filter(role=Item.Role.QUALIFICATION)).order_by("pk")[:wanted]
        _hold([Place(item=item, annotator=annotator, reason=Reason.GOLD) for item in tests])
    elif wanted > 0:
        _hold(_with_gold(annotator, _take(annotator, wanted)))
        annotator.save(update_fields=["cursor", "served"])
    unseen = held.exclude(item__in=on_screen).select_related("item__expression", "item__instance__sentence")
    return list(unseen.order_by("pk")[: 2 * SHEET])


def _take(annotator: Annotator, wanted: int) -> list[Place]:
    """Finish what others have started before starting anything."""
    campaign = annotator.campaign
    started = list(_started(annotator)[:wanted])
    Item.objects.filter(pk__in=[item.pk for item in started]).update(taken=F("taken") + 1)
    places = [Place(item=item, annotator=annotator, reason=Reason.STARTED) for item in started]
    if len(started) == wanted:
        annotator.cursor = started[-1].sequence or 0
        return places
    fresh = list(unstarted(campaign)[: wanted - len(started)])
    fresh = lottery.with_random_share(campaign, fresh) if campaign.active else fresh
    lottery.draw_controls(campaign, fresh)
    renumber(campaign, [item.pk for item in fresh], taken=1)
    annotator.cursor = campaign.last_sequence
    return places + [Place(item=item, annotator=annotator, reason=item.reason, first=True) for item in fresh]


def _with_gold(annotator: Annotator, places: list[Place]) -> list[Place]:
    """Hide gold items among the lines: of an expression that is on the sheet where possible, so as not to stand out."""
    every, before = annotator.campaign.gold_every, annotator.served
    annotator.served += len(places)
    if due := annotator.served // every - before // every:
        elsewhere = Case(When(expression__in={place.item.expression_id for place in places}, then=0), default=1)
        for item in _new_to(annotator, Item.objects.filter(role=Item.Role.GOLD)).order_by(elsewhere, "?")[:due]:
            lottery.draw_controls(annotator.campaign, [item])
            index = random.SystemRandom().randrange(len(places))
            places.insert(index, Place(item=item, annotator=annotator, reason=Reason.GOLD, first=places[index].first))
    return places


def _hold(places: list[Place]) -> None:
    """A place that had lapsed is taken up again as it was."""
    for place in places:
        place.probability = place.item.probability
    Place.objects.bulk_create(
        places, update_conflicts=True, unique_fields=["item", "annotator"], update_fields=["state"]
    )


@transaction.atomic
def bring_back_skipped(annotator: Annotator) -> None:
    lock_campaign(annotator.campaign)
    annotator.places.filter(state=Place.State.SKIPPED).update(state=Place.State.LAPSED)
    annotator.cursor = 0
    annotator.save(update_fields=["cursor"])
