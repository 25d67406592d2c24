"""Agreement, and the comparisons that rest on judgments."""

from typing import Any

from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework.serializers import DateField

from annotation import access, comparison, downloads, measures, publishing, report
from annotation.api.base import InCampaign
from annotation.api.shapes import EstimateShape, Tables, TableShape
from annotation.evidence import Filters
from annotation.models import Campaign
from corpus.api.shapes import Search, search_of
from corpus.query.syntax import MAX_LENGTH
from projects.api.base import InProject, operation
from projects.api.fields import Choice, Flag, Id, Many, Mapped, Number, Text, Texts, Whole, derived, shape
from projects.errors import UserError

Narrowing = shape(
    "Narrowing",
    question=Text(100, default="", help_text="By default, the first."),
    assisted=Choice(["without", "only", "control"], required=False),
    without_unclear=Flag(default=False),
    without_bulk=Flag(default=False),
    expression=Id(required=False),
)
Cell = shape(
    "Cell",
    Narrowing,
    first=Id(required=False, help_text="An annotator."),
    first_label=Text(100, default=""),
    second=Id(required=False),
    second_label=Text(100, default=""),
    period=DateField(required=False),
    disagreeing=Flag(default=False),
)
Pair = shape(
    "Pair",
    annotators=Texts(source="names"),
    items=Whole(),
    observed=Number(source="observed.value"),
    kappa=EstimateShape(),
    linear=EstimateShape(allow_null=True),
    quadratic=EstimateShape(allow_null=True),
    confusion=Many(Many(Whole()), source="table"),
)
Agreement = shape(
    "Agreement",
    **{name: Whole(source=f"overall.{name}") for name in ("items", "judgments", "lone_items")},
    labels=Texts(source="sample.ratings.labels"),
    observed=Number(source="overall.observed.value"),
    **{name: EstimateShape(source=f"overall.{name}") for name in ("alpha", "fleiss", "ac1")},
    alphas=Mapped(EstimateShape(), source="overall.alphas"),
    pairs=Pair(many=True),
    methods=derived(Text(), publishing.methods),
    tables=derived(TableShape(many=True), publishing.tables),
)
Measure = shape("Measure", title=Text(), iap=Number(), curve=Many(Number(), allow_null=True))
Measures = shape("Measures", rows=Measure(many=True), baseline=Measure(), ranked=Whole(), idiomatic=Whole())
Scoring = shape("Scoring", Search, q=Text(MAX_LENGTH, default=""), by_lines=Flag(default=False))


class Reports(InCampaign):
    def _filters(self, given: dict[str, Any]) -> Filters:
        if given["question"] not in ["", *(each.name for each in self.campaign.scheme.questions)]:
            raise UserError(_("The campaign has no such question."))
        return Filters(**given)

    @operation(detail=False, query=Narrowing, gives=Agreement)
    def agreement(self, **given: Any) -> report.Report:
        """The coefficients with their 95% intervals, and every table of the page."""
        return report.build(self.campaign, self._filters(given))

    @operation(detail=False, query=Narrowing, url_path="agreement/download")
    def agreement_download(self, **given: Any) -> HttpResponseBase:
        """A zip of CSV, LaTeX and SVG, with the raw matrix."""
        return downloads.agreement(report.build(self.campaign, self._filters(given)))

    @operation(detail=False, query=Cell, gives=shape("ItemId", item=Whole()), paged=True, url_path="agreement/items")
    def agreement_items(self, **given: Any) -> list[dict[str, int]]:
        """The items behind a cell of the report."""
        cell = report.Cell(**{name: given.pop(name) for name in report.Cell.__annotations__ if name in given})
        return [{"item": pk} for pk in report.items_behind(self.campaign, self._filters(given), cell)]

    @operation(detail=False, query=shape("Other", other=Id(help_text="A campaign in context.")), gives=Tables)
    def comparison(self, other: int) -> dict[str, object]:
        """This out-of-context campaign beside one in context."""
        in_context = access.campaign(self.actor, other)
        access.require_sight(self.actor, [other])
        if self.campaign.kind != Campaign.Kind.OUT_OF_CONTEXT or not in_context.in_context:
            raise UserError(_("This campaign must be out of context, and the other in context."))
        return {"tables": comparison.build(self.campaign, in_context).tables()}


class Measuring(InProject):
    @operation(detail=False, query=Scoring, gives=Measures, url_path="measures")
    def compare(self, by_lines: bool, **asked: Any) -> measures.Comparison:
        """How well each association measure ranks the expressions that were decided idiomatic."""
        return measures.compare(self.project, search_of(**asked) if asked["q"] else None, by_lines=by_lines)
