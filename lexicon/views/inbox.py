from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from corpus.keys import plain
from detection.discovery import scanning
from detection.forms import ScanForm
from detection.models import Candidate
from lexicon import inbox
from lexicon.forms.inbox import AnswerForm
from projects import access
from projects.errors import UserError
from projects.forms import reporting_to
from projects.paging import page_of

LINES = 8
UPCOMING = 12


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.EDITORS)
    scan = ScanForm(request.POST or None, actor.project)
    if scan.is_valid():
        with reporting_to(scan):
            scanning.start(editor=actor.user, **scan.cleaned_data)
            return redirect("inbox", slug)
    waiting = inbox.waiting(actor.project)
    page = page_of(request, waiting, 1, "at")
    rejected = actor.project.candidates.filter(state=Candidate.State.REJECTED).order_by("-answered_at")
    context = {
        "actor": actor,
        "scan": scan,
        "job": actor.project.jobs.filter(kind=scanning.JOB).first(),
        "page": page,
        "upcoming": list(enumerate(waiting, 1))[page.number :][:UPCOMING],
        "rejected": rejected.filter(answered_by=actor.user).first(),
    }
    for score, each in page:
        candidate = Candidate.objects.get(pk=each.pk)
        initial = {"form": candidate.form, "campaign": request.GET.get("campaign")}
        context |= {"candidate": candidate, "score": score, "form": AnswerForm(None, actor.project, initial=initial)}
        context["found"] = inbox.attestations(candidate)[:LINES]
    return render(request, "lexicon/inbox.html", context)


@require_POST
def answer(request: HttpRequest, slug: str, candidate_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.EDITORS)
    candidate, form = (
        get_object_or_404(actor.project.candidates, pk=candidate_id),
        AnswerForm(request.POST, actor.project),
    )
    try:
        if not form.is_valid():
            raise UserError(_("That answer is incomplete, or its form is too long."))
        messages.success(request, inbox.answer(editor=actor.user, candidate=candidate, **form.cleaned_data))
    except UserError as error:
        messages.error(request, str(error))
    kept = {name: request.POST[name] for name in ("at", "campaign") if request.POST.get(name)}
    return redirect(reverse("inbox", args=[slug], query=kept))


def answered(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.EDITORS)
    done = actor.project.candidates.exclude(state=Candidate.State.OPEN).select_related("expression", "answered_by")
    return render(
        request, "lexicon/answered.html", {"actor": actor, "page": page_of(request, done.order_by("-answered_at"))}
    )


def known(request: HttpRequest, slug: str) -> HttpResponse:
    """Options for the box that names an expression to merge with."""
    project = access.actor(request, slug, access.EDITORS).project
    found = project.expressions.filter(plain__contains=plain(request.GET.get("known", "").strip())).order_by("plain")
    return render(request, "parts/options.html", {"options": found[:20]})
