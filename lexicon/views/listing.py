"""The list of entries, as members and the public both browse it."""

from typing import Any

from django.db.models import Count, Func, TextField
from django.http import HttpRequest

from lexicon import finding
from lexicon.models import EntryQuerySet, Lexicon
from projects.paging import page_of


def context_of(request: HttpRequest, lexicon: Lexicon, entries: EntryQuerySet) -> dict[str, Any]:
    typed, chosen = request.GET.get("q", "").strip(), entries
    for name, lookup in [("status", "status"), ("theme", "themes__contains")]:
        if value := request.GET.get(name):
            chosen = chosen.filter(**{lookup: [value] if name == "theme" else value})
    if typed:
        found = finding.search(chosen, typed, finding.languages(entries))
        return {"lexicon": lexicon, "found": found, "typed": typed, "cut": len(found) == finding.RESULTS}
    letters = finding.letters(chosen, lexicon.project.language or next(iter(finding.languages(entries)), ""))
    page = page_of(
        request, (chosen.filter(letter=letter) if (letter := request.GET.get("letter")) else chosen).in_order()
    )
    return {"lexicon": lexicon, "found": page, "page": page, "letters": letters}


def theme_counts(entries: EntryQuerySet) -> dict[str, int]:
    each = entries.annotate(theme=Func("themes", function="unnest", output_field=TextField()))
    return dict(each.values_list("theme").annotate(Count("pk")).order_by("theme"))
