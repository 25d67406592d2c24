"""When a corpus is added, the project's expressions are matched in it, and the active detector reads them."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation import suggestions
from annotation.models import Campaign
from corpus import matching
from corpus.models import Expression, Instance, Source
from detection import data, detectors
from detection.models import Guess
from projects import jobs
from projects.models import Project
from projects.progress import within

MATCH, GUESS = "match-new", "guess"
MAX_GAP = 5
CHUNK = 512


def take_in_corpus(*, source: Source, **signal: Any) -> None:
    if Expression.objects.ready().filter(project=source.project).exists():
        parameters = {"expressions": None, "max_gap": MAX_GAP, "source": source.pk}
        title = _("Find the known expressions in %s") % source
        jobs.enqueue(MATCH, project=source.project, user=source.created_by, title=title, parameters=parameters)


def run_matching(run: jobs.Run) -> jobs.Outcome:
    outcome = matching.run_job(run)
    if run.project.detectors.filter(active=True).exists():
        title, source = _("Pre-annotate the new instances"), run.job.parameters["source"]
        detectors.enqueue(GUESS, run.job.created_by, run.project, title, source=source)
    return outcome


def run_guessing(run: jobs.Run) -> jobs.Outcome:
    if not (stored := run.project.detectors.filter(active=True).first()):
        return jobs.Outcome(_("There is no active detector."))
    instances = Instance.objects.of(run.project).filter(source=run.job.parameters["source"])
    missing = list(instances.exclude(guess__suggester=stored.suggester).order_by("pk").values_list("pk", flat=True))
    model = detectors.load(stored)
    for start in range(0, len(missing), CHUNK):
        examples = data.of_instances(missing[start : start + CHUNK])
        predictions = model.predict(list(examples.values()), within(run.progress, start, CHUNK, len(missing)))
        guesses = [
            Guess(instance_id=pk, probability=each.probability, suggester=stored.suggester)
            for pk, each in zip(examples, predictions, strict=True)
        ]
        with transaction.atomic():
            changed = ["probability", "suggester"]
            Guess.objects.bulk_create(guesses, update_conflicts=True, unique_fields=["instance"], update_fields=changed)
            run.save_checkpoint()
    for campaign in Campaign.objects.of(run.project):
        pass_to_items(campaign=campaign)
    message = _("Detector %(number)d has pre-annotated %(count)s instances.")
    link = reverse("guesses", args=[run.project.slug])
    return jobs.Outcome(message % {"number": stored.pk, "count": f"{instances.count():,}"}, link)


def pass_to_items(*, campaign: Campaign, **signal: Any) -> None:
    """A guess becomes the suggestion of an item that has none."""
    items = suggestions.open_items(campaign.project).filter(
        campaign=campaign, probability=None, instance__guess__isnull=False
    )
    for suggester in set(items.values_list("instance__guess__suggester", flat=True)):
        own = items.filter(instance__guess__suggester=suggester)
        suggestions.store(campaign, suggester, dict(own.values_list("pk", "instance__guess__probability")))


def of(project: Project) -> QuerySet[Guess]:
    return Guess.objects.filter(instance__source__project=project, instance__source__state=Source.State.READY)
