from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from projects import access, jobs
from projects.paging import page_of


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    page = page_of(request, actor.project.jobs.filter(parent=None))
    return render(request, "projects/jobs.html", {"actor": actor, "page": page})


def detail(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    template = "parts/job.html" if request.headers.get("HX-Request") else "projects/job.html"
    return render(request, template, {"actor": actor, "job": access.job(actor, job_id)})


@require_POST
def cancel(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    jobs.cancel(access.job(access.actor(request, slug, access.LEADS), job_id))
    return redirect("job", slug, job_id)
