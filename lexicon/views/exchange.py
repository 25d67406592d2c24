from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from lexicon import downloads, exchange, finding, publication
from lexicon.forms.exchange import ExportForm, ImportForm, PublishingForm
from projects import access
from projects.forms import reporting_to


def upload(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.EDITORS)
    form = ImportForm(request.POST or None, request.FILES or None, initial={"language": actor.project.language})
    if form.is_valid():
        given = {"upload": form.cleaned_data["file"], "unchecked": form.cleaned_data["unchecked"]}
        return redirect(
            "job",
            slug,
            exchange.start_import(editor=actor.user, project=actor.project, options=form.options(), **given).pk,
        )
    return render(request, "lexicon/import.html", {"actor": actor, "form": form})


def download(request: HttpRequest, slug: str) -> HttpResponseBase:
    actor, form = access.actor(request, slug, access.READERS), ExportForm(request.GET or None)
    if form.is_valid():
        with reporting_to(form):
            return downloads.edition(actor, **form.cleaned_data)
    return render(request, "lexicon/export.html", {"actor": actor, "form": form})


def publishing(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    form = PublishingForm(request.POST if request.method == "POST" else None, finding.lexicon_of(actor.project))
    if form.is_valid():
        publication.configure(lead=actor.user, project=actor.project, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    context = {"actor": actor, "form": form, "lexicon": finding.lexicon_of(actor.project)}
    return render(
        request, "lexicon/publishing.html", context | {"published": actor.project.entries.published().count()}
    )
