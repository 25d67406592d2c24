"""The shapes that several resources share."""

from typing import Any

from rest_framework.serializers import RegexField

from annotation.agreement.bootstrap import Estimate
from annotation.agreement.tables import Table
from annotation.forms.schemes import MAX_LABELS, MEANINGS
from annotation.models import Decision, Item, Judgment
from corpus.formats.records import MAX_TOKENS
from projects.api.fields import Choice, Json, Many, Mapped, Number, Text, Texts, Whole, derived, shape, stored

LabelShape = shape(
    "Label",
    name=RegexField(r"^[\w-]+\Z", max_length=60, help_text="What judgments store and files show."),
    title=Text(60),
    key=RegexField(r"^[0-9a-z]\Z"),
    meaning=Choice([value for value, _title in MEANINGS], default=""),
    rubric=Text(500, default=""),
)
QuestionShape = shape(
    "Question",
    name=RegexField(r"^[a-z][a-z0-9]*\Z", max_length=30),
    title=Text(120),
    labels=LabelShape(many=True, max_length=MAX_LABELS),
    level=Choice(["nominal", "ordinal"], default="nominal"),
)


class Answers(Mapped):
    def __init__(self, **options: Any) -> None:
        super().__init__(Text(100), **{"help_text": "Each question's name, with the name of a label.", **options})


class Span(Many):
    def __init__(self, **options: Any) -> None:
        options = {"default": None, "allow_null": True, "help_text": "Only to correct it.", **options}
        super().__init__(Whole(0, MAX_TOKENS), MAX_TOKENS, **options)


Line = stored(
    Item,
    "id text reference",
    "Line",
    expression=Text(),
    language=Text(source="expression.language"),
    tokens=derived(Texts(allow_null=True), lambda item: item.instance and item.instance.sentence.tokens),
    span=derived(Many(Whole(), allow_null=True), lambda item: item.instance and item.instance.span),
)
JudgmentShape = stored(
    Judgment,
    "id item annotator revision answers span comment counted surplus bulk shown_probability milliseconds created_at",
)
DecisionShape = stored(
    Decision,
    "item method answers meaning span note decided_at",
    campaign=Whole(source="item.campaign_id"),
    instance=Whole(source="item.instance_id", allow_null=True),
)
EstimateShape = shape(
    "Estimate", value=Number(), low=Number(), high=Number(), reason=Text(help_text="Why there is no value.")
)


def _cells(table: Table) -> list[list[Any]]:
    def plain(value: Any) -> Any:
        return EstimateShape(value).data if isinstance(value, Estimate) else value if value == value else None

    return [list(map(plain, row)) for row in table.rows]


TableShape = shape("Table", name=Text(), title=Text(), header=Texts(), rows=derived(Many(Many(Json())), _cells))
Tables = shape("Tables", tables=TableShape(many=True))
