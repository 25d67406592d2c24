from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from annotation import access, datasets, downloads
from annotation.forms.datasets import ExportForm, ScopeForm
from projects.access import LEADS, Actor


@access.revealing(LEADS)
def export(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    form = ExportForm(request.GET, actor.project)
    context: dict[str, Any] = {"actor": actor, "form": form}
    if form.is_valid():
        name = form.cleaned_data["format"] or "sloie"
        scope = datasets.Scope(actor.project, **{key: form.cleaned_data[key] for key in ScopeForm.base_fields})
        dataset = datasets.FORMATS.get(name)
        if "download" in request.GET:
            return downloads.dataset(scope, name, actor.user)
        context["tally"] = datasets.tally(scope.fitted_to(dataset), scope.meanings(dataset)) if dataset else None
    return render(request, "annotation/export.html", context)
