"""The public dictionary. Everything starts from a lexicon that is public, and from its published entries."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from rest_framework import mixins

from lexicon import access, entries, finding, publication
from lexicon.api import shapes
from lexicon.api.entries import FILTERS
from lexicon.models import Entry, EntryQuerySet, Lexicon
from projects import rates
from projects.api.base import Resource, operation
from projects.api.fields import Many, Text, derived, filters, shape, stored
from projects.api.paging import Computed

Headword = stored(Entry, "uid headword language themes", "Headword")
Published = shape(
    "PublishedEntry", uid=Text(), language=Text(), article=shapes.ArticleShape(), explanations=shapes.Gloss(many=True)
)
Word = shape(
    "Word", text=Text(), space=Text(), entry=derived(Text(allow_null=True), lambda word: word.entry and word.entry.uid)
)
Passage = shape("Passage", text=Text(publication.MAX_TEXT))


class Public(Resource):
    authentication_classes: list[Any] = []
    permission_classes: list[Any] = []

    @cached_property
    def lexicon(self) -> Lexicon:
        return access.public_lexicon(self.kwargs["slug"])

    def visible(self) -> EntryQuerySet:
        return self.lexicon.project.entries.published()


class Dictionary(Public):
    @operation(detail=False, gives=stored(Lexicon, "description licence", "Dictionary", title=Text(source="__str__")))
    def about(self) -> Lexicon:
        """Its title and licence."""
        return self.lexicon

    @operation(detail=False, query=shapes.Finding, gives=Headword, paged=True)
    def search(self, q: str) -> list[Entry]:
        """Best first."""
        return finding.search(self.visible(), q, finding.languages(self.visible()))

    @operation("post", detail=False, takes=Passage, gives=shape("Marked", paragraphs=Many(Word(many=True))))
    def read(self, text: str) -> dict[str, object]:
        """Each word of a text, with the `uid` of the entry that it is part of."""
        rates.count(self.request, costly=True)
        return {"paragraphs": publication.mark(self.lexicon, text)}


class PublishedEntries(mixins.ListModelMixin, Public):
    """No token is needed."""

    model, serializer_class, filterset_class = Entry, Headword, filters(**FILTERS)
    lookup_field, lookup_value_converter = "uid", "slug"

    def get_object(self) -> Entry:
        return access.published_entry(self.lexicon, self.kwargs["uid"])

    @operation(gives=Published)
    def retrieve(self) -> dict[str, object]:
        """With the examples that may be quoted. The `uid` of a merged entry gives the one that it went into."""
        entry = self.target
        related = tuple(each.uid for each in finding.related_to(self.visible(), entry))
        article = replace(publication.quotable_only(self.lexicon, entry.article), related=related)
        return {
            "uid": entry.uid,
            "language": entry.language,
            "article": article,
            "explanations": entries.glosses_of(entry),
        }

    @operation(query=shapes.Facets, gives=shapes.EvidenceLine, paged=True)
    def lines(self, having: list[str]) -> Computed:
        """The decided lines of the texts that may be quoted."""
        return shapes.lines_having(publication.quotable_lines(self.lexicon, self.target), having)
