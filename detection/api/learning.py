"""A campaign's active learning."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.generics import get_object_or_404

from annotation import acceptance
from annotation.api.base import InCampaign
from annotation.api.shapes import EstimateShape
from annotation.models import Place
from detection.api.shapes import Encoder
from detection.learning import control, overview
from detection.mice.active import planning, strategies
from detection.models import Learner
from projects.api.base import operation
from projects.api.fields import Choice, Flag, Text, Whole, derived, shape, stored
from projects.api.shapes import Count

Settings = shape(
    "LearningSettings",
    strategy=Choice(list(strategies.STRATEGIES), default=strategies.DEFAULT),
    encoder=Encoder(),
    every=Whole(5, 5_000, default=planning.EVERY, help_text="Judgments from one round to the next."),
    random_share=Whole(5, 100, default=planning.RANDOM_SHARE),
    control_share=Whole(0, 100, default=0),
)
Offer = shape("Offer", percent=Whole(), items=Whole(), checks=Whole(), precision=EstimateShape(), is_sound=Flag())
LearnerShape = stored(
    Learner,
    "strategy encoder every rounds round_at labels suggester curve",
    active=Flag(source="campaign.active"),
    offers=derived(Offer(many=True), overview.offers),
)
Acceptance = shape(
    "Acceptance", percent=Choice(overview.CONFIDENCES), suggester=Text(40, help_text="The one whose offers you read.")
)


class Learning(InCampaign):
    reveals = False

    def _learner(self) -> Any:
        return get_object_or_404(Learner.objects, campaign=self.campaign)

    @operation(detail=False, gives=LearnerShape)
    def state(self) -> Any:
        """Its settings, its learning curve, and what can be accepted in bulk."""
        return self._learner()

    @operation("post", detail=False, takes=Settings, gives=LearnerShape)
    def on(self, **settings: Any) -> Any:
        """Turn it on, or change its settings."""
        control.turn_on(self.campaign, by=self.user, **settings)
        return self._learner()

    @operation("post", detail=False)
    def off(self) -> None:
        """The suggestions stay."""
        control.turn_off(self.campaign, by=self.user)

    @operation(detail=False, gives=stored(Place, "item reason probability", "Serving"), paged=True, reveals=True)
    def served(self) -> QuerySet[Place]:
        """Why each item was first served."""
        return overview.starts(self.campaign)

    @operation("post", detail=False, takes=Acceptance, gives=Count)
    def accept(self, **offer: Any) -> dict[str, int]:
        """Accept the suggestions with that confidence or more. They stay marked as a model's."""
        return {"count": overview.accept(lead=self.user, learner=self._learner(), **offer)}

    @operation("post", detail=False, gives=Count)
    def take_back(self) -> dict[str, int]:
        """Return all accepted items to the queue."""
        return {"count": acceptance.take_back(self.campaign, by=self.user)}
