"""An editor's word on an item."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import timezone

from annotation import queue
from annotation.answers import checked_answers, checked_span
from annotation.models import Decision, Item
from projects import audit
from projects.models import User


def _record(by: User | None, item: Item, action: audit.Action) -> None:
    action = audit.Action.GOLD_CHANGED if item.role in Item.KNOWN else action
    audit.record(item.campaign.project_id, by, action, f"{item.campaign}: {item.expression} (#{item.pk})")


@transaction.atomic
def adjudicate(
    *, editor: User, item: Item, answers: Mapping[str, str], span: Sequence[int] | None = None, note: str = ""
) -> Decision:
    """Settle an item. Its judgments stay as they were, so agreement does not change."""
    queue.lock_campaign(item.campaign)
    main = item.campaign.scheme.main
    answers = checked_answers(item.campaign, answers)
    fields = {
        "method": Decision.Method.ADJUDICATED,
        "answers": answers,
        "meaning": main.meaning_of(answers[main.name]),
        "span": checked_span(item, span),
        "note": note,
        "decided_by": editor,
        "decided_at": timezone.now(),
    }
    _record(editor, item, audit.Action.ADJUDICATED)
    return Decision.objects.update_or_create(item=item, rank=Decision.Rank.ADJUDICATED, defaults=fields)[0]


@transaction.atomic
def reopen(item: Item, *, by: User | None = None) -> None:
    """Take an adjudication back. Any automatic or imported decision beneath it counts again."""
    if item.decisions.filter(rank=Decision.Rank.ADJUDICATED).delete()[0]:
        _record(by, item, audit.Action.REOPENED)
