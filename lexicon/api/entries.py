from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters import CharFilter, ChoiceFilter
from rest_framework.generics import get_object_or_404

from annotation.api.base import Blinding
from lexicon import entries, evidence, finding, senses
from lexicon.api import shapes
from lexicon.api.shapes import ArticleShape, ExampleShape
from lexicon.article import MAX_TEXT, STATUSES, Article, Example
from lexicon.models import Entry, EntryQuerySet, Revision
from projects.access import EDITORS
from projects.api.base import Readable, operation
from projects.api.fields import Choice, Id, Language, Many, Text, Whole, among, derived, filters, one_of, shape, stored
from projects.api.paging import Computed
from projects.api.shapes import Person
from projects.errors import UserError

EntryShape = stored(
    Entry,
    "id uid language version origin suggested_themes created_at",
    article=ArticleShape(),
    explanations=derived(shapes.Gloss(many=True), entries.glosses_of),
)
RevisionShape = stored(Revision, "version note created_at", author=Person(allow_null=True), article=ArticleShape())
Seen = shape("Seen", version=Whole(1, 2**31 - 1, help_text="The one that you started from."))
Defined = shape("Defined", definition=Text(MAX_TEXT, default=""))
NewEntry = shape("NewEntry", article=ArticleShape(), language=Language(required=False))
Ready = shape("Ready", expression=Whole(), form=Text(), idiomatic=Whole(), literal=Whole())
Sorting = shape("Sorting", instance=Id(), sense=Text(12, default="", help_text="Empty to unsort it."))
FILTERS = {
    "theme": CharFilter(method=lambda rows, name, theme: rows.filter(themes__contains=[theme])),
    "language": CharFilter(),
    "letter": CharFilter(),
}


class Entries(Readable, Blinding):
    """The lexicon's entries, drafts included."""

    model, serializer_class, lookup_url_kwarg, writers = Entry, EntryShape, "entry_id", EDITORS
    filterset_class = filters(status=ChoiceFilter(choices=Entry.Status.choices), **FILTERS)

    def visible(self) -> EntryQuerySet:
        return self.project.entries.live()

    @operation(detail=False, query=shapes.Finding, gives=EntryShape, paged=True)
    def search(self, q: str) -> list[Entry]:
        """Best first."""
        return finding.search(self.visible(), q, finding.languages(self.visible()))

    @operation("post", takes=NewEntry, gives=EntryShape, status=201)
    def create(self, article: dict[str, Any], language: str = "") -> Entry:
        """Write a new entry."""
        new = shapes.article_of(article, self.project, Article("", language or self.project.language), [])
        entry = entries.add(editor=self.user, project=self.project, article=new, origin=Entry.Origin.TYPED)
        if entry.article != new:
            raise UserError(_("The entry “%s” has that expression already. Add a sense to it instead.") % entry)
        return entry

    @operation(detail=False, gives=Ready, paged=True, readers=EDITORS)
    def ready(self) -> list[dict[str, Any]]:
        """Expressions with idiomatic decisions and no entry."""
        names = ("expression", "form", "idiomatic", "literal")
        return [dict(zip(names, row, strict=True)) for row in entries.ready_for_entry(self.project)]

    @operation("post", detail=False, takes=shape("Attested", Defined, expression=Id()), gives=EntryShape, status=201)
    def from_expression(self, expression: int, definition: str) -> Entry:
        """With its best idiomatic lines as examples."""
        own = one_of(self.project.expressions.all(), expression, "expression")
        return entries.create(editor=self.user, expression=own, definition=definition)

    @operation("put", takes=shape("Edit", Seen, article=ArticleShape()), gives=EntryShape)
    def update(self, version: int, article: dict[str, Any]) -> Entry:
        """Others' changes since that version are kept. If they changed the same part, the answer is 409."""
        base = get_object_or_404(self.target.revisions, version=version).article
        new = shapes.article_of(article, self.project, base, shapes.proposals(self.target))
        return entries.save(editor=self.user, entry=self.target, article=new, version=version)

    @operation("delete")
    def destroy(self) -> None:
        """Its instances and decisions stay."""
        entries.delete(self.target, by=self.user)

    @operation("post", detail=False, takes=shape("NewStatus", ids=Many(Id(), 1_000), status=Choice(STATUSES)))
    def status(self, ids: list[int], status: str) -> None:
        """Of many entries at once."""
        among(self.visible(), ids, "ids")
        entries.set_status(editor=self.user, chosen=self.visible().filter(pk__in=ids), status=status)

    @operation(gives=RevisionShape, paged=True)
    def revisions(self) -> QuerySet[Revision]:
        """Its history."""
        return self.target.revisions.select_related("author")

    @operation("post", takes=shape("Restoring", Seen, restore=Whole(1, 2**31 - 1)), gives=EntryShape)
    def restore(self, version: int, restore: int) -> Entry:
        """Bring an earlier version back. The status stays."""
        revision = get_object_or_404(self.target.revisions, version=restore)
        return entries.restore(editor=self.user, revision=revision, version=version)

    @operation(gives=shapes.Evidence, url_path="evidence")
    def summary(self) -> evidence.Summary:
        """Frequency, the idiomatic share and the profile. People's decisions and a model's are counted apart."""
        return evidence.summarise(self.target, evidence.lines_of(self.target))

    @operation(query=shapes.Facets, gives=shapes.EvidenceLine, paged=True, reveals=True)
    def lines(self, having: list[str]) -> Computed:
        """The lines behind its evidence."""
        return shapes.lines_having(evidence.lines_of(self.target), having)

    @operation(gives=ExampleShape, paged=True, readers=EDITORS)
    def proposed_examples(self) -> list[Example]:
        """Best first. Put one into a sense, and it keeps its source."""
        return shapes.proposals(self.target)

    @operation("post", takes=Sorting, reveals=True)
    def sort(self, instance: int, sense: str) -> None:
        """Put a line into a sense."""
        senses.sort(editor=self.user, entry=self.target, instance_id=instance, sense_id=sense)

    @operation("post", takes=shape("Split", Defined, sense=Text(12)), gives=EntryShape)
    def split_sense(self, sense: str, definition: str) -> Any:
        """The old sense keeps its lines until they are sorted."""
        senses.split(editor=self.user, entry=self.target, sense_id=sense, definition=definition)
        return self.get_object()

    @operation("post", takes=shape("SenseMerge", sense=Text(12), into=Text(12)), gives=EntryShape)
    def merge_senses(self, sense: str, into: str) -> Any:
        """The lines go along."""
        senses.merge(editor=self.user, entry=self.target, sense_id=sense, into_id=into)
        return self.get_object()

    @operation("post", takes=shape("EntryMerge", into=Id()), gives=EntryShape)
    def merge(self, into: int) -> Entry:
        """Merge it into another entry, with its evidence."""
        return senses.merge_entries(editor=self.user, entry=self.target, into=one_of(self.visible(), into, "into"))
