from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django_filters import ChoiceFilter
from rest_framework import mixins
from rest_framework.serializers import FloatField

from annotation import access, campaigns, dashboard, gold, schemes, selection, staffing
from annotation.api.base import Blinding, InCampaign
from annotation.api.shapes import QuestionShape
from annotation.forms.campaigns import MAX_OVERLAP
from annotation.models import Annotator, Campaign
from annotation.sampling import Sampling
from corpus.api.shapes import Search, search_of
from projects.access import READERS
from projects.api.base import Readable, operation
from projects.api.fields import (
    Choice,
    Flag,
    Id,
    Many,
    Moment,
    Number,
    Text,
    Whole,
    among,
    filters,
    one_of,
    shape,
    stored,
)
from projects.api.shapes import Count, Person
from projects.models import User

CampaignShape = stored(
    Campaign,
    """id name kind state scheme parent guidelines overlap policy suggestions unsure_calls_another control_share
    gold_every pass_mark active selection created_at""",
    questions=QuestionShape(source="scheme.questions", many=True),
)
Selection = shape(
    "Selection",
    sources=Many(Id(), 1_000, default=list),
    expressions=Many(Id(), 50_000, default=list),
    undecided=Flag(default=False),
    search=Search(required=False, help_text="Take its hits, instead of what is stored."),
    expression=Text(200, default="", help_text="One name for all the hits of the search."),
    min_frequency=Whole(1, 10**9, default=1),
    percent=FloatField(min_value=0.001, max_value=100, default=100),
    cap=Whole(1, 10**9, required=False),
    seed=Whole(0, 2**32, default=1),
)
Settings = shape(
    "CampaignSettings",
    name=Text(255),
    annotators=Many(Id(), 5_000, help_text="The ids of users."),
    overlap=Whole(1, MAX_OVERLAP, default=2),
    guidelines=Text(100_000, default=""),
    policy=Choice(Campaign.Policy.choices, required=False),
    suggestions=Choice(Campaign.Suggestions.choices, required=False),
    unsure_calls_another=Flag(default=False),
    control_share=Whole(0, 100, required=False),
    gold_every=Whole(2, 1000, required=False),
    pass_mark=Whole(0, 100, required=False),
)
NewCampaign = shape(
    "NewCampaign",
    Settings,
    kind=Choice(Campaign.Kind.choices[:2], required=False),
    scheme=Id(default=None, allow_null=True, help_text="By default, SloIE's."),
    items=Selection(required=False, help_text="By default, all that the project has."),
)
Progress = shape("Progress", **{name: Whole() for name in dashboard.Progress.__annotations__})
Pace = shape("Pace", per_day=Number(), days_left=Number(), hours_left=Number())
AnnotatorShape = stored(Annotator, "id active qualification unblinded_at", user=Person())
Accuracy = shape("Accuracy", right=Whole(), answered=Whole())
Habits = shape(
    "Habits",
    annotator=AnnotatorShape(),
    **{name: Whole() for name in ("judged", "bulk", "skipped", "surplus")},
    seconds=Number(),
    last_seen=Moment(allow_null=True),
    shares=Many(Number(), help_text="Of each label of the first question."),
    hidden_gold=Accuracy(),
    qualification=Accuracy(),
)


class Campaigns(Readable, Blinding):
    """Items, a scheme, annotators and an overlap. An annotator sees theirs under `assignments`."""

    model, serializer_class, lookup_url_kwarg = Campaign, CampaignShape, "campaign_id"
    filterset_class = filters(
        state=ChoiceFilter(choices=Campaign.State.choices), kind=ChoiceFilter(choices=Campaign.Kind.choices)
    )

    def visible(self) -> QuerySet[Campaign]:
        return Campaign.objects.of(self.project)

    def _people(self, ids: list[int], campaign_id: int | None = None) -> list[User]:
        return among(staffing.eligible(self.project, self.user, campaign_id), ids, "annotators")

    def _selection(self, **given: Any) -> selection.Stored | selection.Found:
        sampling = Sampling(**{name: given[name] for name in Sampling.__annotations__ if name in given})
        if asked := given.get("search"):
            return selection.Found(self.project, search_of(**asked), given["expression"], sampling)
        sources = among(self.project.sources.ready(), given.get("sources", []), "sources")
        return selection.Stored(
            self.project, sources, given.get("expressions", ()), given.get("undecided", False), sampling
        )

    @operation("post", takes=NewCampaign, gives=CampaignShape, status=201)
    @transaction.atomic
    def create(self, annotators: list[int], scheme: int | None, items: Any = None, **settings: Any) -> Campaign:
        """Start a campaign."""
        own = one_of(self.project.schemes.all(), scheme, "scheme") or schemes.preset(self.project, "sloie")
        campaign, chosen = Campaign(project=self.project, scheme=own, **settings), self._selection(**items or {})
        people, members = self._people(annotators), chosen.members(in_context=campaign.in_context)
        return campaigns.start(campaign, annotators=people, members=members, selection=chosen.describe(), by=self.user)

    @operation("patch", takes=Settings, gives=CampaignShape)
    def partial_update(self, annotators: list[int] | None = None, **settings: Any) -> Any:
        """The overlap can only be raised. Whoever is left out of `annotators` keeps their judgments."""
        campaign = self.target
        present = [each.user for each in campaign.annotators.filter(active=True)]
        people = present if annotators is None else self._people(annotators, campaign.pk)
        settings = {"overlap": campaign.overlap, "policy": campaign.policy, **settings}
        campaigns.update(campaign, annotators=people, by=self.user, **settings)
        return campaign

    @operation("post", takes=shape("NewState", state=Choice(Campaign.State.choices)))
    def state(self, state: str) -> None:
        """Pause, close or open it."""
        campaigns.set_state(self.target, Campaign.State(state), by=self.user)

    @operation("post", takes=Selection, gives=Count)
    @transaction.atomic
    def add(self, **given: Any) -> dict[str, int]:
        """Add the items that it lacks."""
        chosen = self._selection(**given)
        members = chosen.members(in_context=self.target.in_context)
        return {"count": campaigns.add_items(self.target, members, chosen.describe(), by=self.user)}

    @operation("post", gives=CampaignShape)
    def follow_up(self) -> Campaign:
        """Put its mixed and disputed expressions into a campaign in context."""
        return campaigns.follow_up(self.target, by=self.user)[0]

    @operation("post", gives=Count)
    def weigh(self) -> dict[str, int]:
        """Settle its items by Dawid-Skene, if that is its policy."""
        return {"count": campaigns.weigh(self.target, by=self.user)}

    @operation("post", writers=READERS)
    def unblind(self) -> None:
        """See others' answers though you annotate in it. Its reports then say so."""
        staffing.unblind(access.blind_in(self.actor, [self.target.pk]))

    @operation(gives=shape("Dashboard", progress=Progress(), pace=Pace()))
    def progress(self) -> dict[str, object]:
        """How far it is, and the time left."""
        done = dashboard.progress(self.target)
        return {"progress": done, "pace": dashboard.pace(self.target, done)}

    @operation(gives=Habits, paged=True, reveals=True)
    def habits(self) -> list[dashboard.Habits]:
        """Each annotator's pace, labels and gold accuracy."""
        return dashboard.habits(self.target)


class Annotators(mixins.ListModelMixin, InCampaign):
    """Each person's part in the campaign. Judgments refer to these ids."""

    model, serializer_class, lookup_url_kwarg, reveals = Annotator, AnnotatorShape, "annotator_id", False

    def visible(self) -> QuerySet[Annotator]:
        return self.campaign.annotators.select_related("user")

    @operation("post")
    def admit(self) -> None:
        """Let them in, whatever their result in the qualification round."""
        gold.admit(self.target, by=self.user)
