"""Scanning texts for new idioms. The slow part, tagging, is stored a chunk at a time, so that a job can resume."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from corpus import search
from corpus.models import Sentence, Source
from detection import data, detectors
from detection.discovery import appraisal
from detection.mice import detector as mice
from detection.mice import registry
from detection.mice.examples import Example
from detection.models import Candidate, Detector, Find
from projects import jobs
from projects.bulk import copy_rows
from projects.errors import UserError
from projects.models import Job, Project, User
from projects.progress import Progress, within

JOB = "scan"
MODELS = ("tagger", "mice-span", "mice-tuned")
"""The last two mark nothing themselves, and only weigh the collocations."""
CHUNK = 512


def check(project: Project, model: str, source: int | None) -> list[Source]:
    if model not in MODELS:
        raise UserError(_("Discovery needs one of these models: %s.") % ", ".join(MODELS))
    if not (sources := search.searchable(project, source)):
        raise UserError(_("There are no texts to scan. Import a corpus first."))
    return sources


def start(*, editor: User, detector: Detector, source: Source | None) -> Job:
    sources = [each.pk for each in check(detector.project, detector.card["model"], source.pk if source else None)]
    title = _("Scan %s for new idioms") % (source or _("all texts"))
    return detectors.enqueue(JOB, editor, detector.project, title, detector=detector.pk, sources=sources)


def tag(
    sources: Sequence[Source], detector: mice.Detector, progress: Progress, after: int = 0
) -> Iterator[tuple[int, list[Example]]]:
    """For each chunk of the sentences after that id: the last one's id, and what was marked in them."""
    if not registry.MODELS[detector.card["model"]].finds:
        return
    sentences, total = Sentence.objects.filter(source__in=sources), sum(each.sentence_count for each in sources)
    done = sentences.filter(pk__lte=after).count()
    while chunk := dict(data.of_sentences(sentences.filter(pk__gt=after).order_by("pk")[:CHUNK])):
        predictions = detector.predict(list(chunk.values()), within(progress, done, len(chunk), total, _("Tagging")))
        after, done = max(chunk), done + len(chunk)
        marked = zip(chunk.items(), predictions, strict=True)
        yield after, [replace(line, span=span, id=pk) for (pk, line), each in marked for span in each.spans]


def _stored_finds(job: Job, language: str) -> Iterator[Example]:
    finds = Find.objects.filter(job=job, sentence__language=language).order_by("pk")
    rows = finds.values_list("sentence", "span").iterator(CHUNK)
    while batch := list(islice(rows, CHUNK)):
        lines = dict(data.of_sentences(Sentence.objects.filter(pk__in=[pk for pk, _span in batch])))
        yield from (replace(lines[pk], span=tuple(span), id=pk) for pk, span in batch if pk in lines)


def run_job(run: jobs.Run) -> jobs.Outcome:
    """Its candidates replace the unanswered ones of earlier scans."""
    project, asked = run.project, run.job.parameters
    sources = list(project.sources.ready().filter(pk__in=asked["sources"]))
    if "candidates" not in run.job.checkpoint:
        detector = detectors.load(detectors.for_job(run.job, asked["detector"]))
        for last, finds in tag(sources, detector, run.progress, run.job.checkpoint.get("after", 0)):
            with transaction.atomic():
                copy_rows(Find, "job_id sentence_id span", [(run.job.pk, each.id, list(each.span)) for each in finds])
                run.save_checkpoint(after=last)
        found = appraisal.discover(project, sources, partial(_stored_finds, run.job), detector, run.progress)
        with transaction.atomic():
            project.candidates.filter(state=Candidate.State.OPEN).delete()
            answered = set(project.candidates.values_list("language", "form"))  # perhaps while the scan ran
            new = Candidate.objects.bulk_create(
                each for _score, each in found if (each.language, each.form) not in answered
            )
            discard_finds(run.job)
            run.save_checkpoint(candidates=len(new))
    message = _("Found %s candidates.") % f"{run.job.checkpoint['candidates']:,}"
    return jobs.Outcome(message, reverse("inbox", args=[project.slug]))


def discard_finds(job: Job) -> None:
    Find.objects.filter(job=job).delete()
