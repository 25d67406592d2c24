"""Sorting lines into senses, and splitting and merging senses and entries, with the evidence carried along."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from lexicon import entries, evidence, finding
from lexicon.article import STATUSES, Sense
from lexicon.models import Entry, SenseLine
from projects.errors import UserError
from projects.models import User


def _sense(entry: Entry, sense_id: str) -> Sense:
    if sense := entry.article.sense(sense_id):
        return sense
    raise UserError(_("The entry no longer has that sense. Reload the page."))


def _union(*lists: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(each for own in lists for each in own))


def _store(lines: list[SenseLine]) -> None:
    SenseLine.objects.bulk_create(
        lines, 5_000, update_conflicts=True, unique_fields=["instance"], update_fields=["sense"]
    )


def _pin(entry: Entry) -> None:
    """The lines of a lone sense belong to it without being sorted. Before it gets company, say so."""
    if len(entry.article.senses) == 1:
        own = [each for each in evidence.lines_of(entry) if "sense" in each.facets]
        _store([SenseLine(instance_id=each.instance_id, sense=each.facets["sense"]) for each in own])


@transaction.atomic
def sort(*, editor: User, entry: Entry, instance_id: int, sense_id: str) -> None:
    """Without a sense, it is unsorted again. If the line is an example, the example moves with it."""
    entry = entries.locked(entry)
    if not entry.links.filter(expression__instances=instance_id).exists():
        raise UserError(_("This line is no longer part of the entry."))
    if not sense_id:
        SenseLine.objects.filter(instance=instance_id).delete()
        return
    target, old = _sense(entry, sense_id), entry.article.senses
    _store([SenseLine(instance_id=instance_id, sense=target.id)])
    moved = tuple(each for sense in old if sense != target for each in sense.examples if each.instance == instance_id)
    new = (
        replace(
            s, examples=_union(s.examples, moved) if s == target else tuple(e for e in s.examples if e not in moved)
        )
        for s in old
    )
    article = replace(entry.article, senses=tuple(new))
    entries.save(
        editor=editor, entry=entry, article=article, version=entry.version, note=_("An example followed its line")
    )


@transaction.atomic
def split(*, editor: User, entry: Entry, sense_id: str, definition: str) -> Sense:
    """The new sense follows the old one, which keeps its lines until they are sorted."""
    entry = entries.locked(entry)
    old, senses = _sense(entry, sense_id), list(entry.article.senses)
    _pin(entry)
    senses.insert(senses.index(old) + 1, new := Sense(definition, old.labels))
    article = replace(entry.article, senses=tuple(senses))
    entries.save(editor=editor, entry=entry, article=article, version=entry.version, note=_("Split a sense"))
    return new


@transaction.atomic
def merge(*, editor: User, entry: Entry, sense_id: str, into_id: str) -> None:
    entry = entries.locked(entry)
    old, into = _sense(entry, sense_id), _sense(entry, into_id)
    if old == into:
        raise UserError(_("Choose two different senses."))
    lists = {name: _union(getattr(into, name), getattr(old, name)) for name in ("labels", "equivalents", "examples")}
    definition = "\n".join(filter(None, _union((into.definition, old.definition))))
    joined = replace(into, definition=definition, absorbed=into.absorbed + old.ids, **lists)  # type: ignore[arg-type]
    article = replace(
        entry.article, senses=tuple(joined if each == into else each for each in entry.article.senses if each != old)
    )
    entries.save(editor=editor, entry=entry, article=article, version=entry.version, note=_("Merged two senses"))


@transaction.atomic
def merge_entries(*, editor: User, entry: Entry, into: Entry) -> Entry:
    """The result has the lower of the two statuses. The old entry's address leads to it."""
    held = {each.pk: entries.locked(each) for each in sorted([entry, into], key=lambda each: each.pk)}
    entry, into = held[entry.pk], held[into.pk]
    if entry == into or entry.language != into.language:
        raise UserError(_("Choose another entry of the same language."))
    for each in (entry, into):
        _pin(each)
    entry.links.update(entry=into)
    entry.explanations.update(entry=into)
    entry.absorbed.update(merged_into=into)
    old, own = entry.article, into.article
    referring = [each.uid for each in finding.related_to(entry.project.entries.live(), entry)]
    Entry.objects.filter(pk=entry.pk).update(merged_into=into)
    article = replace(
        own,
        status=min(old.status, own.status, key=STATUSES.index),
        variants=tuple(each for each in _union(own.variants, (old.headword,), old.variants) if each != own.headword),
        themes=_union(own.themes, old.themes),
        related=tuple(each for each in _union(own.related, tuple(referring)) if each not in (entry.uid, into.uid)),
        senses=own.senses + old.senses,
    )
    return entries.save(
        editor=editor, entry=into, article=article, version=into.version, note=_("Merged with “%s”") % entry
    )
