"""How well a detector does on held-out decisions, and how well people do."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import Case, F, QuerySet, When
from django.utils.translation import gettext as _

from annotation import decisions, figures
from annotation.evidence import Evidence, Filters
from annotation.models import Campaign
from detection.mice import scores
from detection.mice.examples import TRUTH
from detection.models import Detector, HeldOut
from projects.models import Project

SETTINGS = ("seen", "unseen")


@dataclass(frozen=True)
class People:
    pairs: int
    macro_f1: float


def annotators_against_each_other(project: Project) -> People | None:
    """Pooled over the pairs of unassisted judgments in which both said idiomatic or literal."""
    both, mixed = np.zeros(2), 0
    for campaign in Campaign.objects.of(project).filter(kind=Campaign.Kind.IN_CONTEXT, overlap__gt=1):
        sample = Evidence(campaign).sample(Filters(assisted="without"))
        counts = sample.ratings.counts() @ [[label.meaning == each for each in TRUTH] for label in sample.labels]
        both += (counts * (counts - 1) // 2).sum(0)
        mixed += counts.prod(1).sum()
    if not (2 * both + mixed).all():
        return None
    return People(int(both.sum() + mixed), float((2 * both / (2 * both + mixed)).mean()))


def rests_on_chosen_lines(project: Project) -> bool:
    settled = decisions.current(project)
    return decisions.representative(settled).count() < settled.count()


def comparison(detector: Detector) -> list[tuple[str, list[dict[str, Any] | None]]]:
    """The detector and then its baselines, each with its scores in both settings."""
    own = [detector.card["scores"].get(name) for name in SETTINGS]
    names = dict.fromkeys(name for each in own if each for name in each["baselines"])
    return [(str(detector), own), *((name, [each and each["baselines"].get(name) for each in own]) for name in names)]


@dataclass(frozen=True)
class Calibration:
    errors: dict[str, float]
    figure: bytes


def calibration(detector: Detector) -> Calibration | None:
    bins = {}
    for title, seen in [(_("Seen expressions"), True), (_("Unseen expressions"), False)]:
        if rows := list(detector.held_out.filter(seen=seen).values_list("idiomatic", "probability")):
            bins[title] = scores.calibration(*zip(*rows, strict=True))
    if not bins:
        return None
    points = {title: [(each.predicted, each.observed) for each in own] for title, own in bins.items()}
    figure = figures.reliability(points, _("The detector's probability"), _("Share decided idiomatic"))
    return Calibration({title: scores.calibration_error(own) for title, own in bins.items()}, figure)


@dataclass(frozen=True)
class ExpressionRow:
    pk: int
    form: str
    settings: list[scores.Scores | None]
    errors: int


def by_expression(detector: Detector) -> list[ExpressionRow]:
    """Most errors first."""
    answers: dict[tuple[int, str], list[tuple[bool, bool, bool]]] = defaultdict(list)
    columns = ("instance__expression", "instance__expression__form", "seen", "idiomatic", "probability")
    for pk, form, seen, idiomatic, probability in detector.held_out.values_list(*columns):
        answers[pk, form].append((seen, idiomatic, probability >= 0.5))
    rows = []
    for (pk, form), own in answers.items():
        seen, truth, predicted = np.array(own).T
        settings = [scores.score(truth[part], predicted[part]) if part.any() else None for part in (seen, ~seen)]
        rows.append(ExpressionRow(pk, form, settings, int((truth != predicted).sum())))
    return sorted(rows, key=lambda row: (-row.errors, row.form))


def worst_errors(detector: Detector) -> QuerySet[HeldOut]:
    """The surest first. An instance that was tested in both settings shows once, as seen."""
    once = detector.held_out.order_by("instance", "-seen").distinct("instance").values("pk")
    wrongness = Case(When(idiomatic=True, then=1 - F("probability")), default=F("probability"))
    errors = HeldOut.objects.filter(pk__in=once).annotate(confidence=wrongness).filter(confidence__gt=0.5)
    return errors.select_related("instance__sentence", "instance__expression").order_by("-confidence", "pk")
