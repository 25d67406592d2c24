"""The annotator's sheet. Every view here starts from the person's own part in the campaign."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation import access, judging, queue, standing, suggestions
from annotation.forms.saves import read_posted
from annotation.models import Annotator, Campaign, Item, Place
from annotation.views import protocol
from projects.access import MEMBERS
from projects.access import actor as actor_in


@ensure_csrf_cookie
def page(request: HttpRequest, slug: str, campaign_id: int, mode: str) -> HttpResponse:
    actor = actor_in(request, slug, MEMBERS)
    annotator = get_object_or_404(access.own_parts(actor), campaign=campaign_id)
    routes = {
        "lines": "sheet-lines" if mode == "annotate" else "review-lines",
        "save": "sheet-save",
        "context": "sheet-context",
    }
    addresses = {name: reverse(route, args=[slug, campaign_id]) for name, route in routes.items()}
    addresses["lines"] += f"?{request.GET.urlencode()}"
    return protocol.page(
        request, actor, protocol.task_of(actor, annotator.campaign), mode, owner=str(annotator.uid), **addresses
    )


def _with_suggestions(campaign: Campaign, places: list[Place], lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
    shown = suggestions.show(campaign, places)
    for line in lines:
        if suggestion := shown.get(line["id"]):
            line["suggestion"] = {"label": suggestion.label.name, "confidence": suggestion.confidence}
    return lines


@require_POST
def lines(request: HttpRequest, slug: str, campaign_id: int) -> JsonResponse:
    annotator = access.own_part(request, slug, campaign_id)
    posted = read_posted(request, str(annotator.uid))
    places = queue.next_places(annotator, posted.on_screen)
    served = _with_suggestions(annotator.campaign, places, [protocol.line(place.item) for place in places])
    answer: dict[str, Any] = {"lines": served}
    qualifying = queue.is_qualifying(annotator)
    if qualifying:
        answer["lines"] = [line | {"qualifying": True} for line in served]
        answer["notice"] = _("Qualification round: your first answer counts, and you then see the expected one.")
    elif annotator.qualification == Annotator.Qualification.PASSED and annotator.served <= len(places):
        answer["notice"] = _("You have passed the qualification round.")
    if not posted.after or annotator.served <= len(places):
        own = annotator.places.filter(state=Place.State.DONE)
        tests = annotator.campaign.items.filter(role=Item.Role.QUALIFICATION)
        answer["done"] = (own.filter(item__in=tests) if qualifying else own.exclude(item__in=tests)).count()
        answer["total"] = tests.count() if qualifying else answer["done"] + queue.remaining(annotator)
    if not places:
        answer |= {
            "end": standing.why_nothing(annotator),
            "skipped": annotator.places.filter(state=Place.State.SKIPPED).count(),
        }
    return JsonResponse(answer)


@require_POST
def review_lines(request: HttpRequest, slug: str, campaign_id: int) -> JsonResponse:
    annotator = access.own_part(request, slug, campaign_id)
    posted = read_posted(request, str(annotator.uid))
    own = access.own_judgments(annotator)
    if label := request.GET.get("label"):
        own = own.filter(answers__contains={annotator.campaign.scheme.main.name: label})
    if expression := request.GET.get("expression", "").strip():
        own = own.filter(item__expression__key__contains=expression.casefold())
    items = protocol.next_page(Item.objects.filter(pk__in=own.values("item")), posted.after)
    given = {judgment.item_id: judgment for judgment in own.filter(item__in=items)}
    total = own.count()
    lines = [protocol.line(item, given.get(item.pk)) for item in items]
    end = _("These were all your answers.") if total else _("You have no such answers.")
    return JsonResponse({"lines": lines, "end": end, **({} if posted.after else {"done": total, "total": total})})


@require_POST
def save(request: HttpRequest, slug: str, campaign_id: int) -> JsonResponse:
    annotator = access.own_part(request, slug, campaign_id)
    return protocol.receipts(judging.save(annotator, read_posted(request, str(annotator.uid)).saves))


@require_POST
def context(request: HttpRequest, slug: str, campaign_id: int) -> JsonResponse:
    annotator = access.own_part(request, slug, campaign_id)
    return protocol.context(get_object_or_404(annotator.places, item__in=read_posted(request).on_screen[:1]).item)


@require_POST
def bring_back_skipped(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    queue.bring_back_skipped(access.own_part(request, slug, campaign_id))
    return redirect("sheet", slug, campaign_id)
