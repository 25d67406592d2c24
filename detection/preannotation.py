"""Scores a project's open items with a detector, in chunks that several workers share.

A chunk is a range of item ids, and belongs to whoever has its lock. What a detector has scored is marked, so no chunk
is done twice, and one that a dead worker left is simply still missing.
"""

from itertools import groupby

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from annotation import suggestions
from annotation.models import Campaign, Item
from detection import data, detectors
from detection.mice import detector as mice
from detection.models import Detector
from projects import jobs
from projects.locks import Lock, held
from projects.progress import Progress, within

CHUNK = 512
MAX_HELPERS = 7


def _missing(stored: Detector) -> QuerySet[Item]:
    return suggestions.open_items(stored.project).exclude(suggester=stored.suggester)


def _chunks(stored: Detector) -> list[int]:
    return sorted(_missing(stored).annotate(chunk=F("pk") / CHUNK).values_list("chunk", flat=True).distinct())


def _score(stored: Detector, model: mice.Detector, chunk: int, progress: Progress) -> int:
    items = _missing(stored).filter(pk__range=(chunk * CHUNK, (chunk + 1) * CHUNK - 1))
    rows = list(items.order_by("campaign").values_list("campaign", "pk", "instance"))
    examples = data.of_instances([instance for *_ids, instance in rows])
    predictions = dict(zip(examples, model.predict(list(examples.values()), progress), strict=True))
    for campaign, own in groupby(rows, lambda row: row[0]):
        scored = {item: predictions[instance].probability for _campaign, item, instance in own}
        suggestions.store(Campaign.objects.get(pk=campaign), stored.suggester, scored)
    return len(rows)


def _work(run: jobs.Run, stored: Detector, *, wait: bool) -> None:
    chunks = _chunks(stored)
    model = detectors.load(stored) if chunks else None
    for number, chunk in enumerate(chunks):
        with held(Lock.CHUNK, chunk, wait=wait) as ours:
            progress = within(run.progress, 100 * number, 100, 100 * len(chunks), _("Pre-annotating"))
            progress("", 0, 1)
            if model and ours and (count := _score(stored, model, chunk, progress)):
                run.save_checkpoint(scored=run.job.checkpoint.get("scored", 0) + count)


def lead(run: jobs.Run, stored: Detector) -> jobs.Outcome:
    """Call in other workers, take whatever they have not, and then wait for theirs."""
    wanted = min(MAX_HELPERS, len(_chunks(stored)) - 1)
    jobs.call_helpers(run.job, detectors.PRE_ANNOTATE, {"detector": stored.pk}, wanted)
    _work(run, stored, wait=False)
    _work(run, stored, wait=True)
    scored = suggestions.open_items(stored.project).filter(suggester=stored.suggester).count()
    message = _("Detector %(number)d has pre-annotated %(items)s open items.")
    return jobs.Outcome(message % {"number": stored.pk, "items": f"{scored:,}"}, stored.get_absolute_url())


def run_job(run: jobs.Run) -> jobs.Outcome:
    stored = detectors.for_job(run.job, run.job.parameters["detector"])
    if run.job.parent_id is None:
        return lead(run, stored)
    _work(run, stored, wait=False)
    return jobs.Outcome("")
