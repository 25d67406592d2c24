"""How the lexicon has grown."""

from collections import defaultdict
from datetime import datetime

from django.utils.translation import gettext as _

from annotation import figures
from annotation.agreement.tables import Table
from lexicon.models import Entry
from projects.models import Project

MAX_SERIES = 7


def by_source(project: Project, *, by_text: bool) -> dict[str, list[datetime]]:
    """When each entry was made: by how it was found, or by the text that it was found in. The largest first."""
    series = defaultdict(list)
    for origin, text, moment in project.entries.live().values_list("origin", "source_name", "created_at"):
        series[(text or _("No text")) if by_text else str(Entry.Origin(origin).label)].append(moment)
    ordered = sorted(series.items(), key=lambda pair: -len(pair[1]))
    others = [moment for _name, own in ordered[MAX_SERIES:] for moment in own]
    return dict(ordered[:MAX_SERIES]) | ({_("Other texts"): others} if others else {})


def report(project: Project, *, by_text: bool) -> tuple[bytes, Table] | None:
    if not (series := by_source(project, by_text=by_text)):
        return None
    table = Table(
        "growth", _("Entries now"), [_("Source"), _("Entries")], [[name, len(own)] for name, own in series.items()]
    )
    return figures.growth(series, _("Entries")), table
