from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation import publishing
from annotation.access import warning
from annotation.models import Campaign
from lexicon import access
from lexicon.explanations import evaluation, generating, learning, rating, review
from lexicon.forms.explanations import GenerationForm, OwnExplanationForm, RatingForm, TextForm, TuningForm
from lexicon.models import Entry, Explanation
from projects import access as roles
from projects.access import EDITORS, Actor
from projects.downloads import attachment
from projects.forms import cleaned, reporting_to
from projects.paging import page_of

PENDING = Explanation.State.PENDING


def _cards(request: HttpRequest, explanations: QuerySet[Explanation]) -> dict[str, Any]:
    chosen = explanations.exclude(flags=[]) if "flagged" in request.GET else explanations
    return {"page": page_of(request, chosen.select_related("entry", "run"), 20)}


def _generation(request: HttpRequest, actor: Actor, entry: Entry | None) -> GenerationForm:
    form = GenerationForm(request.POST or None, actor.project)
    if form.is_valid():
        with reporting_to(form):
            generating.start(editor=actor.user, project=actor.project, entry=entry, **form.request())
    return form


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, EDITORS)
    project, form = actor.project, _generation(request, actor, None)
    if form.is_valid():
        return redirect(project.runs.latest("pk"))
    runs = project.runs.annotate(
        written=Count("explanations"), pending=Count("explanations", filter=Q(explanations__state=PENDING))
    )
    context = {
        "actor": actor,
        "form": form,
        "tuning": TuningForm(auto_id="tuning_%s"),
        "tuned": project.tuned_models.order_by("pk"),
        "runs": page_of(request, runs.select_related("job", "entry").order_by("-pk"), 10, "runs"),
        **_cards(request, Explanation.objects.filter(entry__project=project, state=PENDING)),
    }
    return render(request, "lexicon/explanations.html", context)


def of_entry(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, EDITORS)
    entry = access.entry(actor, entry_id)
    if "sense" in request.POST:
        review.write(editor=actor.user, entry=entry, **cleaned(OwnExplanationForm(request.POST)))
        return redirect(request.path)
    if (form := _generation(request, actor, entry)).is_valid():
        return redirect(actor.project.runs.filter(entry=entry).latest("pk"))
    context = {"actor": actor, "entry": entry, "form": form, **_cards(request, entry.explanations.order_by("-pk"))}
    return render(request, "lexicon/entry_explanations.html", context)


def run(request: HttpRequest, slug: str, run_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, EDITORS)
    own = get_object_or_404(actor.project.runs, pk=run_id)
    if request.method == "POST":
        generating.resume(editor=actor.user, run=own)
        return redirect(own)
    return render(
        request,
        "lexicon/run.html",
        {"actor": actor, "run": own, "job": own.job, **_cards(request, own.explanations.all())},
    )


@require_POST
def answer(request: HttpRequest, slug: str, explanation_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, EDITORS)
    explanation = access.explanation(actor, explanation_id)
    if "reject" in request.POST:
        review.reject(editor=actor.user, explanation=explanation)
    else:
        review.approve(editor=actor.user, explanation=explanation, **cleaned(TextForm(request.POST)))
    if request.headers.get("HX-Request"):
        return render(
            request, "lexicon/explanation.html", {"actor": actor, "each": access.explanation(actor, explanation_id)}
        )
    return redirect("entry-explanations", slug, explanation.entry_id)


@require_POST
def tune(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, EDITORS)
    for model in actor.project.tuned_models.all():
        if request.POST.get("remove") == str(model):
            learning.remove(model, by=actor.user)
            return redirect("explanations", slug)
    return redirect(
        "job",
        slug,
        learning.start_tuning(editor=actor.user, project=actor.project, **cleaned(TuningForm(request.POST))).pk,
    )


def rate(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    form = RatingForm(request.POST or None, actor)
    if form.is_valid():
        with reporting_to(form):
            return redirect(rating.start(project=actor.project, by=actor.user, **form.cleaned_data))
    return render(request, "lexicon/rate.html", {"actor": actor, "form": form})


def scores(request: HttpRequest, slug: str) -> HttpResponseBase:
    actor = roles.actor(request, slug, roles.READERS)
    rated = Campaign.objects.of(actor.project).filter(kind=Campaign.Kind.TEXTS)
    if stop := warning(request, actor, [each.pk for each in rated]):
        return stop
    tables = [
        *evaluation.ratings(actor.project),
        *evaluation.automatic(Explanation.objects.filter(entry__project=actor.project)),
    ]
    if "download" in request.GET:
        return attachment(f"{slug}-explanations.zip", [publishing.zipped(tables, {})], "application/zip")
    return render(request, "lexicon/scores.html", {"actor": actor, "tables": tables, "campaigns": rated})
