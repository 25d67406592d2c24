from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from lexicon import access, differences, entries, evidence, finding, growth
from lexicon.article import Record
from lexicon.forms.entries import DefinitionForm, EntryForm, NewEntryForm
from lexicon.models import Entry, Explanation, Revision
from lexicon.views import listing
from projects import access as roles
from projects.errors import UserError
from projects.forms import cleaned, reporting_to
from projects.paging import page_of


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.READERS)
    context = {
        "actor": actor,
        **listing.context_of(request, finding.lexicon_of(actor.project), actor.project.entries.live()),
    }
    if request.headers.get("HX-Target") == "entries":
        return render(request, "lexicon/entries.html", context)
    context["ready"] = page_of(request, entries.ready_for_entry(actor.project) if actor.edits else [], 20, "ready")
    return render(request, "lexicon/index.html", context | {"statuses": Entry.Status.choices})


@require_POST
def create(request: HttpRequest, slug: str, expression_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.EDITORS)
    expression = get_object_or_404(actor.project.expressions, pk=expression_id)
    return redirect(entries.create(editor=actor.user, expression=expression, **cleaned(DefinitionForm(request.POST))))


def type_new(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.EDITORS)
    form = NewEntryForm(request.POST or None, initial={"language": actor.project.language})
    if form.is_valid():
        article = form.article()
        entry = entries.add(editor=actor.user, project=actor.project, article=article, origin=Entry.Origin.TYPED)
        if entry.article == article:
            return redirect(entry)
        form.add_error("headword", _("The entry “%s” has that expression already. Add a sense to it instead.") % entry)
    return render(request, "lexicon/new.html", {"actor": actor, "form": form})


def detail(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.READERS)
    entry = get_object_or_404(actor.project.entries.defer("search"), pk=entry_id)
    if entry.merged_into:
        return redirect(entry.merged_into)
    record, summary = (
        Record(entry.uid, entry.article, tuple(entries.glosses_of(entry))),
        evidence.summarise(entry, evidence.lines_of(entry)),
    )
    context = {
        "actor": actor,
        "entry": entry,
        "article": entry.article,
        "senses": [
            (each, record.glosses_of(each), summary.counts["sense"].get(each.id)) for each in entry.article.senses
        ],
        "related": finding.related_to(actor.project.entries.live(), entry),
        "summary": summary,
        "pending": entry.explanations.filter(state=Explanation.State.PENDING).count(),
        "is_public": entry.status == Entry.Status.PUBLISHED and finding.lexicon_of(actor.project).public,
    }
    return render(request, "lexicon/entry.html", context)


def _revision(entry: Entry, version: str) -> Revision:
    return get_object_or_404(entry.revisions, version=int(version) if version.isdecimal() and len(version) < 10 else 0)


def edit(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.EDITORS)
    entry = access.entry(actor, entry_id)
    if "delete" in request.POST:
        entries.delete(entry, by=actor.user)
        messages.success(request, _("The entry “%s” is deleted. Its decisions stay.") % entry)
        return redirect("lexicon", slug)
    base = _revision(entry, request.POST.get("version", str(entry.version)))
    form = EntryForm(request.POST or None, entry, base.article, base.version)
    context: dict[str, Any] = {"actor": actor, "entry": entry, "form": form}
    if form.is_valid():
        with reporting_to(form):
            try:
                return redirect(
                    entries.save(editor=actor.user, entry=entry, article=form.article(), version=base.version)
                )
            except entries.Conflict as conflict:
                context |= {
                    "conflict": conflict,
                    "form": EntryForm.showing(conflict.joined, access.entry(actor, entry_id)),
                }
    return render(request, "lexicon/edit.html", context)


def history(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.EDITORS if request.method == "POST" else roles.READERS)
    entry = access.entry(actor, entry_id)
    if request.method == "POST":
        wanted, seen = (_revision(entry, request.POST.get(name, "")) for name in ("restore", "version"))
        return redirect(entries.restore(editor=actor.user, revision=wanted, version=seen.version))
    page = page_of(request, entry.revisions.select_related("author"), 20)
    articles = {
        each.version: each.article for each in entry.revisions.filter(version__in=[r.version - 1 for r in page])
    }
    names = entries.names_of(actor.project.pk, entry.article, *articles.values())
    rows = [(each, differences.between(articles.get(each.version - 1), each.article, names)) for each in page]
    return render(request, "lexicon/history.html", {"actor": actor, "entry": entry, "page": page, "rows": rows})


@require_POST
def set_status(request: HttpRequest, slug: str) -> HttpResponse:
    actor, status = roles.actor(request, slug, roles.EDITORS), request.POST.get("status", "")
    ticked = [int(pk) for pk in request.POST.getlist("entry") if pk.isdecimal() and len(pk) < 18]
    if status not in Entry.Status.values or not ticked:
        raise UserError(_("Tick some entries, and choose a status."))
    entries.set_status(editor=actor.user, chosen=actor.project.entries.live().filter(pk__in=ticked), status=status)
    return redirect(f"{reverse('lexicon', args=[slug])}?{request.GET.urlencode()}")


def growth_chart(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.READERS)
    figure, table = growth.report(actor.project, by_text="by_text" in request.GET) or (None, None)
    return render(request, "lexicon/growth.html", {"actor": actor, "figure": figure, "table": table})
