import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify

from annotation import access
from annotation.forms.datasets import ReleaseForm
from annotation.models import Release
from annotation.releases import building, changes
from projects import access as roles
from projects.downloads import attachment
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


def _member(release: Release, name: str) -> Iterator[bytes]:
    with release.archive.open("rb") as stream, zipfile.ZipFile(stream) as archive, archive.open(name) as member:
        yield from iter(lambda: member.read(2**18), b"")


@access.revealing(roles.READERS)
def download(request: HttpRequest, actor: roles.Actor, release_id: int) -> HttpResponseBase:
    release = get_object_or_404(actor.project.releases, pk=release_id)
    stem = f"{actor.project.slug}-{slugify(release.name.replace('.', '-')) or release.pk}"
    if (name := request.GET.get("file")) is None:
        return FileResponse(release.archive.open("rb"), as_attachment=True, filename=f"{stem}.zip")
    if name not in dict(release.checksums):
        raise Http404
    return attachment(f"{stem}-{PurePosixPath(name).name}", _member(release, name), "application/octet-stream")
