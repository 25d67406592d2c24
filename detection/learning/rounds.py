"""A round of active learning: retrain, rescore, reorder."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from scipy.special import expit

from annotation import queue, suggestions
from annotation.models import Campaign
from detection import data
from detection.learning import control, labels
from detection.mice.active import curve, planning
from detection.mice.active.pool import Labels, is_learnable
from detection.mice.arrays import Floats, Mask
from detection.mice.examples import Example
from detection.mice.vectors import Vectors
from detection.models import Learner
from detection.runtime import runtime
from projects import jobs
from projects.locks import Lock, held
from projects.progress import Progress, within

MAX_POOL = 50_000
"""Of a larger campaign, a round sees the started items and a random part of the others."""
AHEAD = 300
"""Items that a strategy puts in order. After them come the least certain."""
ENCODING_SECONDS = 15
ENCODING_STEP = 128
KEPT = timedelta(minutes=1)
"""Earlier rounds' jobs are then deleted, or they would bury all others."""


def _encode(vectors: Vectors, examples: Sequence[Example], progress: Progress) -> tuple[Floats, Mask]:
    """Those that are cached, or can be encoded in a short while. A later round goes on with the others."""
    rows, known = vectors.stored_spans(examples)
    missing, end = np.flatnonzero(~known), time.monotonic() + ENCODING_SECONDS
    done = 0
    while done < len(missing) and (not done or time.monotonic() < end):
        step = missing[done : done + max(ENCODING_STEP, done // 2)]
        fresh = vectors.spans([examples[row] for row in step], within(progress, done, len(step), len(missing)))
        rows = rows if rows.size else np.zeros((len(examples), fresh.shape[1]), dtype=fresh.dtype)
        rows[step], known[step] = fresh, True
        done += len(step)
    return rows[known], known


def _evaluation(known: Labels) -> dict[str, Any]:
    odds, truth = curve.answers(known, len(known)), known.truth[known.at_random]
    checks = zip(expit(np.abs(odds)).round(4).tolist(), ((odds >= 0) == truth).tolist(), strict=True)
    return {"curve": asdict(curve.measure(known)), "checks": list(checks)}


def run_round(learner: Learner, progress: Progress) -> int:
    """Returns how many open items have no vector yet."""
    campaign, vectors = learner.campaign, Vectors(learner.encoder, runtime())
    examples, at_random = labels.collect(campaign)
    items = suggestions.open_items(campaign.project).filter(campaign=campaign)
    rows = list(
        items.order_by(F("sequence").asc(nulls_last=True), "lot").values_list("pk", "instance", "sequence", "role")[
            :MAX_POOL
        ]
    )
    by_instance = data.of_instances([row[1] for row in rows], tagged=False)
    pool, ids = [by_instance[row[1]] for row in rows], np.array([row[0] for row in rows], dtype=np.intp)
    free = np.array([sequence is None and role == "regular" for *_ids, sequence, role in rows], dtype=bool)
    keys, seed = np.array([each.key for each in pool], dtype=object), [campaign.pk, learner.rounds]
    learnable, found = is_learnable(examples), {}

    known = Labels(examples, vectors.spans(examples if learnable else [], progress), np.array(at_random, dtype=bool))
    pool_vectors, encoded = _encode(vectors, pool, progress) if learnable else (np.zeros(0), np.ones(len(pool), bool))
    progress(_("Learning"), 0, 3)
    count = max(AHEAD, min(5 * learner.every, 1_000))
    plan = planning.plan(known, keys[encoded].tolist(), pool_vectors, free[encoded], learner.strategy, count, seed)
    with transaction.atomic():
        queue.lock_campaign(campaign)
        suggestions.put_first(campaign, ids[encoded][plan.order].tolist() if campaign.active else [], plan.reason)
    if plan.log_odds is None:
        encoded = _encode(vectors, pool, progress)[1]  # while the first labels are being given
    else:
        progress(_("Storing the suggestions"), 1, 3)
        found = {"suggester": f"round-{learner.rounds + 1}", **_evaluation(known)}
        suggestions.store(
            campaign, found["suggester"], dict(zip(ids[encoded].tolist(), expit(plan.log_odds).tolist(), strict=True))
        )
    unencoded = int((~encoded).sum())
    Learner.objects.filter(pk=learner.pk).update(
        rounds=F("rounds") + 1, round_at=timezone.now(), labels=len(examples), unencoded=unencoded, **found
    )
    return unencoded


def run_job(run: jobs.Run) -> jobs.Outcome:
    asked = run.job.parameters
    with held(Lock.ROUND, asked["campaign"], wait=True):
        running = Campaign.objects.of(run.project).filter(pk=asked["campaign"], active=True)
        if not (learner := Learner.objects.filter(campaign__in=running).first()):
            return jobs.Outcome(_("Active learning is off."))
        unencoded = run_round(learner, run.progress)
    if 0 < unencoded < asked.get("unencoded", MAX_POOL + 1):  # a cache that is too small would never gain
        control.ask_for_round(learner.campaign, unencoded=unencoded)
    control.jobs_of(learner.campaign).filter(finished_at__lt=timezone.now() - KEPT).delete()
    return jobs.Outcome(_("Round %d is done.") % (learner.rounds + 1), learner.get_absolute_url())
