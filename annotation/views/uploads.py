from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import ingest, uploads
from annotation.forms.uploads import ROLES, ReadingForm
from corpus import preview, removal
from corpus.formats.files import Options
from projects import access
from projects.errors import UserError
from projects.models import Job
from projects.paging import page_of


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    context = {
        "actor": actor,
        "page": page_of(request, actor.project.sources.ready().select_related("campaign")),
        "only_corpora": not actor.project.expressions.exists(),
        "waiting": uploads.waiting(actor.project),
        "jobs": actor.project.jobs.filter(kind=uploads.JOB, state__in=Job.UNFINISHED),
    }
    return render(request, "annotation/texts.html", context)


@require_POST
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    sources = [
        uploads.receive(lead=actor.user, project=actor.project, upload=f) for f in request.FILES.getlist("files")
    ]
    if not sources:
        raise UserError(_("Choose a file to upload."))
    return redirect("upload-preview", slug, sources[0].pk) if len(sources) == 1 else redirect("texts", slug)


def show_preview(request: HttpRequest, slug: str, source_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    source = get_object_or_404(uploads.waiting(actor.project), pk=source_id)
    if "discard" in request.POST:
        removal.purge(source)
        return redirect("texts", slug)
    form = ReadingForm(request.POST or {"language": actor.project.language})
    options = form.options() if form.is_valid() else Options()
    # spaCy would bring torch into the web process, so only the import itself tags.
    shown = preview.of(lambda: uploads.open_upload(source, replace(options, spacy="")))
    problem = shown.problem
    try:
        source.sheet = options.sheet
        ingest.refuse_repeat(source)
    except ingest.AlreadyImported as repeat:
        problem = str(repeat)
    if "import" in request.POST and form.is_valid() and not problem:
        return redirect("job", slug, uploads.start_import(lead=actor.user, source=source, options=options).pk)
    form.hide_all_but(shown.format.name if shown.format else "", workbook=shown.workbook)
    proposed = (
        preview.of(lambda: uploads.open_upload(source, replace(options, spacy="", columns="")))
        if options.columns
        else shown
    )
    context = {
        "actor": actor,
        "source": source,
        "form": form,
        "options": options,
        "preview": shown,
        "problem": problem,
        "columns": list(zip(shown.columns or proposed.columns, proposed.columns, strict=True)),
        "roles": {role: title for role, title in ROLES.items() if shown.format and role in shown.format.roles},
    }
    return render(request, "annotation/preview.html", context)


@require_POST
def import_all(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    for source in uploads.waiting(actor.project):
        uploads.start_import(lead=actor.user, source=source, options=Options(language=actor.project.language))
    return redirect("jobs", slug)


@require_POST
def add_list(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    source = uploads.add_list(lead=actor.user, project=actor.project, text=request.POST.get("list", ""))
    messages.success(request, _("Expressions in the list: %d.") % source.expressions.count())
    return redirect("expressions", slug)
