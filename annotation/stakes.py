"""What a removal would destroy."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from annotation.models import Decision, Item, Judgment
from corpus.models import Source
from projects.models import Project


@dataclass(frozen=True)
class Stakes:
    made_here: int
    imported: int
    decisions: int


def _of_items(items: QuerySet[Item]) -> Stakes:
    """A judgment counts once, however many revisions it has."""
    judgments = Judgment.objects.filter(item__in=items).exclude(answers={}).values("item", "annotator").distinct()
    made_here, imported = (judgments.filter(save_id__isnull=missing).count() for missing in (False, True))
    return Stakes(made_here, imported, Decision.objects.filter(item__in=items).values("item").distinct().count())


def of_source(source: Source) -> Stakes:
    return _of_items(Item.objects.filter(Q(instance__source=source) | Q(campaign__source=source)))


def of_project(project: Project) -> Stakes:
    return _of_items(Item.objects.filter(campaign__project=project))
