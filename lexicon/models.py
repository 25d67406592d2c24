from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from corpus import lines
from corpus.models import Expression, Instance
from projects.models import Project, User


class Entry(models.Model):
    class Origin(models.TextChoices):
        ANNOTATION = "annotation", _("Annotation")
        DISCOVERY = "discovery", _("Discovery")

    project = models.ForeignKey(Project, models.CASCADE, related_name="entries")
    expression = models.OneToOneField(Expression, models.RESTRICT, related_name="entry")
    headword = models.CharField(max_length=200)
    version = models.PositiveIntegerField(
        default=1, help_text="Rises with each edit, so that none is overwritten unseen."
    )
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.ANNOTATION)
    source_name = models.CharField(max_length=255, blank=True, help_text="The file that it was first found in.")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.headword

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.project.slug, self.pk])


class Sense(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="senses")
    definition = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]


class Example(models.Model):
    """A copy of a sentence, so that it outlives its corpus."""

    sense = models.ForeignKey(Sense, models.CASCADE, related_name="examples")
    instance = models.ForeignKey(Instance, models.SET_NULL, null=True, related_name="+")
    tokens = ArrayField(models.TextField())
    glued = ArrayField(models.SmallIntegerField())
    span = ArrayField(models.SmallIntegerField())
    source_name = models.CharField(max_length=255)

    class Meta:
        ordering = ["id"]

    @property
    def line(self) -> lines.Line:
        return lines.lay_out(self.tokens, self.glued, self.span)
