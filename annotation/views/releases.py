from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotation import access, downloads
from annotation.forms.datasets import ReleaseForm
from annotation.releases import building, changes
from projects import access as roles
from projects.forms import reporting_to
from projects.paging import page_of


@access.revealing(roles.READERS)
def index(request: HttpRequest, actor: roles.Actor) -> HttpResponse:
    releases = list(actor.project.releases.all())
    pending = changes.since(releases[0]) if releases else None
    context = {
        "actor": actor,
        "releases": releases,
        "pending": pending,
        "page": page_of(request, pending.rows if pending else [], 20),
    }
    return render(request, "annotation/releases.html", context)


def create(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    form = ReleaseForm(request.POST or None, actor.project)
    if form.is_valid():
        with reporting_to(form):
            return redirect("job", slug, building.start(lead=actor.user, project=actor.project, plan=form.plan()).pk)
    return render(request, "annotation/release_new.html", {"actor": actor, "form": form})


@access.revealing(roles.READERS)
def detail(request: HttpRequest, actor: roles.Actor, release_id: int) -> HttpResponse:
    release = get_object_or_404(actor.project.releases, pk=release_id)
    return render(request, "annotation/release.html", {"actor": actor, "release": release})


@access.revealing(roles.READERS)
def download(request: HttpRequest, actor: roles.Actor, release_id: int) -> HttpResponseBase:
    return downloads.release(get_object_or_404(actor.project.releases, pk=release_id), request.GET.get("file"))
