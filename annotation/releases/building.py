"""Freezes a project's decisions under a name."""

import hashlib
import io
import tempfile
import uuid
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import IO

from django.core.files.base import ContentFile, File
from django.db import connection, transaction
from django.db.models import Min
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import datasets
from annotation.agreement.tables import Table, markdown_text
from annotation.datasets import Decided
from annotation.models import Annotator, Campaign, Release
from annotation.releases import card, changes, splits
from corpus.formats.tables import MAX_SHEET_ROWS, write_csv
from corpus.importing import checksum
from projects import jobs
from projects.errors import UserError
from projects.models import Job, Project, User

JOB = "release"
Writer = Callable[[IO[bytes]], object]


@dataclass(frozen=True)
class Plan:
    name: str
    licence: str = ""
    description: str = ""
    campaign: int | None = None
    unclear: bool = False
    split: str = "random"
    """`random`, `expression`, `kept` for the files' own, or `none`."""
    dev: int = 10
    test: int = 20
    seed: int = 1
    model_labels: bool = False


def _refuse_taken(project: Project, name: str) -> None:
    if project.releases.filter(name=name).exists():
        raise UserError(_("There is a release “%s” already. A release never changes, so choose a new name.") % name)


def start(*, lead: User, project: Project, plan: Plan) -> Job:
    _refuse_taken(project, plan.name)
    return jobs.enqueue(JOB, project=project, user=lead, title=_("Release %s") % plan.name, parameters=asdict(plan))


def pseudonyms(project: Project) -> dict[int, str]:
    """By annotator id. People are numbered in the order in which they first took part, so later releases agree."""
    parts = Annotator.objects.filter(campaign__project=project)
    people = parts.values_list("user").annotate(first=Min("pk")).order_by("first")
    numbers = {user: number for number, (user, _first) in enumerate(people, 1)}
    return {pk: f"A{numbers[user]}" for pk, user in parts.values_list("pk", "user")}


@contextmanager
def _snapshot() -> Iterator[None]:
    """People go on annotating, and all the files must tell of one moment."""
    outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield


def _with_splits(instances: list[Decided], plan: Plan) -> list[Decided]:
    if plan.split == "kept":
        return instances
    records, names = [each.record for each in instances], [""] * len(instances)
    if plan.split != "none":
        names = splits.assign(
            records, by_expression=plan.split == "expression", dev=plan.dev, test=plan.test, seed=plan.seed
        )
    return [
        replace(each, record=replace(each.record, marks=[replace(each.record.marks[0], split=name)]))
        for each, name in zip(instances, names, strict=True)
    ]


def _dataset_files(instances: Sequence[Decided]) -> Iterator[tuple[str, Writer]]:
    for name, form in datasets.FORMATS.items():
        held = [each for each in instances if each.record.marks[0].label in form.holds]
        held = [each for each in held if form.has_columns or not each.record.marks[0].by_model]
        parts = {"all": held} if name != "xlsx" or len(held) < MAX_SHEET_ROWS else {}
        for split in () if form.has_columns else splits.NAMES:
            parts[split] = [each for each in held if each.record.marks[0].split == split]
        for part, own in parts.items():
            if own:
                yield f"{name}/{part}{form.suffix}", partial(form.write, datasets.records(form, own))


def _card(scope: datasets.Scope, plan: Plan, instances: Sequence[Decided], changed: changes.Changes | None) -> str:
    records = [each.record for each in instances]
    campaigns = [each for each in scope.campaigns() if each.in_context]
    tables: list[Table] = [card.size_table(records), card.method_table(records)]
    tables += [card.exclusion_table(datasets.tally(scope, scope.meanings(datasets.FORMATS["jsonl"])))]
    tables += card.agreement_tables(campaigns, pseudonyms(scope.project))
    context = {
        "plan": plan,
        "title": markdown_text(f"{scope.project}: {plan.name}"),
        "licence": markdown_text(plan.licence),
        "languages": ", ".join(sorted({record.language for record in records} - {""})),
        "date": timezone.now().date().isoformat(),
        "tables": [table for table in tables if table.rows],
        "previous": markdown_text(str(scope.project.releases.first() or "")),
        "changes": changed,
    }
    return render_to_string("annotation/card.md", context)


def _write_archive(stream: IO[bytes], files: Sequence[tuple[str, Writer]]) -> list[tuple[str, str]]:
    checksums = []
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, write in files:
            write(content := io.BytesIO())
            archive.writestr(name, content.getbuffer())
            checksums.append((name, hashlib.sha256(content.getbuffer()).hexdigest()))
        archive.writestr("SHA256SUMS", "".join(f"{digest}  {name}\n" for name, digest in checksums))
    return checksums


def _freeze(release: Release, plan: Plan, stream: IO[bytes]) -> changes.Contents:
    scope, names = (
        datasets.Scope(release.project, release.campaign, plan.unclear, plan.model_labels),
        pseudonyms(release.project),
    )
    instances = _with_splits(list(datasets.decided(scope, scope.meanings(datasets.FORMATS["jsonl"]), names)), plan)
    if not instances:
        raise UserError(_("There is nothing to release: no instance has been settled as idiomatic or literal."))
    contents, previous = changes.contents_of(instances), release.project.releases.first()
    changed = changes.between(changes.stored(previous), contents) if previous else None
    release.card, release.instance_count = _card(scope, plan, instances, changed), len(instances)
    files: list[tuple[str, Writer]] = [
        ("README.md", lambda out: out.write(release.card.encode())),
        *_dataset_files(instances),
    ]
    files.append(("judgments.csv", partial(write_csv, datasets.judgment_rows(scope, pseudonyms=names))))
    if changed:
        files.append(
            ("changes.csv", partial(write_csv, [["change", "id", "expression", "before", "after"], *changed.rows]))
        )
    release.checksums = _write_archive(stream, files)
    return contents


def run_job(run: jobs.Run) -> jobs.Outcome:
    project, plan = run.project, Plan(**run.job.parameters)
    if "release" not in run.job.checkpoint:
        _refuse_taken(project, plan.name)
        campaign = Campaign.objects.of(project).get(pk=plan.campaign) if plan.campaign else None
        scope = {"campaign": campaign, "unclear": plan.unclear, "model_labels": plan.model_labels}
        release = Release(project=project, name=plan.name, created_by=run.job.created_by, **scope)
        run.progress(_("Writing the files"), 0, 1)
        with tempfile.TemporaryFile() as stream:
            with _snapshot():
                contents = _freeze(release, plan, stream)
            run.progress(_("Storing them"), 9, 10)
            release.sha256, name = checksum(File(stream).chunks()), uuid.uuid4().hex
            with transaction.atomic():
                release.contents.save(f"{name}.json.gz", ContentFile(changes.pack(contents)), save=False)
                release.archive.save(f"{name}.zip", File(stream))
                run.save_checkpoint(release=release.pk)
    release = project.releases.get(pk=run.job.checkpoint["release"])
    return jobs.Outcome(_("Released %s instances.") % f"{release.instance_count:,}", release.get_absolute_url())
