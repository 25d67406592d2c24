"""Items whose answer is known: a qualification round with feedback, and hidden gold.

The answer is the item's adjudicated decision. Everyone gets these items, so they are outside overlap and agreement.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from annotation import adjudication, queue
from annotation.answers import titles
from annotation.models import Annotator, Campaign, Decision, Item, Judgment, Place
from projects import audit
from projects.errors import UserError
from projects.models import User


@dataclass(frozen=True)
class Feedback:
    correct: bool
    expected: str
    note: str


@dataclass(frozen=True)
class Accuracy:
    right: int = 0
    answered: int = 0

    @property
    def share(self) -> float | None:
        return self.right / self.answered if self.answered else None


@transaction.atomic
def make(*, lead: User, item: Item, role: Item.Role, answers: Mapping[str, str], note: str = "") -> None:
    queue.lock_campaign(item.campaign)
    item.refresh_from_db(fields=["role", "sequence"])
    if item.sequence is not None or (item.role != role and item.places.exists()):
        raise UserError(_("Annotators have already been given this line. Choose one that nobody has started."))
    item.role = role
    item.save(update_fields=["role"])
    adjudication.adjudicate(editor=lead, item=item, answers=answers, note=note)


@transaction.atomic
def unmake(item: Item, *, by: User | None = None) -> None:
    queue.lock_campaign(item.campaign)
    if item.places.exists():
        raise UserError(_("Annotators have already been given this line. You can still correct its answer."))
    adjudication.reopen(item, by=by)
    item.role = Item.Role.REGULAR
    item.save(update_fields=["role"])


def _answered(role: Item.Role) -> QuerySet[Judgment]:
    known = Judgment.objects.filter(counted=True, item__role=role, item__decisions__rank=Decision.Rank.ADJUDICATED)
    return known.annotate(expected=F("item__decisions__answers"), explanation=F("item__decisions__note"))


def _matches(answers: Mapping[str, str], expected: Mapping[str, str]) -> bool:
    return expected.items() <= answers.items()


def feedback(annotator: Annotator, place: Place) -> Feedback | None:
    """Only for the qualification round, and only once the line is answered. Hidden gold stays hidden."""
    if place.item.role != Item.Role.QUALIFICATION:
        return None
    own = _answered(Item.Role.QUALIFICATION).filter(annotator=annotator, item=place.item)
    for answers, expected, note in own.values_list("answers", "expected", "explanation"):  # type: ignore[misc]
        return Feedback(_matches(answers, expected), titles(annotator.campaign, expected), note)
    return None


def accuracies(campaign: Campaign, role: Item.Role) -> dict[int, Accuracy]:
    """By annotator id."""
    results: dict[int, list[bool]] = defaultdict(list)
    rows = _answered(role).filter(item__campaign=campaign)
    for annotator, answers, expected in rows.values_list("annotator", "answers", "expected"):  # type: ignore[misc]
        results[annotator].append(_matches(answers, expected))
    return defaultdict(Accuracy, {annotator: Accuracy(sum(each), len(each)) for annotator, each in results.items()})


def mark_qualification(annotator: Annotator) -> None:
    campaign = annotator.campaign
    result = accuracies(campaign, Item.Role.QUALIFICATION)[annotator.pk]
    finished = result.answered == campaign.items.filter(role=Item.Role.QUALIFICATION).count()
    if finished and annotator.qualification == Annotator.Qualification.PENDING:
        passed = 100 * result.right >= campaign.pass_mark * result.answered
        annotator.qualification = Annotator.Qualification.PASSED if passed else Annotator.Qualification.FAILED
        annotator.save(update_fields=["qualification"])


@transaction.atomic
def admit(annotator: Annotator, *, by: User | None = None) -> None:
    """Let someone in whatever their result."""
    annotator.qualification = Annotator.Qualification.PASSED
    annotator.save(update_fields=["qualification"])
    audit.record(annotator.campaign.project_id, by, audit.Action.ADMITTED, annotator.campaign, annotator.user)
