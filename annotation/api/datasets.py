"""Exports and releases."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase

from annotation import datasets, downloads
from annotation.api.base import Blinding
from annotation.models import Campaign, Release
from annotation.releases import building
from annotation.releases import changes as differences
from projects.access import LEADS
from projects.api.base import Readable, operation
from projects.api.fields import Choice, Flag, Id, Text, Whole, one_of, shape, stored
from projects.api.shapes import JobShape
from projects.models import Job

Scope = shape(
    "Scope",
    campaign=Id(default=None, allow_null=True, help_text="By default, the whole project."),
    unclear=Flag(default=False, help_text="Keep what was settled as vague or don't know."),
    model_labels=Flag(default=False, help_text="Keep what was accepted from a model."),
)
Export = shape("Export", Scope, format=Choice([*datasets.FORMATS, *datasets.JUDGMENT_FORMATS], default="sloie"))
Plan = shape(
    "Plan",
    Scope,
    name=Text(100),
    licence=Text(300),
    description=Text(20_000, default=""),
    split=Choice(["random", "expression", "kept", "none"], default=building.Plan.split),
    dev=Whole(0, 49, default=building.Plan.dev),
    test=Whole(0, 50, default=building.Plan.test),
    seed=Whole(0, 2**32, default=building.Plan.seed),
)
Change = shape("Change", **{name: Text() for name in differences.Change.__annotations__})


class Exporting(Blinding):
    readers, reveals = LEADS, True

    @operation(detail=False, query=Export)
    def export(self, format: str, campaign: int | None, **scope: bool) -> HttpResponseBase:
        """The decided instances, or the raw judgments."""
        own = one_of(Campaign.objects.of(self.project), campaign, "campaign")
        return downloads.dataset(datasets.Scope(self.project, own, **scope), format, self.user)


class Releases(Readable, Blinding):
    """Frozen, named exports."""

    model, lookup_url_kwarg, reveals = Release, "release_id", True
    serializer_class = stored(
        Release, "id name sha256 checksums card instance_count campaign unclear model_labels created_at"
    )

    def visible(self) -> QuerySet[Release]:
        return self.project.releases.all()

    @operation("post", takes=Plan, gives=JobShape, status=202)
    def create(self, **plan: Any) -> Job:
        """A job makes it."""
        one_of(Campaign.objects.of(self.project), plan["campaign"], "campaign")
        return building.start(lead=self.user, project=self.project, plan=building.Plan(**plan))

    @operation(query=shape("Part", file=Text(200, default=None, help_text="One of its files.")))
    def download(self, file: str | None) -> HttpResponseBase:
        """Its zip archive."""
        return downloads.release(self.target, file or None)

    @operation(gives=Change, paged=True)
    def changes(self) -> list[differences.Change]:
        """What a new release with the same scope would change."""
        return differences.since(self.target).rows
