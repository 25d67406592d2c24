from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from annotation import figures, measures
from corpus import search
from corpus.forms import SearchForm
from corpus.query.ranking import RECALLS
from projects import access
from projects.errors import UserError


def compare(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    form = SearchForm(request.GET, actor.project)
    context: dict[str, Any] = {"actor": actor, "form": form, "presets": search.presets(form.sources)}
    try:
        asked = form.search()
        result = measures.compare(actor.project, asked if asked.query else None, by_lines="by_lines" in request.GET)
        lines = {row.title: row.curve for row in [*result.rows, result.baseline] if row.curve is not None}
        figure = figures.curves(RECALLS, lines, _("Recall"), _("Interpolated precision")) if lines else b""
        context |= {"result": result, "rows": [*result.rows, result.baseline], "figure": figure}
    except UserError as error:
        context["problem"] = str(error)
    return render(request, "annotation/measures.html", context)
