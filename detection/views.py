from django.conf import settings
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation import decisions, suggestions
from detection import requests
from projects import access


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    context = {
        "actor": actor,
        "encoders": settings.IDIOMINE_ENCODERS,
        "decided": dict(decisions.current(actor.project).values_list("meaning").annotate(Count("pk"))),
        "open_items": suggestions.open_items(actor.project).count(),
        "detectors": actor.project.detectors.all(),
        "job": requests.jobs_of(actor.project).first(),
    }
    return render(request, "detection/index.html", context)


@require_POST
def train(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    job = requests.train(lead=actor.user, project=actor.project, encoder=request.POST.get("encoder", ""))
    return redirect("job", slug, job.pk)


@require_POST
def pre_annotate(request: HttpRequest, slug: str, detector_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    job = requests.pre_annotate(lead=actor.user, detector=get_object_or_404(actor.project.detectors, pk=detector_id))
    return redirect("job", slug, job.pk)
