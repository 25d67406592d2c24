"""Bringing files in, and removing texts and projects."""

from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.parsers import JSONParser, MultiPartParser

from annotation import stakes, uploads
from annotation.forms.uploads import ENCODINGS
from annotation.stakes import Stakes
from corpus import preview, removal
from corpus.formats.files import Options
from corpus.formats.registry import FORMATS
from corpus.formats.text import installed_pipelines
from corpus.models import Source
from corpus.preview import Preview
from projects import access
from projects.api.base import InProject, Readable, operation
from projects.api.fields import Choice, Language, Many, Mapped, Text, Upload, Whole, derived, shape, stored
from projects.api.fields import Texts as Strings
from projects.api.shapes import JobShape
from projects.errors import UserError
from projects.models import Job

TextShape = stored(
    Source,
    """id name sha256 format languages is_corpus sentence_count token_count instance_count judgment_count notes
    created_at""",
    "Text",
)
UploadShape = stored(Source, "id name sha256 created_at", "Upload")
Reading = shape(
    "Reading",
    format=Choice(list(FORMATS), required=False),
    encoding=Choice(list(ENCODINGS), required=False),
    language=Language(required=False, help_text="By default, the project's."),
    labels=Text(1000, default="", help_text="The file's own labels, as in fig=idiomatic,NA="),
    sheet=Text(100, default=""),
    columns=Text(5000, default="", help_text="Such as Verb=hit,3=right"),
    categories=Text(200, default=""),
    spacy=Text(100, default="", help_text="A pipeline that the operator has installed."),
)
Mark = shape("Mark", span=Many(Whole()), expression=Text(), label=Text(), judgments=Mapped(Text()))
PreviewShape = shape(
    "Preview",
    format=derived(Text(allow_null=True), lambda shown: shown.format and shown.format.name),
    encoding=Text(),
    columns=shape("Column", name=Text(), sample=Text(), role=Text())(many=True),
    rows=shape("Row", tokens=Strings(source="record.tokens"), marks=Mark(source="record.marks", many=True))(many=True),
    expressions=Strings(),
    notes=Strings(),
    problem=Text(),
)
StakesShape = shape("Stakes", made_here=Whole(), imported=Whole(), decisions=Whole())
Confirmation = shape("Confirmation", judgments=Whole(0, help_text="`made_here`, as `stakes` gives it."))


def _confirm(at_stake: Stakes, judgments: int) -> None:
    if judgments != at_stake.made_here:
        raise UserError(_("%d judgments that were made here would be lost. Give that number.") % at_stake.made_here)


class Uploads(Readable, InProject):
    """Files that wait to be imported."""

    model, serializer_class, lookup_url_kwarg, readers = Source, UploadShape, "source_id", access.LEADS
    parser_classes = [MultiPartParser, JSONParser]

    def visible(self) -> QuerySet[Source]:
        return uploads.waiting(self.project)

    def _options(self, given: dict[str, str]) -> Options:
        if given["spacy"] and given["spacy"] not in installed_pipelines():
            raise UserError(_("That spaCy pipeline is not installed here."))
        return Options(**{"language": self.project.language, **given})

    @operation("post", takes=shape("File", file=Upload()), gives=UploadShape, status=201)
    def create(self, file: Any) -> Source:
        """Store a corpus, a concordance, instances or a list of expressions."""
        return uploads.receive(lead=self.user, project=self.project, upload=file)

    @operation("delete")
    def destroy(self) -> None:
        """Discard it."""
        removal.purge(self.target)

    @operation(query=Reading, gives=PreviewShape)
    def preview(self, **given: str) -> Preview:
        """Its first lines, as an import with these options would read them."""
        options = replace(self._options(given), spacy="")  # spaCy would bring torch into the web process
        return preview.of(lambda: uploads.open_upload(self.target, options))

    @operation("post", takes=Reading, gives=JobShape, status=202, url_path="import", parser_classes=[JSONParser])
    def start_import(self, **given: str) -> Job:
        """All of it or none. Known layouts need no options."""
        return uploads.start_import(lead=self.user, source=self.target, options=self._options(given))


class Texts(Readable, InProject):
    """Imported files."""

    model, serializer_class, lookup_url_kwarg = Source, TextShape, "source_id"

    def visible(self) -> QuerySet[Source]:
        return self.project.sources.ready()

    @operation("post", detail=False, takes=shape("List", forms=Many(Text(200), 10_000)), gives=TextShape, status=201)
    def from_list(self, forms: list[str]) -> Source:
        """Add expressions, in dictionary form."""
        return uploads.add_list(lead=self.user, project=self.project, text="\n".join(forms))

    @operation(gives=StakesShape, readers=access.LEADS)
    def stakes(self) -> Stakes:
        """The judgments and decisions that its removal would destroy."""
        return stakes.of_source(self.target)

    @operation("post", takes=Confirmation, gives=JobShape, status=202)
    def remove(self, judgments: int) -> Job:
        """With everything that rests on it."""
        _confirm(stakes.of_source(self.target), judgments)
        return removal.remove_source(lead=self.user, source=self.target)


class ProjectRemoval(InProject):
    readers = access.LEADS

    @operation(detail=False, gives=StakesShape)
    def stakes(self) -> Stakes:
        """The judgments and decisions that the project's removal would destroy."""
        return stakes.of_project(self.project)

    @operation("post", detail=False, takes=Confirmation)
    def remove(self, judgments: int) -> None:
        """Remove the whole project."""
        _confirm(stakes.of_project(self.project), judgments)
        removal.remove_project(lead=self.user, project=self.project)
