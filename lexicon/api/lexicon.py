"""The lexicon as a whole."""

from typing import Any

from django.conf import settings
from django.http import HttpResponseBase
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser

from corpus.formats.files import Options
from lexicon import downloads, exchange, finding, growth, publication, theming
from lexicon.article import MAX_HEADWORD
from lexicon.explanations import learning, material
from lexicon.formats import registry
from lexicon.models import Lexicon
from projects.access import EDITORS, LEADS
from projects.api.base import InProject, operation
from projects.api.fields import (
    Choice,
    Flag,
    Language,
    Many,
    Mapped,
    Moment,
    Text,
    Texts,
    Upload,
    derived,
    shape,
    stored,
)
from projects.api.shapes import JobShape
from projects.models import Job

LexiconShape = stored(
    Lexicon, "themes public title description licence quotable", texts=derived(Mapped(Text()), publication.sources)
)
Publishing = shape(
    "Publishing",
    public=Flag(required=False),
    title=Text(200, required=False, allow_blank=True),
    description=Text(20_000, required=False, allow_blank=True),
    licence=Text(300, required=False, allow_blank=True),
    quotable=Many(Text(40), 10_000, required=False, help_text="Keys of `texts`."),
)
Import = shape(
    "LexiconImport",
    file=Upload(),
    language=Language(required=False),
    encoding=Text(30, default=""),
    unchecked=Flag(default=False, help_text="Its explanations are model-written, and need approval."),
)
Export = shape(
    "LexiconExport",
    format=Choice(list(registry.FORMATS)),
    language=Language(required=False),
    published=Flag(default=False),
)
Renaming = shape("Renaming", old=Text(MAX_HEADWORD, default=""), new=Text(MAX_HEADWORD, default=""))


class WholeLexicon(InProject):
    writers = EDITORS

    @operation(detail=False, gives=LexiconShape, url_path="settings")
    def configuration(self) -> Lexicon:
        """Its themes, and how it is published."""
        return finding.lexicon_of(self.project)

    @operation("post", detail=False, takes=Publishing, gives=LexiconShape, writers=LEADS)
    def publishing(self, **given: Any) -> Lexicon:
        """Change what is given, and leave the rest."""
        if set(given.get("quotable", ())) - set(publication.sources(finding.lexicon_of(self.project))):
            raise ValidationError({"quotable": ["Give keys of the lexicon's texts."]})
        return publication.configure(lead=self.user, project=self.project, **given)

    @operation("post", detail=False, takes=Renaming)
    def themes(self, old: str, new: str) -> None:
        """Rename a theme, in the entries too. Without `old` it adds one, and without `new` it removes one."""
        theming.rename(editor=self.user, project=self.project, old=old, new=new)

    @operation("post", detail=False, takes=shape("Tagging", model=Text(300)), gives=JobShape, status=202)
    def suggest_themes(self, model: str) -> Job:
        """For the entries that have none."""
        return learning.start_tagging(editor=self.user, project=self.project, model=model)

    @operation(
        "post",
        detail=False,
        takes=Import,
        gives=JobShape,
        status=202,
        url_path="import",
        parser_classes=[MultiPartParser],
    )
    def start_import(self, file: Any, unchecked: bool, **reading: str) -> Job:
        """CSV, XLSX, JSON or DMLex: all of it or none."""
        options = Options(**{"language": self.project.language, **reading})
        return exchange.start_import(
            editor=self.user, project=self.project, upload=file, options=options, unchecked=unchecked
        )

    @operation(detail=False, query=Export)
    def export(self, **given: Any) -> HttpResponseBase:
        """With the approved explanations."""
        return downloads.edition(self.actor, **given)

    @operation(
        detail=False,
        query=shape("Growth", by_text=Flag(default=False)),
        gives=shape("Series", series=Mapped(Many(Moment()))),
        url_path="growth",
    )
    def growth_by_source(self, by_text: bool) -> dict[str, object]:
        """When each entry was made, by how or where it was found."""
        return {"series": growth.by_source(self.project, by_text=by_text)}


class Offers(InProject):
    @operation(detail=False, gives=shape("Models", encoders=Texts(), generators=Texts(), tunable=Texts()))
    def models(self) -> dict[str, list[str]]:
        """The models that the operator offers. No other can be named."""
        return {
            "encoders": settings.IDIOMINE_ENCODERS,
            "generators": material.on_offer(self.project),
            "tunable": settings.IDIOMINE_TUNABLE,
        }
