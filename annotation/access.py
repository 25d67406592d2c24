"""Who sees what of a campaign. Blind annotation rests on this module.

An annotator reaches items only through their own Annotator row. Everything that shows another person's answer, or a
decision, asks for a role in READERS, and makes a reader who also annotates confirm that they want to see it.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from annotation.models import Annotator, Campaign, Item, Judgment, Scheme
from projects import access, rows
from projects.access import Actor
from projects.errors import UserError
from projects.models import Role

View = Callable[..., HttpResponseBase]
_PART = rows.Columns(Annotator, "a", "uid campaign user")
_CAMPAIGN = rows.Columns(
    Campaign, "c", "project kind scheme suggestions unsure_calls_another gold_every random_share control_share"
)
_SCHEME = rows.Columns(Scheme, "s", "definition")
OWN_PART = f"""SELECT {_PART}, {_CAMPAIGN}, {_SCHEME} FROM annotation_annotator a
    JOIN annotation_campaign c ON c.id = a.campaign_id JOIN annotation_scheme s ON s.id = c.scheme_id
    WHERE a.user_id = %s AND c.id = %s AND c.project_id = (
        SELECT id FROM projects_project p WHERE slug = %s AND NOT removed
            AND (%s OR (SELECT true FROM projects_membership WHERE project_id = p.id AND user_id = a.user_id)))"""


def campaign(actor: Actor, campaign_id: int) -> Campaign:
    return get_object_or_404(Campaign.objects.of(actor.project), pk=campaign_id)


def own_parts(actor: Actor) -> QuerySet[Annotator]:
    return Annotator.objects.select_related("campaign__scheme").filter(campaign__project=actor.project, user=actor.user)


def own_part(request: HttpRequest, slug: str, campaign_id: int) -> Annotator:
    """One of `own_parts`, in a single query."""
    user = access.user_of(request)
    [found] = rows.run((OWN_PART, user.pk, campaign_id, slug, user.is_superuser))
    for row in map(iter, found):
        annotator = _PART.take(row)
        annotator.campaign = _CAMPAIGN.take(row)
        annotator.campaign.scheme = _SCHEME.take(row)
        return annotator
    raise Http404


def own_judgments(annotator: Annotator) -> QuerySet[Judgment]:
    return annotator.judgments.filter(counted=True).exclude(item__role=Item.Role.QUALIFICATION)


def items(actor: Actor, campaign: Campaign) -> QuerySet[Item]:
    """Only a lead sees those whose answer is known."""
    return campaign.items.exclude(role__in=() if actor.leads else Item.KNOWN)


def still_blind(actor: Actor) -> QuerySet[Annotator]:
    """The actor's parts in campaigns that they are annotating without having seen the others' answers."""
    parts = Annotator.objects.filter(user=actor.user, campaign__project=actor.project, active=True, unblinded_at=None)
    return parts.exclude(campaign__state=Campaign.State.CLOSED).select_related("campaign")


def blind_in(actor: Actor, campaign_ids: list[int] | None) -> QuerySet[Annotator]:
    """Those in the given campaigns or, without ids, all."""
    return still_blind(actor) if campaign_ids is None else still_blind(actor).filter(campaign__in=campaign_ids)


class StillBlind(UserError):
    status, code = 403, "blind"


def require_sight(actor: Actor, campaign_ids: list[int] | None = None) -> None:
    """The API's form of the warning."""
    if ids := ", ".join(str(part.campaign_id) for part in blind_in(actor, campaign_ids)):
        message = _("This shows others' answers, and you annotate in these campaigns: %s. To see it, unblind them.")
        raise StillBlind(message % ids)


def warning(request: HttpRequest, actor: Actor, campaign_ids: list[int] | None) -> HttpResponseBase | None:
    """The page to show instead, if the actor is still blind in those campaigns or, without ids, in any."""
    blind = blind_in(actor, campaign_ids)
    return render(request, "annotation/unblind.html", {"actor": actor, "parts": blind}) if blind else None


def revealing(roles: frozenset[Role]) -> Callable[[View], View]:
    """For a view that shows others' answers in one campaign, or else in the whole project. It is passed the actor."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, slug: str, **ids: Any) -> HttpResponseBase:
            actor = access.actor(request, slug, roles)
            campaign_ids = [ids["campaign_id"]] if "campaign_id" in ids else None
            return warning(request, actor, campaign_ids) or view(request, actor, **ids)

        return guarded

    return decorate
