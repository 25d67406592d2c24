"""Stores what annotators do on the sheet. A save is never dropped, and a repeat of one changes nothing."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import decisions, gold, queue, signals, sql
from annotation.answers import checked_answers, checked_span
from annotation.models import Annotator, Campaign, Item, Place
from corpus.formats.labels import Meaning
from projects import rows
from projects.errors import UserError


class Action(StrEnum):
    ANSWER = "answer"
    WITHDRAW = "withdraw"
    SKIP = "skip"


@dataclass(frozen=True)
class Save:
    id: UUID
    item: int
    action: Action = Action.ANSWER
    answers: Mapping[str, str] = field(default_factory=dict)
    span: Sequence[int] | None = None
    comment: str = ""
    bulk: bool = False
    saw_suggestion: bool = True
    milliseconds: int | None = None


@dataclass(frozen=True)
class Receipt:
    id: UUID
    item: int
    surplus: bool = False
    error: str = ""
    feedback: gold.Feedback | None = None


@transaction.atomic
def save(annotator: Annotator, saves: Sequence[Save]) -> list[Receipt]:
    """Apply the saves in order. One that is refused does not hold up the others."""
    campaign = annotator.campaign
    earlier, served = queue.lock_for(
        annotator, (sql.LANDED, [each.id for each in saves]), (sql.PLACES, annotator.pk, [each.item for each in saves])
    )
    landed, places = dict(earlier), _by_item(served)
    receipts, changed = [], set()
    for each in saves:
        try:
            if (place := places.get(each.item)) is None:
                raise UserError(_("This line is no longer part of the campaign."))
            if each.id not in landed:
                landed[each.id] = _apply(annotator, place, each)
                if not landed[each.id] and each.action != Action.SKIP:
                    changed.add(place.item)
            receipts.append(Receipt(each.id, each.item, landed[each.id], feedback=gold.feedback(annotator, place)))
        except UserError as error:
            receipts.append(Receipt(each.id, each.item, error=str(error)))
    decisions.settle(campaign, list(changed))
    if changed:
        signals.judgments_saved.send(Campaign, campaign=campaign, count=len(changed))
    if any(item.role == Item.Role.QUALIFICATION for item in changed):
        gold.mark_qualification(annotator)
    return receipts


def _by_item(served: rows.Rows) -> dict[int, Place]:
    places = {}
    for row in map(iter, served):
        place = sql.SAVED_PLACE.take(row)
        place.item = sql.SAVED_ITEM.take(row)
        places[place.item_id] = place
    return places


def _apply(annotator: Annotator, place: Place, save: Save) -> bool:
    """Returns whether the save is surplus."""
    campaign, item = annotator.campaign, place.item
    if save.action == Action.SKIP:
        if place.state == Place.State.HELD and item.role != Item.Role.QUALIFICATION:
            queue.give_up(campaign, Place.objects.filter(pk=place.pk), Place.State.SKIPPED)
            place.state = Place.State.SKIPPED
            item.refresh_from_db(fields=["taken"])
        return False

    answering = save.action == Action.ANSWER
    answers = checked_answers(campaign, save.answers) if answering else {}
    span = checked_span(item, save.span) if answering else None
    surplus = not _has_place(annotator, place)
    moves = [] if surplus else _move(annotator, place, Place.State.DONE if answering else Place.State.HELD, answers)
    given = save.id, json.dumps(answers), span, unicodedata.normalize("NFC", save.comment), save.bulk, save.milliseconds
    shown = place.shown_probability if save.saw_suggestion else None
    own = item.pk, annotator.pk
    rows.run(*moves, (sql.REVISION, *given, shown, answering and not surplus, surplus, *own, *own))
    return surplus


def _has_place(annotator: Annotator, place: Place) -> bool:
    """A lapsed place can be taken back for as long as nobody else has filled it."""
    if annotator.campaign.state == Campaign.State.CLOSED or not annotator.active:
        return False
    if place.item.role == Item.Role.QUALIFICATION:
        return place.state != Place.State.DONE  # the feedback has given the answer away
    return place.state in (Place.State.HELD, Place.State.DONE) or place.item.taken < place.item.needed


def _move(annotator: Annotator, place: Place, state: Place.State, answers: Mapping[str, str]) -> list[rows.Statement]:
    """Change the place and its item, and return the statements that store that."""
    item, before = place.item, place.state
    place.state = state
    moves: list[rows.Statement] = [("UPDATE annotation_place SET state = %s WHERE id = %s", state.value, place.pk)]
    if before == Place.State.DONE:
        moves.append((sql.RETIRING, item.pk, annotator.pk))
    if item.role != Item.Role.REGULAR:
        return moves
    item.taken += before in (Place.State.LAPSED, Place.State.SKIPPED)
    item.judged += (state == Place.State.DONE) - (before == Place.State.DONE)
    if _calls_another(annotator.campaign, item, answers):
        item.needed += 1
        queue.renumber(annotator.campaign, [item.pk])
    return [*moves, (sql.COUNTING, item.taken, item.judged, item.needed, item.pk)]


def _calls_another(campaign: Campaign, item: Item, answers: Mapping[str, str]) -> bool:
    """Once for an item, and only if there is someone left to ask: otherwise it would wait for ever."""
    question = campaign.scheme.main
    return (
        campaign.unsure_calls_another
        and question.meaning_of(answers.get(question.name, "")) == Meaning.UNSURE
        and item.needed == campaign.overlap
        and campaign.annotators.filter(active=True).count() > item.needed
    )
