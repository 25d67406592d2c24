from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from projects import access, teams
from projects.forms import ProjectForm


def index(request: HttpRequest) -> HttpResponse:
    return render(request, "projects/index.html", {"projects": access.projects_of(access.user_of(request))})


def create(request: HttpRequest) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(teams.create_project(lead=access.user_of(request), **form.cleaned_data))
    return render(request, "projects/create.html", {"form": form})


def edit(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    form = ProjectForm(request.POST or None, instance=actor.project)
    if form.is_valid():
        messages.success(request, _("Saved."))
        return redirect(teams.update_project(actor.project, by=actor.user, **form.cleaned_data))
    return render(request, "projects/settings.html", {"actor": actor, "form": form})
