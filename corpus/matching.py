"""Finds the instances of listed expressions in a project's texts."""

from collections.abc import Iterator, Sequence
from itertools import islice

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from corpus import expressions, indexes, instances, search
from corpus.instances import Occurrence
from corpus.models import Expression, Instance, Source
from corpus.query import matcher
from projects import jobs
from projects.bulk import analyze
from projects.models import Job, Project, User
from projects.progress import Progress, silent

JOB = "match"


def occurrences(
    source: Source, names: Sequence[expressions.Name], max_gap: int | None = None, progress: Progress = silent
) -> Iterator[Occurrence]:
    """An expression is looked for in text of its own language. One without a language, or such text, fits any."""
    for language in source.languages:
        own = [(code or language, form) for code, form in names if not code or not language or code == language]
        for code in dict.fromkeys(code for code, _form in own):
            forms = [form for each, form in own if each == code]
            for match in matcher.find(indexes.of(source), forms, language, code, max_gap, progress):
                yield Occurrence(source, match.sentence_id, (code, forms[match.form]), match.span)


def start(*, lead: User, project: Project, expression_ids: Sequence[int] | None, max_gap: int | None) -> Job:
    """Without ids, for every expression of the project."""
    parameters = {"expressions": expression_ids, "max_gap": max_gap}
    return jobs.enqueue(JOB, project=project, user=lead, title=_("Find instances"), parameters=parameters)


def run_job(run: jobs.Run) -> jobs.Outcome:
    """What is stored already is recognised, so a second run adds nothing twice."""
    project, asked = run.project, run.job.parameters
    chosen = Expression.objects.ready().filter(project=project)
    chosen = chosen if asked["expressions"] is None else chosen.filter(pk__in=asked["expressions"])
    names, total = list(chosen.order_by("pk").values_list("language", "form")), 0
    for source in search.searchable(project, asked.get("source")):
        found = occurrences(source, names, asked["max_gap"], run.progress)
        while batch := list(islice(found, instances.BATCH)):
            with transaction.atomic():
                new = sum(each.new for each in instances.keep(batch))
                run.save_checkpoint(new=run.job.checkpoint.get("new", 0) + new)
            total += len(batch)
    analyze(Instance)
    counts = {"total": f"{total:,}", "new": f"{run.job.checkpoint.get('new', 0):,}"}
    return jobs.Outcome(
        _("Found %(total)s instances, of which %(new)s are new.") % counts, reverse("expressions", args=[project.slug])
    )
