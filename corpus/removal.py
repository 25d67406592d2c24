"""Deleting a source or a project, with everything under it."""

import uuid

from django.db import transaction
from django.db.models import Exists, FileField, OuterRef
from django.urls import reverse
from django.utils.translation import gettext as _

from corpus import indexes
from corpus.models import Expression, Source
from projects import jobs
from projects.locks import Lock, lock
from projects.models import Job, Project, User
from projects.progress import Progress, silent

BATCH = 2_000
SOURCE_JOB, PROJECT_JOB = "remove-source", "remove-project"


def purge(source: Source, progress: Progress = silent) -> None:
    """Delete in batches, so that memory stays flat. Running it again after an interruption finishes the work."""
    Source.objects.filter(pk=source.pk).update(state=Source.State.REMOVING)
    for rows in (source.sentences, source.documents):
        done, total = 0, rows.count()
        while batch := list(rows.order_by("pk").values_list("pk", flat=True)[:BATCH]):
            progress(_("Removing"), done, total)
            rows.filter(pk__in=batch).only("pk").delete()
            done += len(batch)
    source.upload.delete(save=False)
    indexes.discard(source)
    with transaction.atomic():
        lock(Lock.CORPUS, source.project_id)
        source.delete()
        forget_unused_expressions(source.project_id)


def forget_unused_expressions(project_id: int) -> None:
    """Keep those that another file has, or that anything else refers to, such as a lexicon entry."""
    unused = Expression.objects.filter(project=project_id, sources=None)
    for relation in Expression._meta.related_objects:
        users = relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
        unused = unused.exclude(Exists(users))
    unused.delete()


@transaction.atomic
def remove_source(*, lead: User, source: Source) -> Job:
    """It is hidden at once, and a job deletes it."""
    Source.objects.filter(pk=source.pk).update(state=Source.State.REMOVING)
    title, parameters = _("Remove %s") % source, {"source": source.pk}
    return jobs.enqueue(
        SOURCE_JOB, project=source.project, user=lead, title=title, parameters=parameters, cancellable=False
    )


def run_source_job(run: jobs.Run) -> jobs.Outcome:
    for source in Source.objects.filter(pk=run.job.parameters["source"]):
        purge(source, run.progress)
    return jobs.Outcome(_("Removed."), reverse("texts", args=[run.job.project.slug]) if run.job.project else "")


@transaction.atomic
def remove_project(*, lead: User, project: Project) -> None:
    """It is hidden and its slug is free at once, and a job deletes it."""
    Project.objects.filter(pk=project.pk).update(removed=True, slug=f"removed-{uuid.uuid4().hex}")
    for job in project.jobs.filter(state__in=Job.UNFINISHED):
        jobs.cancel(job)
    title, parameters = _("Remove %s") % project, {"project": project.pk}
    jobs.enqueue(PROJECT_JOB, project=None, user=lead, title=title, parameters=parameters, cancellable=False)


def run_project_job(run: jobs.Run) -> jobs.Outcome:
    for project in Project.objects.filter(pk=run.job.parameters["project"]):
        for source in project.sources.all():
            purge(source, run.progress)
        _delete_files(project)
        project.delete()
    return jobs.Outcome(_("Removed."))


def _delete_files(project: Project) -> None:
    """Django leaves a deleted row's files behind. This finds those of every app, which this one cannot import."""
    for relation in Project._meta.related_objects:
        model = relation.related_model
        for field in (each for each in model._meta.fields if isinstance(each, FileField)):
            names = model._base_manager.filter(**{relation.field.name: project}).values_list(field.name, flat=True)
            for name in filter(None, names):
                field.storage.delete(name)
