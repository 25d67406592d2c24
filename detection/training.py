"""The job that trains a detector on a project's decisions, and then scores the open items with it."""

import json
import shutil
import tempfile
import uuid
from itertools import groupby
from pathlib import Path

from django.core.files import File
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation import datasets, suggestions
from detection.mice import detector as mice
from detection.mice.encoder import Encoder
from detection.mice.examples import Example, divide, examples_in
from detection.models import Detector
from projects import jobs
from projects.models import Project

SEED = 0
TEST_SHARE = 0.15
CHUNK = 256


def run_job(run: jobs.Run) -> jobs.Outcome:
    project = Project.objects.get(pk=run.job.project_id or 0)
    if pk := run.job.checkpoint.get("detector") or run.job.parameters.get("detector"):
        stored = project.detectors.get(pk=pk)
        run.progress(_("Loading the encoder"), 0, 1)
        model = _load(stored)
    else:
        stored, model = _train(run, project)
    scored = _pre_annotate(run, stored, model)
    message = _("Detector %(number)d has pre-annotated %(items)s open items.")
    return jobs.Outcome(
        message % {"number": stored.pk, "items": f"{scored:,}"}, reverse("detectors", args=[project.slug])
    )


def _train(run: jobs.Run, project: Project) -> tuple[Detector, mice.Detector]:
    decided = datasets.decided(datasets.Scope(project), datasets.CLEAR)
    splits = divide(examples_in(each.record for each in decided), SEED, test_share=TEST_SHARE)
    run.progress(_("Loading the encoder, which is downloaded the first time"), 0, 1)
    model = mice.Detector.train(splits, Encoder(run.job.parameters["encoder"]), SEED, run.progress)
    if splits.test:
        model.record_scores("test", splits.test, model.predict(splits.test, run.progress))
    stored = Detector(project=project, card=model.card, created_by=run.job.created_by)
    with tempfile.TemporaryDirectory() as folder, transaction.atomic():
        model.save(Path(folder))
        with (Path(folder) / mice.WEIGHTS).open("rb") as weights:
            stored.weights.save(f"{uuid.uuid4().hex}.safetensors", File(weights))
        run.save_checkpoint(detector=stored.pk)
    return stored, model


def _load(stored: Detector) -> mice.Detector:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / mice.CARD).write_text(json.dumps(stored.card), encoding="utf-8")
        with stored.weights.open("rb") as weights, (folder / mice.WEIGHTS).open("wb") as copy:
            shutil.copyfileobj(weights, copy)
        return mice.Detector.load(folder)


def _pre_annotate(run: jobs.Run, stored: Detector, model: mice.Detector) -> int:
    """Scores whatever this detector has not scored yet, so a second run adds nothing twice."""
    missing = suggestions.open_items(stored.project).exclude(suggester=stored.suggester).order_by("pk")
    done, last = run.job.checkpoint.get("scored", 0), 0
    total = done + missing.count()
    while items := list(missing.filter(pk__gt=last).select_related("campaign", "instance__sentence")[:CHUNK]):
        run.progress(_("Pre-annotating"), done, total)
        examples = [Example(tuple(each.sentence.tokens), tuple(each.span)) for item in items if (each := item.instance)]
        scored = sorted(zip(items, model.predict(examples), strict=True), key=lambda pair: pair[0].campaign_id)
        done, last = done + len(items), items[-1].pk
        with transaction.atomic():
            for campaign, own in groupby(scored, lambda pair: pair[0].campaign):
                suggestions.store(campaign, stored.suggester, {item.pk: each.probability for item, each in own})
            run.save_checkpoint(scored=done)
    return int(done)
