from django.db import models

from projects.models import Project, User


class Detector(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="detectors")
    card = models.JSONField(help_text="Its detector.json: model, encoder, seed, data and scores.")
    weights = models.FileField(upload_to="detectors")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    @property
    def suggester(self) -> str:
        """What the items that it has scored are marked with."""
        return f"detector-{self.pk}"
