"""Suggestions that a lead accepts in bulk. Their items leave the queue, and their decisions stay a model's."""

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Greatest

from annotation import decisions, queue, suggestions
from annotation.models import Campaign, Decision, Item
from projects import audit
from projects.models import User


def acceptable(campaign: Campaign, suggester: str, confidence: float) -> QuerySet[Item]:
    """What nobody has started, and that model is at least so sure of."""
    items = queue.unstarted(campaign).alias(confidence=Greatest(F("probability"), 1 - F("probability")))
    return items.filter(~decisions.IS_DECIDED, Q(confidence__gte=confidence), suggester=suggester).order_by()


@transaction.atomic
def accept(*, lead: User, campaign: Campaign, suggester: str, confidence: float, note: str) -> int:
    queue.lock_campaign(campaign)
    items, question = acceptable(campaign, suggester, confidence), campaign.scheme.main.name
    verdicts = {
        pk: decisions.Verdict(Decision.Method.MODEL, {question: each.label.name}, None)
        for pk, probability in items.values_list("pk", "probability")
        if (each := suggestions.suggestion(campaign, probability))
    }
    decisions.write_verdicts(campaign, verdicts, Decision.Rank.MODEL)
    Decision.objects.filter(item__in=items, rank=Decision.Rank.MODEL).update(note=note, decided_by=lead)
    audit.record(campaign.project_id, lead, audit.Action.ACCEPTED, f"{campaign}: {len(verdicts):,}. {note}")
    return items.update(role=Item.Role.ACCEPTED)


@transaction.atomic
def take_back(campaign: Campaign, *, by: User | None = None) -> int:
    """Return all accepted items to the queue."""
    queue.lock_campaign(campaign)
    accepted = campaign.items.filter(role=Item.Role.ACCEPTED)
    Decision.objects.filter(item__in=accepted, rank=Decision.Rank.MODEL).delete()
    audit.record(campaign.project_id, by, audit.Action.TAKEN_BACK, campaign)
    return accepted.update(role=Item.Role.REGULAR)
