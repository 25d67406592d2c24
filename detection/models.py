from django.db import models
from django.db.models import Q
from django.urls import reverse

from corpus.models import Instance
from detection.mice import registry
from detection.mice.detector import recipe_in
from projects.models import Project, User


class Detector(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="detectors")
    card = models.JSONField(help_text="Its detector.json: model, encoder, seed, data and scores.")
    archive = models.FileField(upload_to="detectors")
    uploaded = models.BooleanField(default=False, help_text="It was trained elsewhere, and its scores are from here.")
    active = models.BooleanField(default=False, help_text="It is the one that pre-annotates.")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["project"], condition=Q(active=True), name="one_active_detector")
        ]

    def __str__(self) -> str:
        return f"{self.pk}: {registry.title(recipe_in(self.card))}"

    def get_absolute_url(self) -> str:
        return reverse("detector", args=[self.project.slug, self.pk])

    @property
    def kind(self) -> registry.Kind:
        return registry.MODELS[self.card["model"]]

    @property
    def suggester(self) -> str:
        """What the items that it has scored are marked with."""
        return f"detector-{self.pk}"


class HeldOut(models.Model):
    """A detector's answer for a decided instance that it had not learned from."""

    detector = models.ForeignKey(Detector, models.CASCADE, related_name="held_out")
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="+")
    seen = models.BooleanField(help_text="Whether it had learned from other instances of the expression.")
    idiomatic = models.BooleanField(help_text="The decision at the time.")
    probability = models.FloatField()
