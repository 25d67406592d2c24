from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from corpus.keys import plain
from lexicon import entries, growth
from lexicon.forms import MAX_DEFINITION, EntryForm, NewEntryForm
from projects import access
from projects.errors import UserError
from projects.forms import reporting_to
from projects.paging import page_of


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    wanted = plain(request.GET.get("q", "").strip())
    found = actor.project.entries.filter(expression__plain__contains=wanted).prefetch_related("senses")
    ready = [row for row in entries.ready_for_entry(actor.project) if wanted in plain(row[1])] if actor.edits else []
    context = {
        "actor": actor,
        "page": page_of(request, found.order_by("expression__plain", "pk")),
        "ready": page_of(request, ready, 20, "ready"),
    }
    return render(request, "lexicon/index.html", context)


@require_POST
def create(request: HttpRequest, slug: str, expression_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.EDITORS)
    expression, form = get_object_or_404(actor.project.expressions, pk=expression_id), NewEntryForm(request.POST)
    if not form.is_valid():
        raise UserError(_("A definition can have %d characters at most.") % MAX_DEFINITION)
    return redirect(entries.create(editor=actor.user, expression=expression, **form.cleaned_data))


def detail(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    entry = get_object_or_404(actor.project.entries, pk=entry_id)
    return render(
        request, "lexicon/entry.html", {"actor": actor, "entry": entry, "counts": entries.counts_for(entry.expression)}
    )


def edit(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.EDITORS)
    entry = get_object_or_404(actor.project.entries, pk=entry_id)
    if "delete" in request.POST:
        entry.delete()
        messages.success(request, _("The entry “%s” is deleted. Its decisions stay.") % entry)
        return redirect("lexicon", slug)
    sense = entry.senses.get()
    kept = list(sense.examples.all())
    proposed = entries.proposed_examples(entry.expression, kept, limit=12)
    current = {"version": entry.version, "headword": entry.headword, "definition": sense.definition}
    form = EntryForm(request.POST.copy() or None, kept, proposed, **current)
    if form.is_valid():
        with reporting_to(form):
            entries.edit(entry, **form.cleaned_data)
            return redirect(entry)
        form.data["version"] = entry.version  # they now see the other edit
    return render(request, "lexicon/edit.html", {"actor": actor, "entry": entry, "sense": sense, "form": form})


def growth_chart(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    figure, table = growth.report(actor.project, by_text="by_text" in request.GET) or (None, None)
    return render(request, "lexicon/growth.html", {"actor": actor, "figure": figure, "table": table})
