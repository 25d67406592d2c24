"""Decisions that deserve a second look, because a model that learned from all the others disputes them."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from scipy.special import expit

from annotation import adjudication, decisions
from corpus.formats.labels import Meaning
from detection import data, detectors
from detection.mice.examples import check_learnable
from detection.mice.model import Recipe
from detection.mice.models.span import SpanClassifier
from detection.mice.vectors import Vectors
from detection.models import Doubt
from detection.runtime import runtime
from projects import jobs
from projects.errors import UserError
from projects.models import Job, Project, User

JOB = "doubts"
MIN_CONFIDENCE = 0.6


def start(*, editor: User, project: Project, encoder: str) -> Job:
    detectors.check_offered(Recipe("mice-span", encoder))
    return detectors.enqueue(JOB, editor, project, _("Cross-validate the decisions"), encoder=encoder)


def of(project: Project) -> QuerySet[Doubt]:
    """Those that still stand, the surest first."""
    standing = Doubt.objects.filter(
        decision__in=decisions.current(project), meaning=F("decision__meaning"), upheld=False
    )
    return standing.select_related("decision__item__expression", "decision__item__instance__sentence").order_by(
        "-confidence", "pk"
    )


def run_job(run: jobs.Run) -> jobs.Outcome:
    current = decisions.current(run.project)
    examples = data.labelled(data.labels_in(current), tagged=False)
    check_learnable(examples)
    vectors = Vectors(run.job.parameters["encoder"], runtime()).spans(examples, run.progress)
    run.progress(_("Cross-validating"), 0, 1)
    against: dict[tuple[int, str], float] = {
        (each.id, Meaning.IDIOMATIC if each.idiomatic else Meaning.LITERAL): 1 - p if each.idiomatic else p
        for each, p in zip(examples, expit(SpanClassifier.fit(examples, vectors)[1]).tolist(), strict=True)
    }
    with transaction.atomic():
        earlier = Doubt.objects.filter(decision__item__campaign__project=run.project)
        earlier.exclude(upheld=True, meaning=F("decision__meaning")).delete()
        doubts = [
            Doubt(decision_id=pk, meaning=meaning, confidence=confidence)
            for pk, instance, meaning in current.select_for_update(no_key=True, of=["self"]).values_list(
                "pk", "item__instance", "meaning"
            )
            if (confidence := against.get((instance, meaning), 0)) >= MIN_CONFIDENCE
        ]
        Doubt.objects.bulk_create(doubts, ignore_conflicts=True, batch_size=2_000)
    message = _("Of %(all)s decisions, %(doubted)s are disputed.")
    counts = {"all": f"{len(examples):,}", "doubted": f"{of(run.project).count():,}"}
    return jobs.Outcome(message % counts, reverse("doubts", args=[run.project.slug]))


def uphold(doubt: Doubt) -> None:
    doubt.upheld = True
    doubt.save(update_fields=["upheld"])


@transaction.atomic
def overturn(*, editor: User, doubt: Doubt) -> None:
    """Adjudicate the item the other way. The answers to any further questions stay."""
    decision, main = doubt.decision, doubt.decision.item.campaign.scheme.main
    if not (label := main.meaning(Meaning.LITERAL if doubt.meaning == Meaning.IDIOMATIC else Meaning.IDIOMATIC)):
        raise UserError(_("The campaign's scheme has no label for the other reading."))
    answers, note = decision.answers | {main.name: label.name}, _("Changed at a second look.")
    adjudication.adjudicate(editor=editor, item=decision.item, answers=answers, span=decision.span, note=note)
