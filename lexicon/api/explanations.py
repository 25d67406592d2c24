from typing import Any

from django.db.models import QuerySet
from django_filters import CharFilter, ChoiceFilter
from rest_framework import mixins

from annotation import access
from annotation.api.campaigns import CampaignShape
from annotation.api.shapes import Tables
from annotation.forms.campaigns import MAX_OVERLAP
from annotation.models import Campaign
from lexicon.article import MAX_TEXT
from lexicon.explain import strategies
from lexicon.explanations import evaluation, generating, learning, rating, review
from lexicon.models import Explanation, Run, TunedModel
from projects import teams
from projects.access import EDITORS, LEADS, READERS
from projects.api.base import InProject, Readable, operation
from projects.api.fields import (
    Choice,
    Flag,
    Id,
    IdFilter,
    Language,
    Many,
    Text,
    Whole,
    among,
    filters,
    one_of,
    shape,
    stored,
)
from projects.api.shapes import JobShape
from projects.models import Job

ExplanationShape = stored(
    Explanation, "id entry sense language text model_written state run written route prompts first_step flags sim"
)
Own = shape("OwnExplanation", entry=Id(), sense=Text(12), language=Language(), text=Text(MAX_TEXT))
Approval = shape("Approval", text=Text(MAX_TEXT, required=False, help_text="To correct it."))
RunShape = stored(Run, "id entry only_missing model translator settings created_at", job=JobShape(allow_null=True))
Generation = shape(
    "Generation",
    model=Text(300, help_text="One that `models` lists."),
    translator=Text(300, default=""),
    entry=Id(default=None, allow_null=True, help_text="By default, the whole lexicon."),
    only_missing=Flag(default=True),
    language=Language(),
    route=Choice(list(strategies.ROUTES), required=False),
    shots=Whole(0, strategies.MAX_SHOTS, required=False),
    selection=Choice(list(strategies.SELECTIONS), required=False),
    sentence=Flag(default=False),
    theme=Flag(default=False),
    length=Choice(list(strategies.MAX_TOKENS), required=False, help_text="In sentences, or 0 for any."),
)
Rating = shape(
    "Rating",
    name=Text(255),
    runs=Many(Id(), 100),
    size=Whole(1, 5_000, default=100),
    annotators=Many(Id(), 5_000),
    overlap=Whole(1, MAX_OVERLAP, default=2),
)
Tuning = shape("Tuning", base=Text(300), language=Language(default=""))


class Explanations(Readable, InProject):
    """Readers of the lexicon see only the approved ones."""

    model, serializer_class, lookup_url_kwarg = Explanation, ExplanationShape, "explanation_id"
    readers = writers = EDITORS
    filterset_class = filters(
        entry=IdFilter(), run=IdFilter(), language=CharFilter(), state=ChoiceFilter(choices=Explanation.State.choices)
    )

    def visible(self) -> QuerySet[Explanation]:
        return Explanation.objects.filter(entry__project=self.project)

    @operation("post", takes=Own)
    def create(self, entry: int, **given: str) -> None:
        """An editor's own, which is approved at once."""
        review.write(editor=self.user, entry=one_of(self.project.entries.live(), entry, "entry"), **given)

    @operation("post", takes=Approval)
    def approve(self, text: str = "") -> None:
        """It takes the place of the sense's earlier one in that language."""
        review.approve(editor=self.user, explanation=self.target, text=text or self.target.text)

    @operation("post")
    def reject(self) -> None:
        """It is kept, and not shown."""
        review.reject(editor=self.user, explanation=self.target)

    @operation(detail=False, gives=Tables, readers=READERS)
    def scores(self) -> dict[str, object]:
        """People's ratings and the automatic scores."""
        rated = Campaign.objects.of(self.project).filter(kind=Campaign.Kind.TEXTS)
        access.require_sight(self.actor, [each.pk for each in rated])
        return {"tables": [*evaluation.ratings(self.project), *evaluation.automatic(self.visible())]}


class Runs(Readable, InProject):
    """Requests for explanations."""

    model, serializer_class, lookup_url_kwarg = Run, RunShape, "run_id"
    readers = writers = EDITORS

    def visible(self) -> QuerySet[Run]:
        return self.project.runs.select_related("job")

    @operation("post", takes=Generation, gives=RunShape, status=202)
    def create(self, entry: int | None, **given: Any) -> Run:
        """Have a worker write them."""
        settings = {name: given.pop(name) for name in strategies.Settings.__annotations__ if name in given}
        own = one_of(self.project.entries.live(), entry, "entry")
        return generating.start(
            editor=self.user, project=self.project, entry=own, settings=strategies.Settings(**settings), **given
        )

    @operation("post", gives=RunShape, status=202)
    def resume(self) -> Any:
        """Write those that are still missing."""
        generating.resume(editor=self.user, run=self.target)
        return self.target

    @operation("post", detail=False, takes=Rating, gives=CampaignShape, status=201, writers=LEADS)
    def rate(self, runs: list[int], annotators: list[int], **given: Any) -> Campaign:
        """Start a campaign in which people rate their explanations."""
        chosen = among(self.visible(), runs, "runs")
        people = among(teams.possible_annotators(self.project, self.user), annotators, "annotators")
        return rating.start(project=self.project, runs=chosen, annotators=people, by=self.user, **given)


class TunedModels(mixins.ListModelMixin, InProject):
    """Generators that were fine-tuned on the lexicon."""

    model, lookup_url_kwarg = TunedModel, "model_id"
    readers = writers = EDITORS
    serializer_class = stored(TunedModel, "id base language examples losses created_at", name=Text(source="__str__"))

    def visible(self) -> QuerySet[TunedModel]:
        return self.project.tuned_models.all()

    @operation("post", takes=Tuning, gives=JobShape, status=202)
    def create(self, **given: str) -> Job:
        """Tune one on the reviewed entries."""
        return learning.start_tuning(editor=self.user, project=self.project, **given)

    @operation("delete")
    def destroy(self) -> None:
        """Its explanations stay."""
        learning.remove(self.target, by=self.user)
