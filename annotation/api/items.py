"""A campaign's items and judgments, and the project's decisions."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters import BooleanFilter, CharFilter, ChoiceFilter, IsoDateTimeFilter
from rest_framework import mixins

from annotation import access, adjudication, decisions, gold
from annotation.api.base import Blinding, InCampaign
from annotation.api.shapes import Answers, DecisionShape, JudgmentShape, Line, Span
from annotation.forms.saves import MAX_COMMENT
from annotation.models import Decision, Item, Judgment
from projects.access import EDITORS
from projects.api.base import Readable, operation
from projects.api.fields import Choice, IdFilter, Text, derived, filters, shape, stored
from projects.errors import UserError

ItemShape = stored(
    Item,
    "id instance role needed judged probability",
    line=Line(source="*"),
    decision=derived(
        DecisionShape(allow_null=True), lambda item: max(item.decisions.all(), key=lambda each: each.rank, default=None)
    ),
)
Verdict = shape("Verdict", answers=Answers(), note=Text(MAX_COMMENT, default=""))
Known = shape("KnownAnswer", Verdict, role=Choice(["gold", "qualification"], default="gold"))


class Items(Readable, InCampaign):
    """Only a lead sees gold and qualification items."""

    model, serializer_class, lookup_url_kwarg = Item, ItemShape, "item_id"
    filterset_class = filters(role=ChoiceFilter(choices=Item.Role.choices), expression=IdFilter(), instance=IdFilter())

    def visible(self) -> QuerySet[Item]:
        own = access.items(self.actor, self.campaign)
        return own.select_related("expression", "instance__sentence").prefetch_related("decisions")

    def _regular(self) -> Any:
        if self.target.role != Item.Role.REGULAR:
            raise UserError(_("Only a regular item is adjudicated."))
        return self.target

    @operation(detail=False, gives=ItemShape, paged=True)
    def disputes(self) -> QuerySet[Item]:
        """Those that nothing has settled, and that no further judgment will reach."""
        return self.visible().filter(pk__in=decisions.disputes(self.campaign))

    @operation("post", takes=shape("Adjudication", Verdict, span=Span()), gives=DecisionShape, writers=EDITORS)
    def adjudicate(self, **verdict: Any) -> Decision:
        """Settle it. Its judgments stay as they were."""
        return adjudication.adjudicate(editor=self.user, item=self._regular(), **verdict)

    @operation("post", writers=EDITORS)
    def reopen(self) -> None:
        """Take its adjudication back."""
        adjudication.reopen(self._regular(), by=self.user)

    @operation("post", takes=Known)
    def make_gold(self, role: str, **verdict: Any) -> None:
        """Make an unstarted item hidden gold, or part of the qualification round."""
        gold.make(lead=self.user, item=self.target, role=Item.Role(role), **verdict)

    @operation("post")
    def unmake_gold(self) -> None:
        """Make it a regular item again, if nobody has been given it."""
        if self.target.role in Item.KNOWN:
            gold.unmake(self.target, by=self.user)


class Judgments(mixins.ListModelMixin, InCampaign):
    """Every revision. Those that overlap, agreement and decisions use are `counted`."""

    model, serializer_class = Judgment, JudgmentShape
    filterset_class = filters(
        item=IdFilter(), annotator=IdFilter(), counted=BooleanFilter(), since=IsoDateTimeFilter("created_at", "gte")
    )

    def visible(self) -> QuerySet[Judgment]:
        return Judgment.objects.filter(item__in=access.items(self.actor, self.campaign))


class Decisions(mixins.ListModelMixin, Blinding):
    """Each instance's current decision. One that was accepted from a model has the method `model`."""

    model, serializer_class, reveals = Decision, DecisionShape, True
    filterset_class = filters(
        expression=IdFilter("item__expression"),
        meaning=CharFilter(),
        method=ChoiceFilter(choices=Decision.Method.choices),
    )

    def visible(self) -> QuerySet[Decision]:
        current = decisions.current(self.project, model_labels=True).select_related("item")
        return current if self.actor.leads else current.exclude(item__role__in=Item.KNOWN)
