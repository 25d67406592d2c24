"""Settles items from their judgments, and finds the decision that counts."""

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from annotation import queue, sql
from annotation.models import Campaign, Decision, Item, Place, Reason
from corpus.formats.labels import NOT_THIS, Meaning
from corpus.models import Source
from projects import rows
from projects.bulk import copy_rows
from projects.models import Project

T = TypeVar("T", bound=Hashable)
Vote = tuple[dict[str, str], list[int] | None]
BATCH = 5_000


@dataclass(frozen=True)
class Verdict:
    method: str
    answers: Mapping[str, str]
    span: list[int] | None


def winner_of(values: Sequence[T], share: float) -> list[T]:
    """The value that everyone gave, or that more than `share` of them gave. Empty if there is none."""
    value, count = Counter(values).most_common(1)[0]
    return [value] if count == len(values) or count > share * len(values) else []


def _verdict(campaign: Campaign, votes: Sequence[Vote]) -> Verdict | None:
    """Every question must settle, and so must the span."""
    main = campaign.scheme.main
    if campaign.unsure_calls_another:
        sure = [vote for vote in votes if main.meaning_of(vote[0][main.name]) != Meaning.UNSURE]
        votes = sure if len(sure) >= campaign.overlap else votes
    share = 0.5 if campaign.policy == Campaign.Policy.MAJORITY else 1.0
    answers: dict[str, str] = {}
    for question in campaign.scheme.questions:
        given = [vote[question.name] for vote, _ in votes if question.name in vote]
        if given and answers.get(main.name) != NOT_THIS:
            if not (winner := winner_of(given, share)):
                return None
            answers[question.name] = winner[0]
    if not (spans := winner_of([tuple(span or ()) for _, span in votes], share)):
        return None
    span = list(spans[0]) or None
    unanimous = all(vote == (answers, span) for vote in votes)
    return Verdict(Decision.Method.UNANIMOUS if unanimous else Decision.Method.MAJORITY, answers, span)


def write_verdicts(campaign: Campaign, verdicts: Mapping[int, Verdict], rank: Decision.Rank) -> None:
    main = campaign.scheme.main
    values = [
        (
            item,
            str(each.method),
            int(rank),
            json.dumps(each.answers),
            main.meaning_of(each.answers[main.name]),
            each.span,
        )
        for item, each in verdicts.items()
    ]
    if values:
        copy_rows(Decision, "item_id method rank answers meaning span", values)


def settle(campaign: Campaign, items: Sequence[Item]) -> None:
    """Bring the items' automatic decisions in line with their judgments. The caller has the campaign's lock."""
    automatic = campaign.policy != Campaign.Policy.BY_HAND
    complete = [
        item.pk for item in items if automatic and item.role == Item.Role.REGULAR and item.judged == item.needed
    ]
    votes: dict[int, list[Vote]] = defaultdict(list)
    counted, standing = rows.run((sql.VOTES, complete), (sql.STANDING, [item.pk for item in items]))
    for item, answers, span in counted:
        votes[item].append((json.loads(answers), span))
    verdicts = {item: verdict for item, given in votes.items() if (verdict := _verdict(campaign, given))}
    stale = []
    for pk, item, method, answers, span in standing:
        if verdicts.get(item) == Verdict(method, json.loads(answers), span):
            del verdicts[item]
        else:
            stale.append(pk)
    if stale:
        Decision.objects.filter(pk__in=stale).delete()
    write_verdicts(campaign, verdicts, Decision.Rank.AUTOMATIC)


@transaction.atomic
def settle_all(campaign: Campaign) -> None:
    """A file's own label is its authors' last word on its judgments, so it stands until someone adds to them."""
    queue.lock_campaign(campaign)
    imported = Exists(Decision.objects.filter(item=OuterRef("pk"), rank=Decision.Rank.IMPORTED))
    items = campaign.items.filter(~imported | Exists(Place.objects.filter(item=OuterRef("pk"))), judged__gt=0)
    last = 0
    while batch := list(items.filter(pk__gt=last).order_by("pk")[:BATCH]):
        settle(campaign, batch)
        last = batch[-1].pk


BY_PEOPLE = Q(rank__gt=Decision.Rank.MODEL)
IS_DECIDED = Exists(Decision.objects.filter(BY_PEOPLE, item=OuterRef("pk")))
IS_COMPLETE = Q(role=Item.Role.REGULAR, judged=F("needed"))


def disputes(campaign: Campaign) -> QuerySet[Item]:
    """Items that nothing has settled, and that no further judgment will reach."""
    ended = Q(role=Item.Role.REGULAR, judged__gt=0) if campaign.state == Campaign.State.CLOSED else IS_COMPLETE
    return campaign.items.filter(ended, ~IS_DECIDED)


def of_items(campaign: Campaign) -> QuerySet[Decision]:
    """Each item's decision within one campaign, unless it is a model's."""
    outranked = Decision.objects.filter(item=OuterRef("item"), rank__gt=OuterRef("rank"))
    return Decision.objects.filter(BY_PEOPLE, ~Exists(outranked), item__campaign=campaign)


def current(project: Project, *, model_labels: bool = False, **item_filters: object) -> QuerySet[Decision]:
    """Each instance's one decision across campaigns: the highest in rank, and the newest among equals.

    Those accepted from a model must be asked for, so that nothing counts them as people's by accident.
    """
    candidates = Decision.objects.exclude(meaning="").filter(
        Q() if model_labels else BY_PEOPLE,
        item__instance__source__project=project,
        item__instance__source__state=Source.State.READY,
        **{f"item__{name}": value for name, value in item_filters.items()},
    )
    best = candidates.order_by("item__instance", "-rank", "-decided_at", "-pk").distinct("item__instance")
    return Decision.objects.filter(pk__in=best.values("pk"))


def by_model(project: Project, **item_filters: object) -> QuerySet[Decision]:
    """The current decisions that are a model's."""
    return current(project, model_labels=True, **item_filters).exclude(BY_PEOPLE)


def representative(settled: QuerySet[Decision]) -> QuerySet[Decision]:
    """Those that can say how often an expression is idiomatic, which items that a model chose cannot.

    Once a campaign has judged all of an expression's items, it no longer matters in which order.
    """
    same = {"campaign": OuterRef("item__campaign"), "expression": OuterRef("item__expression")}
    unfinished = Item.objects.filter(judged__lt=F("needed"), role__in=[Item.Role.REGULAR, Item.Role.ACCEPTED], **same)
    return settled.filter(Q(item__at_random=True) | Q(item__reason=Reason.NEXT) | ~Exists(unfinished))
