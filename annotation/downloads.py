"""The files that the pages and the API both send."""

import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from django.http import FileResponse, Http404, HttpResponseBase
from django.utils.text import slugify

from annotation import datasets, publishing
from annotation.models import Release
from annotation.report import Report
from projects.downloads import attachment
from projects.models import User


def dataset(scope: datasets.Scope, name: str, by: User) -> FileResponse:
    stream = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    datasets.export(scope, name, stream, by=by)
    stream.seek(0)
    suffix = datasets.FORMATS[name].suffix if name in datasets.FORMATS else f"-{name}.csv"
    return FileResponse(stream, as_attachment=True, filename=f"{scope.project.slug}{suffix}")


def agreement(report: Report) -> HttpResponseBase:
    name = f"{slugify(report.campaign.name) or 'campaign'}-agreement.zip"
    return attachment(name, [publishing.archive(report)], "application/zip")


def _member(own: Release, name: str) -> Iterator[bytes]:
    with own.archive.open("rb") as stream, zipfile.ZipFile(stream) as archive, archive.open(name) as member:
        yield from iter(lambda: member.read(2**18), b"")


def release(own: Release, name: str | None) -> HttpResponseBase:
    """The whole archive, or the file in it with that name."""
    stem = f"{own.project.slug}-{slugify(own.name.replace('.', '-')) or own.pk}"
    if name is None:
        return FileResponse(own.archive.open("rb"), as_attachment=True, filename=f"{stem}.zip")
    if name not in dict(own.checksums):
        raise Http404
    return attachment(f"{stem}-{PurePosixPath(name).name}", _member(own, name), "application/octet-stream")
