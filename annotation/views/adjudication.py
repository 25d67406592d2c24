"""The sheets on which an editor settles disputes and a lead chooses gold items."""

from collections.abc import Callable
from dataclasses import asdict

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation import access, adjudication, decisions, gold, votes
from annotation.forms.saves import read_posted
from annotation.judging import Action, Receipt, Save
from annotation.models import Campaign, Decision, Item
from annotation.views import protocol
from projects.access import EDITORS, LEADS, Actor
from projects.errors import UserError


def _owner(actor: Actor, campaign: Campaign, mode: str) -> str:
    return f"{mode}-{actor.user.pk}-{campaign.created_at.timestamp()}"


def _page(request: HttpRequest, actor: Actor, campaign_id: int, mode: str, route: str, *extra: str) -> HttpResponse:
    campaign, here = access.campaign(actor, campaign_id), [actor.project.slug, campaign_id]
    addresses = {
        "lines": f"{reverse(f'{route}-lines', args=[*here, *extra])}?{request.GET.urlencode()}",
        "save": reverse(f"{route}-save", args=[*here, *extra]),
        "context": reverse("disputes-context", args=here),
    }
    return protocol.page(
        request, actor, protocol.task_of(actor, campaign), mode, owner=_owner(actor, campaign, mode), **addresses
    )


def _lines(request: HttpRequest, campaign: Campaign, owner: str, items: QuerySet[Item], end: str) -> JsonResponse:
    after = read_posted(request, owner).after
    page = protocol.next_page(items, after)
    own = Decision.objects.filter(rank=Decision.Rank.ADJUDICATED)
    given = {decision.item_id: decision for decision in own.filter(item__in=page)}
    cast = votes.votes_on(campaign, page, named="names" in request.GET)
    lines = [protocol.line(item, given.get(item.pk)) | {"votes": list(map(asdict, cast[item.pk]))} for item in page]
    counts = {} if after else {"done": own.filter(item__in=items).count(), "total": items.count()}
    return JsonResponse({"lines": lines, "end": end, **counts})


def _save(
    request: HttpRequest, owner: str, items: QuerySet[Item], apply: Callable[[Item, Save], object]
) -> JsonResponse:
    receipts = []
    for each in read_posted(request, owner).saves:
        try:
            if (item := items.filter(pk=each.item).first()) is None:
                raise UserError(_("This line is no longer part of the campaign."))
            apply(item, each)
            receipts.append(Receipt(each.id, each.item))
        except UserError as error:
            receipts.append(Receipt(each.id, each.item, error=str(error)))
    return protocol.receipts(receipts)


@ensure_csrf_cookie
@access.revealing(EDITORS)
def disputes(request: HttpRequest, actor: Actor, campaign_id: int) -> HttpResponse:
    return _page(request, actor, campaign_id, "adjudicate", "disputes")


@access.revealing(EDITORS)
@require_POST
def dispute_lines(request: HttpRequest, actor: Actor, campaign_id: int) -> JsonResponse:
    campaign = access.campaign(actor, campaign_id)
    regular, items = campaign.items.filter(role=Item.Role.REGULAR), decisions.disputes(campaign)
    if (one := request.GET.get("item", "")[:18]).isdecimal():
        items = regular.filter(pk=one)
    elif request.GET.get("show") == "adjudicated":
        items = regular.filter(decisions__rank=Decision.Rank.ADJUDICATED)
    elif request.GET.get("show") == "commented":
        items = regular.filter(judgments__counted=True, judgments__comment__gt="").distinct()
    return _lines(
        request, campaign, _owner(actor, campaign, "adjudicate"), items, _("There is nothing more to settle here.")
    )


@access.revealing(EDITORS)
@require_POST
def save_decisions(request: HttpRequest, actor: Actor, campaign_id: int) -> JsonResponse:
    def apply(item: Item, save: Save) -> None:
        if save.action == Action.ANSWER:
            adjudication.adjudicate(
                editor=actor.user, item=item, answers=save.answers, span=save.span, note=save.comment
            )
        elif save.action == Action.WITHDRAW:
            adjudication.reopen(item, by=actor.user)

    campaign = access.campaign(actor, campaign_id)
    return _save(request, _owner(actor, campaign, "adjudicate"), campaign.items.filter(role=Item.Role.REGULAR), apply)


@access.revealing(EDITORS)
@require_POST
def context(request: HttpRequest, actor: Actor, campaign_id: int) -> JsonResponse:
    wanted = read_posted(request).on_screen[:1]
    return protocol.context(get_object_or_404(access.campaign(actor, campaign_id).items, pk__in=wanted))


@ensure_csrf_cookie
@access.revealing(LEADS)
def known_items(request: HttpRequest, actor: Actor, campaign_id: int, role: str) -> HttpResponse:
    return _page(request, actor, campaign_id, role, "gold", role)


@access.revealing(LEADS)
@require_POST
def known_lines(request: HttpRequest, actor: Actor, campaign_id: int, role: str) -> JsonResponse:
    campaign = access.campaign(actor, campaign_id)
    items = campaign.items.filter(role=Item.Role.REGULAR, sequence=None)
    if request.GET.get("show") == "chosen":
        items = campaign.items.filter(role=role)
    if expression := request.GET.get("expression", "").strip():
        items = items.filter(expression__key__contains=expression.casefold())
    return _lines(request, campaign, _owner(actor, campaign, role), items, _("There are no more such lines."))


@access.revealing(LEADS)
@require_POST
def save_known(request: HttpRequest, actor: Actor, campaign_id: int, role: str) -> JsonResponse:
    def apply(item: Item, save: Save) -> None:
        if save.action == Action.ANSWER:
            gold.make(lead=actor.user, item=item, role=Item.Role(role), answers=save.answers, note=save.comment)
        elif save.action == Action.WITHDRAW and item.role == role:
            gold.unmake(item, by=actor.user)

    campaign = access.campaign(actor, campaign_id)
    return _save(request, _owner(actor, campaign, role), campaign.items.all(), apply)
