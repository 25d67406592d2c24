"""Making and editing entries. Every change is a revision."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import Count, Q
from django.utils.translation import gettext as _

from annotation import decisions
from corpus import expressions, removal
from corpus.formats.labels import Meaning
from corpus.keys import folded
from corpus.models import Expression
from lexicon import differences, examples, finding
from lexicon.article import Article, Example, Gloss, Sense, new_id
from lexicon.models import Entry, EntryQuerySet, Explanation, Link, Revision
from projects import audit
from projects.errors import UserError
from projects.locks import Lock, lock
from projects.models import Project, User


class Conflict(UserError):
    status, code = 409, "conflict"

    def __init__(self, joined: Article, theirs: list[differences.Change]) -> None:
        super().__init__(_("Someone else changed the same part while you were editing. Compare, and then save again."))
        self.joined, self.theirs = joined, theirs


def ready_for_entry(project: Project) -> Sequence[tuple[int, str, int, int]]:
    """Id, form, and idiomatic and literal decisions of each expression that has no entry, the best attested first."""
    rows = (
        decisions.current(project)
        .filter(item__expression__link=None)
        .values_list("item__expression", "item__expression__form")
    )
    counted = rows.annotate(
        idiomatic=Count("pk", filter=Q(meaning=Meaning.IDIOMATIC)),
        literal=Count("pk", filter=Q(meaning=Meaning.LITERAL)),
    )
    return list(counted.filter(idiomatic__gt=0).order_by("-idiomatic", "item__expression__plain"))


def glosses_of(entry: Entry) -> list[Gloss]:
    approved = entry.explanations.filter(state=Explanation.State.APPROVED).order_by("language", "pk")
    return [Gloss(*row) for row in approved.values_list("sense", "language", "text", "model_written")]


def _check(article: Article) -> None:
    if fault := article.fault():
        raise UserError(_("It cannot be saved: %s.") % fault)


@transaction.atomic
def add(*, editor: User, project: Project, article: Article, origin: Entry.Origin, source_name: str = "") -> Entry:
    """If the headword's expression has an entry already, that one is returned, so a second click does no harm."""
    _check(article)
    [expression] = expressions.ensure_in(project.pk, [(article.language, article.headword)]).values()
    if link := Link.objects.filter(expression=expression).first():
        return link.entry
    finding.lexicon_of(project)
    own = {"uid": new_id(), "content": article.to_json(), "origin": origin, "source_name": source_name}
    entry = project.entries.create(**own, **finding.columns(article, []))
    entry.links.create(expression_id=expression)
    entry.revisions.create(version=entry.version, content=entry.content, author=editor)
    return entry


def from_expression(
    *, editor: User, expression: Expression, origin: Entry.Origin, shown: Sequence[Example], definition: str = ""
) -> Entry:
    article = Article(expression.form, expression.language, senses=(Sense(definition, examples=tuple(shown)),))
    return add(editor=editor, project=expression.project, article=article, origin=origin, source_name=shown[0].source)


def create(*, editor: User, expression: Expression, definition: str = "") -> Entry:
    """From an expression with idiomatic decisions."""
    proposed = [each for each in examples.proposed(expression.project, [expression.pk]) if not each.literal]
    if not proposed:
        raise UserError(_("“%s” has no instance that was decided idiomatic.") % expression)
    shown = proposed[: examples.SHOWN]
    return from_expression(
        editor=editor, expression=expression, origin=Entry.Origin.ANNOTATION, shown=shown, definition=definition
    )


def locked(entry: Entry) -> Entry:
    """As it is now, held until the transaction ends."""
    if current := Entry.objects.live().select_for_update(no_key=True).filter(pk=entry.pk).first():
        return current
    raise UserError(_("Someone has deleted “%s”, or merged it into another entry.") % entry)


def reindex(entry: Entry) -> None:
    Entry.objects.filter(pk=entry.pk).update(**finding.columns(entry.article, glosses_of(entry)))


def names_of(project_id: int, *articles: Article) -> dict[str, str]:
    """The headwords of the entries that they relate to, by id."""
    related = Entry.objects.filter(project=project_id, uid__in={uid for each in articles for uid in each.related})
    return dict(related.values_list("uid", "headword"))


@transaction.atomic
def save(*, editor: User | None, entry: Entry, article: Article, version: int, note: str = "") -> Entry:
    """`version` is the one that the editor started from. What others have changed since in other fields is kept."""
    entry = locked(entry)
    if version != entry.version:
        if not (base := entry.revisions.filter(version=version).first()):
            raise UserError(_("The entry has no version %d.") % version)
        article = (joiner := differences.Joiner()).join(base.article, article, entry.article)
        if joiner.clashed:
            names = names_of(entry.project_id, base.article, entry.article)
            raise Conflict(article, differences.between(base.article, entry.article, names))
    if article == entry.article:
        return entry
    _check(article)
    if article.status != entry.status:
        audit.record(entry.project_id, editor, audit.Action.ENTRY_STATUS, f"{entry}: {entry.status} → {article.status}")
    Entry.objects.filter(pk=entry.pk).update(content=article.to_json(), version=entry.version + 1)
    reindex(entry := locked(entry))
    entry.revisions.create(version=entry.version, content=entry.content, author=editor, note=note)
    keys = map(folded, (article.headword, *article.variants))
    free = Expression.objects.ready().filter(
        project=entry.project_id, language=article.language, key__in=keys, link=None
    )
    Link.objects.bulk_create([Link(expression=each, entry=entry) for each in free], ignore_conflicts=True)
    return locked(entry)


@transaction.atomic
def set_status(*, editor: User, chosen: EntryQuerySet, status: str) -> None:
    for each in chosen.order_by("pk"):
        save(editor=editor, entry=each, article=replace(each.article, status=status), version=each.version)


@transaction.atomic
def restore(*, editor: User, revision: Revision, version: int) -> Entry:
    """The status stays as it is, so that nothing is published by the way."""
    entry = locked(revision.entry)
    if version != entry.version:
        raise UserError(_("The entry has changed since this page was opened. Look at its history again."))
    article, note = replace(revision.article, status=entry.status), _("Restored version %d") % revision.version
    return save(editor=editor, entry=entry, article=article, version=version, note=note)


@transaction.atomic
def delete(entry: Entry, *, by: User | None = None) -> None:
    """Its instances and decisions stay."""
    lock(Lock.CORPUS, entry.project_id)
    audit.record(entry.project_id, by, audit.Action.ENTRY_DELETED, entry)
    entry.delete()
    removal.forget_unused_expressions(entry.project_id)
