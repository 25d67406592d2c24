"""What the sheet's script is sent. One script serves annotating, reviewing, adjudicating and choosing gold items."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotation import queue
from annotation.judging import Receipt
from annotation.models import Campaign, Decision, Item, Judgment
from corpus import lines
from corpus.formats.labels import NOT_THIS
from corpus.formats.spacing import readable_spacing
from projects.access import Actor


def line(item: Item, given: Judgment | Decision | None = None) -> dict[str, Any]:
    """Nothing here may tell a gold item from a regular one."""
    fields: dict[str, Any] = {"id": item.pk, "expression": item.expression.form, "language": item.expression.language}
    if instance := item.instance:
        tokens = instance.sentence.tokens
        fields |= {"tokens": tokens, "glued": readable_spacing(tokens, instance.sentence.glued), "span": instance.span}
        fields["direction"] = lines.direction(tokens, instance.span)
    if given:
        fields |= {"answers": given.answers, "comment": given.note if isinstance(given, Decision) else given.comment}
        fields |= {"span": given.span} if given.span else {}
    return fields


def next_page(items: QuerySet[Item], after: int) -> list[Item]:
    return list(
        items.filter(pk__gt=after).select_related("expression", "instance__sentence").order_by("pk")[: queue.SHEET]
    )


def receipts(each: Sequence[Receipt]) -> JsonResponse:
    return JsonResponse({"receipts": [asdict(receipt) for receipt in each]})


def context(item: Item) -> JsonResponse:
    return JsonResponse(asdict(lines.context_of(item.instance.sentence)) if item.instance else {})


def page(request: HttpRequest, actor: Actor, campaign: Campaign, mode: str, **addresses: str) -> HttpResponse:
    """`addresses` are the outbox's `owner`, and the `lines`, `save` and `context` endpoints."""
    config = {
        "mode": mode,
        **addresses,
        "questions": campaign.scheme.definition,
        "notThis": asdict(label) if campaign.in_context and (label := campaign.scheme.main.label(NOT_THIS)) else None,
        "text": {
            "saved": _("All saved"),
            "saving": _("Saving…"),
            "offline": _("No connection. Kept in this browser until it is back: {n}."),
            "login": _("Your login has expired. Kept in this browser: {n}."),
            "refused": _("{reason} Kept in this browser: {n}."),
            "noAccess": _("This campaign is no longer open to you."),
            "loginForMore": _("Your login has expired. Log in again to get more lines."),
            "progress": _("{done} of {total}"),
            "model": _("model:"),
            "skipped": _("skipped"),
            "surplus": _("kept as surplus"),
            "correct": _("Right: {label}."),
            "wrong": _("Expected: {label}."),
            "selected": _("{n} lines selected. A label applies to all of them."),
            "noContext": _("There is no more text around this line."),
            "loading": _("Loading…"),
            "unreachable": _("No connection. More lines will come when it is back."),
        },
    }
    return render(
        request, "annotation/sheet.html", {"actor": actor, "campaign": campaign, "mode": mode, "config": config}
    )
