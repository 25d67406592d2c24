from typing import Any

from django.db.models import QuerySet
from django_filters import ChoiceFilter

from corpus.formats.records import MAX_EXPRESSION_LENGTH
from detection.discovery import scanning
from detection.models import Candidate
from lexicon import inbox
from projects.access import EDITORS
from projects.api.base import InProject, Readable, operation
from projects.api.fields import Choice, Id, Many, Number, Text, Texts, Whole, filters, one_of, shape, stored
from projects.api.shapes import JobShape
from projects.models import Job

Found = stored(Candidate, "id form language variants frequency features state expression answered_at", "Found")
Waiting = shape("Waiting", id=Whole(), form=Text(), score=Number())
Attestation = shape("Attestation", tokens=Texts(source="sentence.tokens"), span=Many(Whole()), probability=Number())
Answer = shape(
    "Answer",
    action=Choice(inbox.ACTIONS),
    form=Text(MAX_EXPRESSION_LENGTH, default="", help_text="To correct its dictionary form."),
    known=Text(MAX_EXPRESSION_LENGTH, default="", help_text="The expression to merge it with."),
    campaign=Id(default=None, allow_null=True, help_text="The one to send it to."),
)
Scan = shape("Scan", detector=Id(), source=Id(default=None, allow_null=True))


class Discovery(Readable, InProject):
    """The candidates that scans have proposed."""

    model, serializer_class, lookup_url_kwarg = Candidate, Found, "candidate_id"
    readers = writers = EDITORS
    filterset_class = filters(state=ChoiceFilter(choices=Candidate.State.choices))

    def visible(self) -> QuerySet[Candidate]:
        return self.project.candidates.all()

    @operation("post", detail=False, takes=Scan, gives=JobShape, status=202)
    def scan(self, detector: int, source: int | None) -> Job:
        """Look for new idioms in one text, or in all."""
        own = one_of(self.project.detectors.all(), detector, "detector")
        return scanning.start(
            editor=self.user, detector=own, source=one_of(self.project.sources.ready(), source, "source")
        )

    @operation(detail=False, gives=Waiting, paged=True)
    def waiting(self) -> list[dict[str, object]]:
        """The inbox, best first."""
        return [{"id": each.pk, "form": each.form, "score": score} for score, each in inbox.waiting(self.project)]

    @operation(gives=Attestation, paged=True)
    def lines(self) -> list[inbox.Attestation]:
        """Best first."""
        return inbox.attestations(self.target)

    @operation("post", takes=Answer, gives=Found)
    def answer(self, form: str, campaign: int | None, **given: str) -> Any:
        """Accept, send, merge or reject it, or take a rejection back."""
        own = one_of(inbox.destinations(self.project), campaign, "campaign")
        inbox.answer(editor=self.user, candidate=self.target, form=form or self.target.form, campaign=own, **given)
        return self.get_object()
