"""Arranging an entry's senses, and the sheet on which its lines are sorted into them."""

from dataclasses import asdict
from string import digits

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation import queue
from annotation.access import revealing
from annotation.forms.saves import read_posted
from annotation.judging import Action, Receipt
from annotation.questions import Label, Question
from annotation.views import protocol
from corpus.keys import folded
from corpus.lines import context_of
from corpus.models import Instance
from lexicon import access, evidence, senses
from lexicon.forms.entries import DefinitionForm
from lexicon.models import Entry
from projects import access as roles
from projects.access import EDITORS, Actor
from projects.errors import UserError
from projects.forms import cleaned

KEYS = f"{digits[1:]}0abdfhijklmnopqtvwyz."


def arrange(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, EDITORS)
    entry, given = access.entry(actor, entry_id), request.POST
    if "split" in given:
        senses.split(editor=actor.user, entry=entry, sense_id=given["split"], **cleaned(DefinitionForm(given)))
        return redirect(reverse("sorting", args=[slug, entry_id], query={"sense": given["split"]}))
    if "merge" in given:
        senses.merge(editor=actor.user, entry=entry, sense_id=given["merge"], into_id=given.get("into", ""))
        return redirect(entry)
    if "known" in given:
        others = actor.project.entries.live().filter(key=folded(given["known"])).exclude(pk=entry.pk)
        if not (other := others.order_by("pk").first()):
            raise UserError(_("There is no other entry “%s”.") % given["known"][:200])
        return redirect(senses.merge_entries(editor=actor.user, entry=entry, into=other))
    return render(request, "lexicon/arrange.html", {"actor": actor, "entry": entry})


def _owner(actor: Actor, entry: Entry) -> str:
    return f"senses-{actor.user.pk}-{entry.created_at.timestamp()}-{entry.pk}"


@ensure_csrf_cookie
@revealing(EDITORS)
def sheet(request: HttpRequest, actor: Actor, entry_id: int) -> HttpResponse:
    entry = access.entry(actor, entry_id)
    labels = tuple(
        Label(each.id, f"{number}. {Truncator(each.definition).chars(32)}", key, rubric=each.definition)
        for (number, each), key in zip(enumerate(entry.article.senses, 1), KEYS, strict=False)
    )
    task = protocol.Task(entry.headword, entry.get_absolute_url(), [Question("sense", _("Sense"), labels)])
    addresses = {
        name: reverse(f"sorting-{name}", args=[actor.project.slug, entry_id]) for name in ("lines", "save", "context")
    }
    addresses = {name: f"{address}?{request.GET.urlencode()}" for name, address in addresses.items()}
    return protocol.page(request, actor, task, "senses", owner=_owner(actor, entry), **addresses)


@revealing(EDITORS)
@require_POST
def lines(request: HttpRequest, actor: Actor, entry_id: int) -> JsonResponse:
    """The idiomatic lines. Those of a sense that is being split come unlabelled, so that the sheet stops at each."""
    entry = access.entry(actor, entry_id)
    after, splitting = read_posted(request, _owner(actor, entry)).after, "sense" in request.GET
    own = evidence.having(evidence.lines_of(entry), {**request.GET.dict(), "reading": "idiomatic"})
    page = [each for each in own if each.instance_id > after][: queue.SHEET]
    stored = Instance.objects.select_related("sentence").in_bulk([each.instance_id for each in page])
    sorted_ones = (
        {} if splitting else {e.instance_id: e.facets["sense"] for e in own if e.facets["sense"] != "unsorted"}
    )
    served = [
        {
            "id": pk,
            "expression": entry.headword,
            "language": entry.language,
            **protocol.sentence_of(stored[pk], each.span),
        }
        | ({"answers": {"sense": sorted_ones[pk]}} if pk in sorted_ones else {})
        for each in page
        for pk in [each.instance_id]
    ]
    counts = {} if after else {"done": len(sorted_ones), "total": len(own)}
    return JsonResponse({"lines": served, "end": _("These were all its lines that were decided idiomatic."), **counts})


@revealing(EDITORS)
@require_POST
def save(request: HttpRequest, actor: Actor, entry_id: int) -> JsonResponse:
    entry, receipts = access.entry(actor, entry_id), []
    for each in read_posted(request, _owner(actor, entry)).saves:
        try:
            sense = each.answers.get("sense", "") if each.action == Action.ANSWER else request.GET.get("sense", "")
            senses.sort(editor=actor.user, entry=entry, instance_id=each.item, sense_id=sense)
            receipts.append(Receipt(each.id, each.item))
        except UserError as error:
            receipts.append(Receipt(each.id, each.item, error=str(error)))
    return protocol.receipts(receipts)


@revealing(EDITORS)
@require_POST
def context(request: HttpRequest, actor: Actor, entry_id: int) -> JsonResponse:
    own = Instance.objects.of(actor.project).filter(expression__link__entry=access.entry(actor, entry_id))
    return JsonResponse(asdict(context_of(get_object_or_404(own, pk__in=read_posted(request).on_screen[:1]).sentence)))
