"""The files that the pages and the API both send."""

import io

from django.http import HttpResponseBase

from lexicon import exchange
from lexicon.formats import registry
from projects import audit
from projects.access import Actor
from projects.downloads import attachment


def edition(actor: Actor, format: str, *, published: bool = False, language: str = "") -> HttpResponseBase:
    chosen = registry.FORMATS[format]
    chosen.write(exchange.edition(actor.project, published=published, language=language), stream := io.BytesIO())
    audit.record(actor.project.pk, actor.user, audit.Action.EXPORTED, f"lexicon: {format}")
    return attachment(f"{actor.project.slug}-lexicon{chosen.suffix}", [stream.getvalue()], "application/octet-stream")
