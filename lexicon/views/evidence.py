from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.access import revealing
from corpus.lines import line_of
from corpus.models import Instance
from lexicon import access, evidence
from projects.access import READERS, Actor
from projects.paging import page_of


def page_of_lines(request: HttpRequest, lines: list[evidence.Line]) -> dict[str, Any]:
    page = page_of(request, evidence.having(lines, request.GET.dict()))
    stored = Instance.objects.select_related("sentence", "source").in_bulk([each.instance_id for each in page])
    rows = [
        (line_of(own, each.span), own.source, each.facets) for each in page if (own := stored.get(each.instance_id))
    ]
    return {"page": page, "rows": rows, "terms": evidence.terms(request.GET.dict())}


@revealing(READERS)
def lines(request: HttpRequest, actor: Actor, entry_id: int) -> HttpResponse:
    entry = access.entry(actor, entry_id)
    return render(
        request,
        "lexicon/lines.html",
        {"actor": actor, "entry": entry, **page_of_lines(request, evidence.lines_of(entry))},
    )
