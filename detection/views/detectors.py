from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import decisions, suggestions
from annotation.access import revealing
from corpus.lines import line_of
from detection import detectors, performance
from detection.forms import TrainingForm
from detection.models import Detector
from projects import access
from projects.access import Actor
from projects.errors import UserError
from projects.paging import page_of


def _detector(actor: Actor, detector_id: int) -> Detector:
    return get_object_or_404(actor.project.detectors, pk=detector_id)


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    context = {
        "actor": actor,
        "form": TrainingForm(),
        "decided": dict(decisions.current(actor.project).values_list("meaning").annotate(Count("pk"))),
        "accepted": decisions.by_model(actor.project).count(),
        "open_items": suggestions.open_items(actor.project).count(),
        "page": page_of(request, actor.project.detectors.all()),
        "people": performance.annotators_against_each_other(actor.project),
        "chosen": performance.rests_on_chosen_lines(actor.project),
        "job": detectors.jobs_of(actor.project).first(),
    }
    return render(request, "detection/index.html", context)


@revealing(access.READERS)
def detail(request: HttpRequest, actor: Actor, detector_id: int) -> HttpResponse:
    detector = _detector(actor, detector_id)
    errors = page_of(request, performance.worst_errors(detector), 15, "errors")
    context = {
        "actor": actor,
        "detector": detector,
        "comparison": performance.comparison(detector),
        "people": performance.annotators_against_each_other(actor.project),
        "chosen": performance.rests_on_chosen_lines(actor.project),
        "calibration": performance.calibration(detector),
        "expressions": page_of(request, performance.by_expression(detector), 15),
        "errors": errors,
        "lines": [(each, line_of(each.instance)) for each in errors],
    }
    return render(request, "detection/detector.html", context)


@require_POST
def train(request: HttpRequest, slug: str) -> HttpResponse:
    actor, form = access.actor(request, slug, access.LEADS), TrainingForm(request.POST)
    if not form.is_valid():
        raise UserError(_("Choose a model and an encoder that are on offer."))
    activate = "only" not in request.POST
    job = detectors.train(lead=actor.user, project=actor.project, activate=activate, **form.cleaned_data)
    return redirect("job", slug, job.pk)


@require_POST
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    if not (archives := request.FILES.getlist("archive")):
        raise UserError(_("Choose a detector's zip file."))
    return redirect("job", slug, detectors.adopt(lead=actor.user, project=actor.project, archive=archives[0]).pk)


def download(request: HttpRequest, slug: str, detector_id: int) -> FileResponse:
    detector = _detector(access.actor(request, slug, access.LEADS), detector_id)
    return FileResponse(detector.archive.open("rb"), as_attachment=True, filename=f"{slug}-detector-{detector.pk}.zip")


@require_POST
def pre_annotate(request: HttpRequest, slug: str, detector_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    return redirect("job", slug, detectors.pre_annotate(lead=actor.user, detector=_detector(actor, detector_id)).pk)


@require_POST
def remove(request: HttpRequest, slug: str, detector_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    detectors.remove(_detector(actor, detector_id), by=actor.user)
    messages.success(request, _("Detector %d is deleted.") % detector_id)
    return redirect("detectors", slug)
