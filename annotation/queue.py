"""Serves items so that each gets exactly its number of different annotators.

One lock per campaign orders every change, and there are two lanes. Unstarted items wait in priority order. A started
item has a rising sequence number, and each annotator keeps a cursor over those numbers, so that being far ahead of the
others costs nothing. When a place opens again, the item gets a new number and so comes before every cursor.
"""

import random
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, Model, OuterRef, QuerySet, When
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import lottery, sql
from annotation.models import Annotator, Campaign, Item, Place, Reason
from projects import rows
from projects.errors import UserError
from projects.locks import Lock, locking

SHEET = 25
ACTIVE_SHEET = 10
"""Lines that are held cannot be reordered, so under active learning nobody gets far ahead of the model."""
SHEETS_HELD = 4
LEASE = timedelta(minutes=30)


def lock_campaign(campaign: Campaign, *then: rows.Statement) -> list[rows.Rows]:
    """Take the campaign's lock until the transaction ends, and read what may have changed while waiting for it.

    Everyone waits while the lock is held, so the caller's first statements can go along. Their rows are returned.
    """
    reading = f"SELECT {sql.OF_CAMPAIGN} FROM annotation_campaign WHERE id = %s", campaign.pk
    _lock, own, *others = rows.run(locking(Lock.CAMPAIGN, campaign.pk), reading, *then)
    _assign(campaign, sql.OF_CAMPAIGN, own)
    return others


def lock_for(annotator: Annotator, *then: rows.Statement) -> list[rows.Rows]:
    """The same, for a change that an annotator makes. It renews their lease."""
    renewal = f"UPDATE annotation_annotator SET lease_until = %s WHERE id = %s RETURNING {sql.OF_ANNOTATOR}"
    own, *others = lock_campaign(annotator.campaign, (renewal, timezone.now() + LEASE, annotator.pk), *then)
    _assign(annotator, sql.OF_ANNOTATOR, own)
    return others


def _assign(row: Model, names: str, found: rows.Rows) -> None:
    if not found:
        raise UserError(_("This campaign has been removed."))
    for name, value in zip(names.split(", "), found[0], strict=True):
        setattr(row, name, value)


def renumber(campaign: Campaign, item_ids: Sequence[int], *, taken: int = 0) -> None:
    """Put the items, in that order, at the end of the started lane, and change their count of places taken."""
    if not item_ids:
        return
    numbering = sql.RENUMBERING, campaign.last_sequence, taken, list(item_ids)
    campaign.last_sequence += len(item_ids)
    rows.run(
        numbering,
        ("UPDATE annotation_campaign SET last_sequence = %s WHERE id = %s", campaign.last_sequence, campaign.pk),
    )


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


def next_places(annotator: Annotator, on_screen: Collection[int] = ()) -> list[Place]:
    """The next sheet: what the annotator holds but does not have on screen, topped up from the queue."""
    places = []
    unseen = [item for item in _top_up(annotator, set(on_screen)) if item not in on_screen]
    for row in map(iter, rows.run((sql.SHEET_ROWS, annotator.pk, unseen, 2 * SHEET))[0]):
        place = sql.PLACE.take(row)
        item = place.item = sql.ITEM.take(row)
        item.expression = sql.EXPRESSION.take(row)
        if item.instance_id:
            item.instance = sql.INSTANCE.take(row)
            item.instance.sentence = sql.SENTENCE.take(row)
        places.append(place)
    return places


@transaction.atomic
def _top_up(annotator: Annotator, on_screen: set[int]) -> list[int]:
    """Returns the items that they then hold and may work on."""
    campaign = annotator.campaign
    absent, held, [(has_tests, has_gold)] = lock_for(
        annotator,
        (sql.ABSENT, campaign.pk, timezone.now()),
        (sql.HELD, annotator.pk),
        (sql.HAS_KNOWN, campaign.pk, campaign.pk),
    )
    failed = annotator.qualification == Annotator.Qualification.FAILED
    if campaign.state != Campaign.State.OPEN or not annotator.active or failed:
        return []
    for (pk,) in absent:
        release(campaign, Annotator(pk=pk))

    qualifying = has_tests and annotator.qualification == Annotator.Qualification.PENDING
    holding = {item for item, role in held if not qualifying or role == Item.Role.QUALIFICATION}
    size = ACTIVE_SHEET if campaign.active else SHEET
    wanted, new = min(size - len(holding - on_screen), SHEETS_HELD * size - len(holding)), []
    if wanted > 0 and qualifying:
        tests = _new_to(annotator, Item.objects.filter(role=Item.Role.QUALIFICATION)).order_by("pk")[:wanted]
        new = [Place(item=item, reason=Reason.GOLD) for item in tests]
    elif wanted > 0:
        new, before = _take(annotator, wanted), annotator.served
        annotator.served += len(new)
        if has_gold:
            _hide_gold(annotator, new, annotator.served // campaign.gold_every - before // campaign.gold_every)
    columns: list[Any] = [
        [each.item_id for each in new],
        [str(each.reason) for each in new],
        [each.first for each in new],
    ]
    rows.run((sql.HOLDING, annotator.pk, *columns), (sql.ADVANCING, annotator.cursor, annotator.served, annotator.pk))
    return [*holding, *(each.item_id for each in new)]


def _take(annotator: Annotator, wanted: int) -> list[Place]:
    """Finish what others have started before starting anything."""
    campaign = annotator.campaign
    started = list(_started(annotator).only("expression", "sequence")[:wanted])
    rows.run(("UPDATE annotation_item SET taken = taken + 1 WHERE id = ANY(%s)", [item.pk for item in started]))
    places = [Place(item=item, reason=Reason.STARTED) for item in started]
    if len(started) == wanted:
        annotator.cursor = started[-1].sequence or 0
        return places
    fresh = list(unstarted(campaign).only("campaign", "expression", "reason", "control")[: wanted - len(started)])
    fresh = lottery.with_random_share(campaign, fresh) if campaign.active else fresh
    lottery.draw_controls(campaign, fresh)
    renumber(campaign, [item.pk for item in fresh], taken=1)
    annotator.cursor = campaign.last_sequence
    return places + [Place(item=item, reason=item.reason, first=True) for item in fresh]


def _hide_gold(annotator: Annotator, places: list[Place], count: int) -> None:
    """Among the lines: of an expression that is on the sheet where possible, so as not to stand out."""
    elsewhere = Case(When(expression__in={place.item.expression_id for place in places}, then=0), default=1)
    for item in _new_to(annotator, Item.objects.filter(role=Item.Role.GOLD)).order_by(elsewhere, "?")[:count]:
        lottery.draw_controls(annotator.campaign, [item])
        index = random.SystemRandom().randrange(len(places))
        places.insert(index, Place(item=item, reason=Reason.GOLD, first=places[index].first))


@transaction.atomic
def bring_back_skipped(annotator: Annotator) -> None:
    lock_campaign(annotator.campaign)
    annotator.places.filter(state=Place.State.SKIPPED).update(state=Place.State.LAPSED)
    annotator.cursor = 0
    annotator.save(update_fields=["cursor"])
