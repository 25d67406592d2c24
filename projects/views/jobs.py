from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from projects import access, jobs
from projects.models import Job
from projects.paging import page_of


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    page = page_of(request, access.jobs(actor).filter(parent=None))
    return render(request, "projects/jobs.html", {"actor": actor, "page": page})


def detail(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.EDITORS)
    job, page = access.job(actor, job_id), request.headers.get("HX-Current-URL")
    if page and job.state == Job.State.DONE and urlsplit(page).path == job.link:
        return HttpResponseClientRefresh()  # the page that waits for it is the one that shows its result
    template = "parts/job.html" if request.headers.get("HX-Request") else "projects/job.html"
    return render(request, template, {"actor": actor, "job": job})


@require_POST
def cancel(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.EDITORS)
    jobs.cancel(access.job(actor, job_id), by=actor.user)
    return redirect("job", slug, job_id)
