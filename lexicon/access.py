"""Where an id in an address becomes an entry, for members and for the public."""

from django.shortcuts import get_object_or_404

from lexicon.models import Entry, Explanation, Lexicon
from projects.access import Actor


def entry(actor: Actor, entry_id: int) -> Entry:
    return get_object_or_404(actor.project.entries.live(), pk=entry_id)


def explanation(actor: Actor, explanation_id: int) -> Explanation:
    return get_object_or_404(Explanation, entry__project=actor.project, pk=explanation_id)


def public_lexicon(slug: str) -> Lexicon:
    return get_object_or_404(Lexicon.objects.select_related("project"), project__slug=slug, public=True)


def published_entry(lexicon: Lexicon, uid: str) -> Entry:
    """The one with that id or, if it was merged, the one that it went into."""
    asked = get_object_or_404(lexicon.project.entries.only("project", "merged_into"), uid=uid)
    return get_object_or_404(lexicon.project.entries.published(), pk=asked.merged_into_id or asked.pk)
