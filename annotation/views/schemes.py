from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation import schemes
from annotation.forms.schemes import SchemeForm
from annotation.models import Scheme
from projects import access
from projects.forms import reporting_to


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    return render(request, "annotation/schemes.html", {"actor": actor, "schemes": schemes.available(actor.project)})


def edit(request: HttpRequest, slug: str, scheme_id: int | None = None) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    scheme = Scheme(project=actor.project, definition=[])
    shown = scheme if scheme_id is None else get_object_or_404(actor.project.schemes, pk=scheme_id)
    if shown.preset or "copy" in request.GET:
        name = _("Copy of %s") % shown.name
    else:
        scheme, name = shown, shown.name
    form = SchemeForm(request.POST or None, name, shown.questions)
    if form.is_valid():
        with reporting_to(form):
            saved = schemes.save(scheme, form.cleaned_data["name"], form.questions(), by=actor.user)
            messages.success(request, _("Saved."))
            return redirect("scheme", slug, saved.pk) if "more" in request.POST else redirect("schemes", slug)
    return render(
        request, "annotation/scheme.html", {"actor": actor, "form": form, "in_use": bool(schemes.used_labels(scheme))}
    )
