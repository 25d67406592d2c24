"""Annotating. Like the sheet, everything here starts from the person's own part in the campaign."""

import uuid
from typing import Any

from django.db.models import QuerySet
from rest_framework.generics import get_object_or_404
from rest_framework.serializers import UUIDField

from annotation import access, judging, queue, standing, suggestions
from annotation.api.shapes import Answers, JudgmentShape, Line, QuestionShape, Span
from annotation.forms.saves import MAX_COMMENT, MAX_MILLISECONDS, MAX_ON_SCREEN, MAX_SAVES
from annotation.models import Annotator, Judgment
from corpus import lines
from corpus.api.shapes import Context
from projects.access import MEMBERS
from projects.api.base import InProject, Readable, operation
from projects.api.fields import Choice, Flag, Id, Many, Number, Text, Whole, shape, stored

Assignment = stored(
    Annotator,
    "campaign active qualification",
    "Assignment",
    **{name: Text(source=f"campaign.{name}") for name in ("name", "kind", "state", "guidelines")},
    questions=QuestionShape(source="campaign.scheme.questions", many=True),
)
Holding = shape("Holding", holding=Many(Id(), MAX_ON_SCREEN, default=list, help_text="Items not to be sent again."))
Suggestion = shape("Suggestion", label=Text(source="label.name"), confidence=Number())
Sheet = shape(
    "Sheet",
    lines=shape("Served", item=Line(), suggestion=Suggestion(allow_null=True))(many=True),
    end=Text(help_text="Why there are no lines."),
)
Save = shape(
    "Save",
    id=UUIDField(default=uuid.uuid4, help_text="Send your own, and a repeat of the request is harmless."),
    item=Id(),
    action=Choice(list(map(str, judging.Action)), default="answer"),
    answers=Answers(default=dict),
    span=Span(),
    comment=Text(MAX_COMMENT, default=""),
    bulk=Flag(default=False),
    saw_suggestion=Flag(default=True),
    milliseconds=Whole(0, MAX_MILLISECONDS, required=False),
)
Receipt = shape(
    "Receipt",
    id=UUIDField(),
    item=Whole(),
    surplus=Flag(help_text="It is kept, but its place had gone to someone else, so it does not count."),
    error=Text(help_text="Why it was refused. Empty if it is stored."),
    feedback=shape("Feedback", correct=Flag(), expected=Text(), note=Text())(allow_null=True),
)
Saves = shape("Saves", saves=Save(many=True, max_length=MAX_SAVES))


class Assignments(Readable, InProject):
    """The campaigns in which you annotate."""

    model, serializer_class, lookup_field, lookup_url_kwarg = Annotator, Assignment, "campaign", "campaign_id"
    readers = writers = MEMBERS

    def visible(self) -> QuerySet[Annotator]:
        return access.own_parts(self.actor)

    @operation("post", takes=Holding, gives=Sheet)
    def next(self, holding: list[int]) -> dict[str, object]:
        """The lines that are yours to judge. They stay yours until half an hour after your last request."""
        places = queue.next_places(self.target, holding)
        shown = suggestions.show(self.target.campaign, places)
        served = [{"item": place.item, "suggestion": shown.get(place.item_id)} for place in places]
        return {"lines": served, "end": "" if places else standing.why_nothing(self.target)}

    @operation("post", takes=Saves, gives=shape("Receipts", receipts=Receipt(many=True)))
    def save(self, saves: list[dict[str, Any]]) -> dict[str, object]:
        """Judge lines that you were served, or change your answers. Check the `error` of each receipt."""
        given = [judging.Save(**{**each, "action": judging.Action(each["action"])}) for each in saves]
        return {"receipts": judging.save(self.target, given)}

    @operation(gives=JudgmentShape, paged=True)
    def judgments(self) -> QuerySet[Judgment]:
        """Your own that count."""
        return access.own_judgments(self.target)

    @operation(query=shape("Wanted", item=Id()), gives=Context)
    def context(self, item: int) -> lines.Context:
        """The sentences around a line that you were served."""
        instance = get_object_or_404(self.target.places, item=item).item.instance
        return lines.context_of(instance.sentence) if instance else lines.Context([], [], {})

    @operation("post")
    def bring_back_skipped(self) -> None:
        """Be served the lines that you skipped, where there is still a place."""
        queue.bring_back_skipped(self.target)
