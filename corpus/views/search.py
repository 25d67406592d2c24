from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from corpus import downloads, lines, search
from corpus.formats.tables import csv_lines
from corpus.forms import SearchForm
from corpus.models import Sentence, Source
from corpus.query.measures import TITLES
from corpus.query.syntax import QueryError
from projects import access
from projects.downloads import attachment
from projects.errors import UserError
from projects.paging import page_of

CANDIDATES_A_PAGE = 100


def _problem(error: UserError) -> dict[str, str]:
    return (
        {"problem": error.cause, "pointer": error.pointer} if isinstance(error, QueryError) else {"problem": str(error)}
    )


def concordance(request: HttpRequest, slug: str) -> HttpResponseBase:
    actor = access.actor(request, slug, access.READERS)
    form = SearchForm(request.GET, actor.project)
    context: dict[str, Any] = {"actor": actor, "form": form}
    try:
        if request.GET.get("q", "").strip():
            result = search.run(actor.project, form.search())
            if "download" in request.GET:
                return attachment(f"{slug}-concordance.csv", csv_lines(downloads.hit_rows(result)))
            page = page_of(request, result.hits)
            context |= {"result": result, "page": page, "found": list(search.found(result, page.object_list))}  # type: ignore[arg-type]
    except UserError as error:
        context |= _problem(error)
    return render(request, "corpus/search.html", context)


def wider_context(request: HttpRequest, slug: str, sentence_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    sentence = get_object_or_404(
        Sentence, pk=sentence_id, source__project=actor.project, source__state=Source.State.READY
    )
    context = {"sentence": sentence, "text": lines.text_of(sentence), "around": lines.context_of(sentence)}
    return render(request, "corpus/context.html", context)


def candidates(request: HttpRequest, slug: str) -> HttpResponseBase:
    actor = access.actor(request, slug, access.READERS)
    form = SearchForm(request.GET, actor.project)
    tags = {name: search.common_tags(form.sources, name) for name in ("upos", "tag")}
    context: dict[str, Any] = {"actor": actor, "form": form, "presets": search.presets(form.sources), "tags": tags}
    try:
        if request.GET.get("q", "").strip():
            result = search.run(actor.project, form.search())
            grouped, measure = result.candidates(), form.cleaned_data["measure"] or "frequency"
            ranked = grouped.ranked(measure, form.cleaned_data["floor"] or 1)
            if "download" in request.GET:
                return attachment(f"{slug}-candidates.csv", csv_lines(downloads.candidate_rows(grouped.rows(ranked))))
            page, shown = page_of(request, ranked, CANDIDATES_A_PAGE), grouped.available()
            rows = [
                (row.expression, row.scores["frequency"], [row.scores[name] for name in shown[1:]])
                for row in grouped.rows(page.object_list)  # type: ignore[arg-type]
            ]
            titles = {name: TITLES[name] for name in shown}
            context |= {"result": result, "page": page, "rows": rows, "measures": titles, "measure": measure}
            context["mixed"] = len({source.is_corpus for source in result.sources}) > 1
    except UserError as error:
        context |= _problem(error)
    return render(request, "corpus/candidates.html", context)
