"""The pages that belong to no single app."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST

from annotation import decisions
from annotation.models import Annotator, Campaign
from corpus.models import Expression, Instance
from idiomine.backup import writing
from projects import access


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


@require_POST
def backup(request: HttpRequest) -> HttpResponseBase:
    access.superuser(request)
    return writing.download()


def overview(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.MEMBERS)
    project = actor.project
    parts = Annotator.objects.filter(user=actor.user, campaign__project=project, active=True).select_related("campaign")
    done = Count("judgments", filter=Q(judgments__counted=True))
    context: dict[str, object] = {"actor": actor, "parts": parts.annotate(done=done).order_by("-campaign")}
    if actor.reads:
        context["counts"] = {
            "texts": project.sources.ready().count(),
            "people": project.memberships.count(),
            "expressions": Expression.objects.ready().filter(project=project).count(),
            "instances": Instance.objects.of(project).count(),
            "campaigns": Campaign.objects.of(project).count(),
            "decisions": decisions.current(project).count(),
            "accepted": decisions.by_model(project).count(),
            "detectors": project.detectors.count(),
            "entries": project.entries.live().count(),
        }
    return render(request, "overview.html", context)
