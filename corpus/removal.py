"""Deleting a source with everything under it."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from corpus.models import Expression, Source
from projects.locks import Lock, lock
from projects.progress import Progress, silent

BATCH = 2_000


def purge(source: Source, progress: Progress = silent) -> None:
    """Delete in batches, so that memory stays flat. Running it again after an interruption finishes the work."""
    Source.objects.filter(pk=source.pk).update(state=Source.State.REMOVING)
    for rows in (source.sentences, source.documents):
        done, total = 0, rows.count()
        while batch := list(rows.order_by("pk").values_list("pk", flat=True)[:BATCH]):
            progress("Removing", done, total)
            rows.filter(pk__in=batch).only("pk").delete()
            done += len(batch)
    source.upload.delete(save=False)
    with transaction.atomic():
        lock(Lock.CORPUS, source.project_id)
        source.delete()
        _forget_unused_expressions(source.project_id)


def _forget_unused_expressions(project_id: int) -> None:
    """Keep those that another file has, or that anything else refers to, such as a lexicon entry."""
    unused = Expression.objects.filter(project=project_id, sources=None)
    for relation in Expression._meta.related_objects:
        users = relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
        unused = unused.exclude(Exists(users))
    unused.delete()
