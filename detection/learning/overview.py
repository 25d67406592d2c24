"""What a lead reads about a campaign's active learning, and the bulk acceptance that rests on it."""

from dataclasses import dataclass

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from annotation import acceptance, figures
from annotation.agreement import proportions
from annotation.agreement.bootstrap import Estimate
from annotation.agreement.summary import show
from annotation.models import Campaign, Place, Reason
from detection.mice.active.curve import Curve, Point
from detection.models import Learner
from projects.errors import UserError
from projects.models import User

CONFIDENCES = (99, 97, 95, 90, 80)
MIN_CHECKS = 20


def curve_of(learner: Learner) -> Curve | None:
    if not learner.curve or not learner.curve["points"]:
        return None
    gain = learner.curve["gain"]
    return Curve(learner.curve["sample"], [Point(**each) for each in learner.curve["points"]], gain and Point(**gain))


def figure_of(curve: Curve) -> bytes:
    rows = [(each.labels, each.macro_f1, each.low, each.high) for each in curve.points]
    return figures.band(rows, _("Labels"), _("Macro F1 on the random sample"))


def starts(campaign: Campaign) -> QuerySet[Place]:
    """Each item's first serving, the latest first."""
    first = Place.objects.filter(annotator__campaign=campaign, first=True).exclude(reason=Reason.GOLD)
    return first.select_related("item__expression", "item__instance__sentence").order_by("-pk")


def reasons(campaign: Campaign) -> list[tuple[str, int]]:
    counts = starts(campaign).order_by().values_list("reason").annotate(n=Count("pk")).order_by("-n")
    return [(str(Reason(reason).label), count) for reason, count in counts]


@dataclass(frozen=True)
class Offer:
    percent: int
    """The least confidence."""
    items: int
    checks: int
    """Lines of the random sample with that confidence."""
    precision: Estimate

    @property
    def is_sound(self) -> bool:
        return self.checks >= MIN_CHECKS


def offer(learner: Learner, percent: int) -> Offer:
    checks = [right for confidence, right in learner.checks if confidence >= percent / 100]
    items = acceptance.acceptable(learner.campaign, learner.suggester, percent / 100).count()
    return Offer(percent, items, len(checks), proportions.share(sum(checks), len(checks)))


def offers(learner: Learner) -> list[Offer]:
    return [offer(learner, percent) for percent in CONFIDENCES if learner.suggester]


def accept(*, lead: User, learner: Learner, percent: int, suggester: str) -> int:
    """`suggester` names the model whose figures the lead has seen."""
    if suggester != learner.suggester:
        raise UserError(_("The model has been retrained since. Look at its new figures, and choose again."))
    if not (chosen := offer(learner, percent)).is_sound:
        raise UserError(_("The precision can be estimated once %d random lines have that confidence.") % MIN_CHECKS)
    note = _("Confidence %(percent)d%% or more. Precision %(precision)s on %(checks)d random lines.")
    note %= {"percent": percent, "precision": show(chosen.precision), "checks": chosen.checks}
    return acceptance.accept(
        lead=lead, campaign=learner.campaign, suggester=suggester, confidence=percent / 100, note=note
    )
