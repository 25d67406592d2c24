"""A lexicon's way in from a file, whole or not at all, and out to one."""

import json
import uuid
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from corpus import expressions
from corpus.formats.files import InputFile, Options
from corpus.keys import folded
from corpus.models import Expression
from lexicon import entries, finding, theming
from lexicon.article import DRAFT, Gloss, Record, new_id
from lexicon.formats import registry
from lexicon.formats.common import Edition
from lexicon.models import Entry, Explanation, Link, Revision
from projects import audit, jobs
from projects.bulk import analyze, copy_rows, reserve_ids
from projects.locks import Lock, lock
from projects.models import Job, Project, User

JOB = "import-lexicon"
BATCH = 2_000


def _state(model_written: bool) -> str:
    return (Explanation.State.PENDING if model_written else Explanation.State.APPROVED).value


def _write_glosses(glosses: Sequence[tuple[int, Gloss]], *, unchecked: bool) -> None:
    rows = [(pk, g.sense, g.language, g.text, unchecked or g.model_written, _state(unchecked)) for pk, g in glosses]
    copy_rows(Explanation, "entry_id sense language text model_written state", rows)


def _write_new(project: Project, editor: User | None, name: str, records: Sequence[Record], *, unchecked: bool) -> None:
    pairs = list(zip(reserve_ids(Entry, len(records)), records, strict=True))
    contents = [json.dumps(each.article.to_json()) for each in records]
    found = [finding.columns(each.article, () if unchecked else each.glosses) for each in records]
    about = [project.pk, Entry.Origin.IMPORT.value, name]
    rows = [
        (pk, each.id, content, *about, *own.values())
        for (pk, each), content, own in zip(pairs, contents, found, strict=True)
    ]
    copy_rows(Entry, f"id uid content project_id origin source_name {' '.join(found[0])}", rows)
    revisions = [
        (pk, 1, content, name, editor and editor.pk) for (pk, _r), content in zip(pairs, contents, strict=True)
    ]
    copy_rows(Revision, "entry_id version content note author_id", revisions)
    _write_glosses([(pk, gloss) for pk, each in pairs for gloss in each.glosses], unchecked=unchecked)
    ids = expressions.ensure_in(project.pk, [(each.article.language, each.article.headword) for each in records])
    links = [Link(expression_id=ids[each.article.language, each.article.headword], entry_id=pk) for pk, each in pairs]
    Link.objects.bulk_create(links, ignore_conflicts=True)


def _extend(editor: User | None, name: str, twins: Sequence[Entry], record: Record, *, unchecked: bool) -> str:
    """A draft gains the senses and explanations that it lacks. Nothing is overwritten."""
    wanted = {each.definition for each in record.article.senses}
    entry = entries.locked(max(twins, key=lambda e: len(wanted & {sense.definition for sense in e.article.senses})))
    senses = {each.definition: each for each in entry.article.senses}
    new = [
        replace(each, id=new_id())
        for each in record.article.senses
        if each.definition and each.definition not in senses
    ]
    if new and (blank := senses.pop("", None)):
        new[0] = replace(blank, definition=new[0].definition, examples=blank.examples + new[0].examples)
    senses |= {each.definition: each for each in new}
    had = set(entry.explanations.values_list("language", "text"))
    glosses = [
        (entry.pk, replace(gloss, sense=senses.get(sense.definition, entry.article.senses[0]).id))
        for sense in record.article.senses
        for gloss in record.glosses_of(sense)
        if (gloss.language, gloss.text) not in had
    ]
    if not new and not glosses:
        return "unchanged"
    if entry.status != DRAFT:
        return "protected"
    _write_glosses(glosses, unchecked=unchecked)
    filled = {each.id: each for each in [*entry.article.senses, *new]}
    article = replace(entry.article, senses=tuple(filled.values()))
    entries.reindex(entries.save(editor=editor, entry=entry, article=article, version=entry.version, note=name))
    return "extended"


@transaction.atomic
def store(
    *, editor: User | None, project: Project, file: InputFile, records: Sequence[Record], unchecked: bool = False
) -> dict[str, int]:
    """With `unchecked`, its explanations are marked as model-written and wait for approval. Returns the counts."""
    lock(Lock.CORPUS, project.pk)
    themes = theming.add(project, {theme for each in records for theme in each.article.themes})
    known: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for each in project.entries.live().only("project", "uid", "key", "language", "content", "headword").order_by("pk"):
        for form in {each.key, *map(folded, each.article.variants)}:
            known[each.language, form].append(each)
    taken, new, counts = set(project.entries.values_list("uid", flat=True)), [], Counter[str]()
    ids = {key: twins[0].uid for (_language, key), twins in known.items()}
    for record in records:
        if twins := known.get((record.article.language, folded(record.article.headword))):
            counts[_extend(editor, file.name, twins, record, unchecked=unchecked)] += 1
            ids[record.id] = twins[0].uid
        else:
            new.append(replace(record, id=record.id if record.id and record.id not in taken else new_id()))
            taken.add(new[-1].id)
            ids.setdefault(record.id, new[-1].id)
            ids.setdefault(folded(record.article.headword), new[-1].id)
    for number, record in enumerate(new):
        related = [ids.get(each) or ids.get(folded(each), "") for each in record.article.related]
        if "" in related:
            file.notes["{n} related entries are not in the lexicon, and were left out."] += related.count("")
        own = tuple(dict.fromkeys(themes[each] for each in record.article.themes))
        article = replace(record.article, related=tuple(dict.fromkeys(filter(None, related))), themes=own)
        new[number] = replace(record, article=article)
    for start in range(0, len(new), BATCH):
        _write_new(project, editor, file.name, new[start : start + BATCH], unchecked=unchecked)
    if homographs := len(new) - len({(each.article.language, folded(each.article.headword)) for each in new}):
        file.notes["{n} entries have the same headword as another, with a different id. You can merge them."] = (
            homographs
        )
    if counts["protected"]:
        file.notes["{n} reviewed or published entries differ from the file, and were left as they are."] = counts[
            "protected"
        ]
    audit.record(project.pk, editor, audit.Action.IMPORTED, file.name)
    analyze(Entry, Expression, Link, Explanation, Revision)
    return {"entries": len(new), "extended": counts["extended"], "skipped": counts["unchanged"] + counts["protected"]}


def start_import(*, editor: User, project: Project, upload: UploadedFile, options: Options, unchecked: bool) -> Job:
    stored, name = default_storage.save(f"uploads/{uuid.uuid4().hex}", upload), upload.name or "file"
    parameters = {"file": stored, "name": name, "options": asdict(options), "unchecked": unchecked}
    return jobs.enqueue(
        JOB, project=project, user=editor, title=_("Import the lexicon %s") % name, parameters=parameters
    )


def run_import(run: jobs.Run) -> jobs.Outcome:
    asked = run.job.parameters
    if "counts" not in run.job.checkpoint:
        file = InputFile(Path(default_storage.path(asked["file"])), Options(**asked["options"]), asked["name"])
        run.progress(_("Reading"), 0, 1)
        records = registry.read(file)
        run.progress(_("Storing the entries"), 1, 4)
        with transaction.atomic():
            counts = store(
                editor=run.job.created_by, project=run.project, file=file, records=records, unchecked=asked["unchecked"]
            )
            run.save_checkpoint(counts=counts, notes=file.warnings())
    discard_upload(run.job)
    lines = [summary(run.job.checkpoint["counts"]), *run.job.checkpoint["notes"]]
    return jobs.Outcome("\n".join(lines), reverse("lexicon", args=[run.project.slug]))


def summary(counts: dict[str, int]) -> str:
    message = _("Added %(entries)s entries, extended %(extended)s, and skipped %(skipped)s that were there already.")
    return message % {name: f"{count:,}" for name, count in counts.items()}


def discard_upload(job: Job) -> None:
    default_storage.delete(job.parameters["file"])


def edition(project: Project, *, published: bool = False, language: str = "") -> Edition:
    """With the approved explanations. A relation to an entry that is left out is left out too."""
    lexicon, chosen = finding.lexicon_of(project), project.entries.published() if published else project.entries.live()
    chosen = chosen.filter(language=language) if language else chosen
    glosses: dict[int, list[Gloss]] = defaultdict(list)
    approved = Explanation.objects.filter(entry__in=chosen, state=Explanation.State.APPROVED).order_by("language", "pk")
    for pk, *row in approved.values_list("entry", "sense", "language", "text", "model_written"):
        glosses[pk].append(Gloss(*row))  # type: ignore[arg-type]
    stored = list(chosen.in_order().only("project", "uid", "content"))
    ids = {each.uid for each in stored}
    records = [
        Record(
            each.uid,
            replace(each.article, related=tuple(uid for uid in each.article.related if uid in ids)),
            tuple(gloss for gloss in glosses[each.pk] if each.article.sense(gloss.sense)),
        )
        for each in stored
    ]
    return Edition(
        str(lexicon),
        records,
        lexicon.licence,
        (settings.IDIOMINE_URL or "http://localhost") + lexicon.get_absolute_url(),
    )
