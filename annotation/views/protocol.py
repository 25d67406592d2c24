"""What the sheet's script is sent. One script serves annotating, reviewing, adjudicating and choosing gold items."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotation import questions, queue
from annotation.judging import Receipt
from annotation.models import Campaign, Decision, Item, Judgment
from annotation.questions import Question
from corpus import lines
from corpus.formats.labels import NOT_THIS
from corpus.formats.spacing import readable_spacing
from corpus.models import Instance
from projects.access import Actor


@dataclass(frozen=True)
class Task:
    """What a sheet is for."""

    title: str
    back: str
    questions: Sequence[Question]
    kind: str = Campaign.Kind.IN_CONTEXT
    guidelines: str = ""
    campaign: Campaign | None = None
    """Only in a campaign are there comments, corrected spans and “not this expression”."""


def task_of(actor: Actor, campaign: Campaign) -> Task:
    back = (campaign if actor.reads else actor.project).get_absolute_url()
    return Task(campaign.name, back, campaign.scheme.questions, campaign.kind, campaign.guidelines, campaign)


def sentence_of(instance: Instance, span: Sequence[int] | None = None) -> dict[str, Any]:
    tokens, span = instance.sentence.tokens, span or instance.span
    glued = readable_spacing(tokens, instance.sentence.glued)
    return {"tokens": tokens, "glued": glued, "span": span, "direction": lines.direction(tokens, span)}


def line(item: Item, given: Judgment | Decision | None = None) -> dict[str, Any]:
    """Nothing here may tell a gold item from a regular one."""
    fields: dict[str, Any] = {"id": item.pk, "expression": item.expression.form, "language": item.expression.language}
    fields |= sentence_of(item.instance) if item.instance else {"text": item.text, "reference": item.reference}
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


def page(request: HttpRequest, actor: Actor, task: Task, mode: str, **addresses: str) -> HttpResponse:
    """`addresses` are the outbox's `owner`, and the `lines`, `save` and `context` endpoints."""
    correctable = task.campaign and task.campaign.in_context
    config = {
        "mode": mode,
        **addresses,
        "questions": questions.to_json(task.questions),
        "notThis": asdict(label) if correctable and (label := task.questions[0].label(NOT_THIS)) else None,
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
            "reference": _("It should mean: {text}"),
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
        request,
        "annotation/sheet.html",
        {"actor": actor, "task": task, "campaign": task.campaign, "mode": mode, "config": config},
    )
