"""Who annotates in a campaign."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotation import queue
from annotation.models import Annotator, Campaign
from projects import audit, teams
from projects.access import ANNOTATORS
from projects.models import Project, Role, User


def eligible(project: Project, lead: User, campaign_id: int | None = None) -> QuerySet[User]:
    """The members who may annotate, and whoever takes part already."""
    taking_part = Annotator.objects.filter(campaign=campaign_id or 0, active=True).values("user")
    either = Q(pk__in=teams.possible_annotators(project, lead)) | Q(pk__in=taking_part)
    return User.objects.filter(either).order_by("username")


@transaction.atomic
def set_annotators(campaign: Campaign, users: Collection[User]) -> None:
    """Whoever is left out gives back the lines that they hold. Their judgments stay and go on counting."""
    queue.lock_campaign(campaign)
    for annotator in campaign.annotators.filter(active=True).exclude(user__in=users):
        _retire(annotator)
    for user in users:
        Annotator.objects.update_or_create(campaign=campaign, user=user, defaults={"active": True})


@transaction.atomic
def _retire(annotator: Annotator) -> None:
    queue.lock_campaign(annotator.campaign)
    queue.release(annotator.campaign, annotator)
    Annotator.objects.filter(pk=annotator.pk).update(active=False)


def follow_role(*, project: Project, user: User, role: Role | None, **signal: Any) -> None:
    """Someone who may no longer annotate leaves the project's campaigns."""
    if role not in ANNOTATORS:
        for annotator in Annotator.objects.filter(campaign__project=project, user=user, active=True):
            _retire(annotator)


@transaction.atomic
def unblind(parts: QuerySet[Annotator]) -> None:
    """From now on they may see others' answers in those campaigns, and the reports say so."""
    for part in parts:
        Annotator.objects.filter(pk=part.pk).update(unblinded_at=timezone.now())
        audit.record(part.campaign.project_id, part.user, audit.Action.UNBLINDED, part.campaign)
