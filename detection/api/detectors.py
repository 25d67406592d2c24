from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import mixins
from rest_framework.parsers import MultiPartParser

from annotation.api.base import Blinding
from annotation.api.shapes import DecisionShape
from corpus.api.shapes import InstanceShape
from detection import detectors, doubts, guessing
from detection.api.shapes import Encoder
from detection.mice import registry
from detection.models import Detector, Doubt, Guess, HeldOut
from projects.access import EDITORS, LEADS
from projects.api.base import InProject, Readable, operation
from projects.api.fields import Choice, Flag, IdFilter, Upload, Whole, filters, shape, stored
from projects.api.shapes import JobShape
from projects.models import Job

Training = shape(
    "Training",
    model=Choice(list(registry.MODELS), default="mice-span"),
    encoder=Encoder(),
    activate=Flag(default=True, help_text="Make it the active one, and pre-annotate."),
    model_labels=Flag(default=False, help_text="Also learn from what was accepted from a model."),
)
HeldOutShape = stored(HeldOut, "seen idiomatic probability", instance=InstanceShape())


class Detectors(Readable, Blinding):
    """Trained models. The `card` has the recipe, the data and the held-out scores."""

    model, lookup_url_kwarg = Detector, "detector_id"
    serializer_class = stored(Detector, "id active uploaded card created_at")

    def visible(self) -> QuerySet[Detector]:
        return self.project.detectors.all()

    @operation("post", takes=Training, gives=JobShape, status=202)
    def create(self, **training: Any) -> Job:
        """Train one on the project's decisions."""
        return detectors.train(lead=self.user, project=self.project, **training)

    @operation(
        "post",
        detail=False,
        takes=shape("Archive", file=Upload()),
        gives=JobShape,
        status=202,
        parser_classes=[MultiPartParser],
    )
    def upload(self, file: Any) -> Job:
        """Take in the zip of one that was trained elsewhere."""
        return detectors.adopt(lead=self.user, project=self.project, archive=file)

    @operation("delete")
    def destroy(self) -> None:
        """The suggestions that it made stay."""
        detectors.remove(self.target, by=self.user)

    @operation(readers=LEADS)
    def download(self) -> FileResponse:
        """As a zip of safetensors and JSON."""
        name = f"{self.project.slug}-detector-{self.target.pk}.zip"
        return FileResponse(self.target.archive.open("rb"), as_attachment=True, filename=name)

    @operation("post", gives=JobShape, status=202)
    def pre_annotate(self) -> Job:
        """Make it the active one, and have it score the open items."""
        return detectors.pre_annotate(lead=self.user, detector=self.target)

    @operation(gives=HeldOutShape, paged=True, reveals=True)
    def held_out(self) -> QuerySet[HeldOut]:
        """Its answers for the instances that it had not learned from. All its scores come from these."""
        return self.target.held_out.select_related("instance__sentence", "instance__expression")


class Doubts(mixins.ListModelMixin, Blinding):
    """Decisions that a cross-validated model disputes."""

    model, lookup_url_kwarg, reveals = Doubt, "doubt_id", True
    readers = writers = EDITORS
    serializer_class = stored(Doubt, "confidence", id=Whole(source="pk"), decision=DecisionShape())

    def visible(self) -> QuerySet[Doubt]:
        return doubts.of(self.project)

    @operation("post", detail=False, takes=shape("Check", encoder=Encoder()), gives=JobShape, status=202)
    def find(self, encoder: str) -> Job:
        """Cross-validate the decisions."""
        return doubts.start(editor=self.user, project=self.project, encoder=encoder)

    @operation("post")
    def uphold(self) -> None:
        """Keep the decision."""
        doubts.uphold(self.target)

    @operation("post")
    def overturn(self) -> None:
        """Adjudicate the item the other way."""
        doubts.overturn(editor=self.user, doubt=self.target)


class Guesses(mixins.ListModelMixin, InProject):
    """The active detector's answers for the instances that were matched in a new corpus."""

    model, serializer_class = Guess, stored(Guess, "probability", instance=InstanceShape())
    filterset_class = filters(expression=IdFilter("instance__expression"))

    def visible(self) -> QuerySet[Guess]:
        return guessing.of(self.project).select_related("instance__sentence", "instance__expression")
