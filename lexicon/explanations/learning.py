"""The jobs that fine-tune a model on the lexicon, and that have one suggest themes."""

import shutil
import tempfile
import uuid
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from detection import detectors
from lexicon import finding
from lexicon.explain import prompts, themes
from lexicon.explain.backend import Prompt
from lexicon.explanations import material
from lexicon.models import Entry, TunedModel
from projects import audit, jobs
from projects.errors import UserError
from projects.models import Job, Project, User

TUNE, TAG = "tune-generator", "tag-themes"


def start_tuning(*, editor: User, project: Project, base: str, language: str) -> Job:
    if base not in settings.IDIOMINE_TUNABLE:
        raise UserError(_("The model “%s” is not on offer here.") % base[:200])
    return detectors.enqueue(TUNE, editor, project, _("Fine-tune %s") % base, base=base, language=language)


def run_tuning(run: jobs.Run) -> jobs.Outcome:
    base, language = run.job.parameters["base"], run.job.parameters["language"]
    if "model" not in run.job.checkpoint:
        pairs = [
            (Prompt(prompts.Terse().explain(each, language or each.language)), answer)
            for each in material.solved(run.project)
            if (answer := each.answer(language or each.language))
        ]
        with tempfile.TemporaryDirectory() as name:
            losses = resolve_name("lexicon.explain.tuning:tune")(
                base, pairs, (), folder := Path(name) / "model", run.progress
            )
            with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as stream, transaction.atomic():
                model = TunedModel(
                    project=run.project, base=base, language=language, examples=len(pairs), losses=losses
                )
                model.archive.save(f"{uuid.uuid4().hex}.zip", File(stream))
                run.save_checkpoint(model=str(model))
    message = _("The model “%s” is ready.") % run.job.checkpoint["model"]
    return jobs.Outcome(message, reverse("explanations", args=[run.project.slug]))


@transaction.atomic
def remove(model: TunedModel, *, by: User | None = None) -> None:
    transaction.on_commit(partial(default_storage.delete, model.archive.name or ""))
    audit.record(model.project_id, by, audit.Action.MODEL_DELETED, model)
    model.delete()


def start_tagging(*, editor: User, project: Project, model: str) -> Job:
    material.check_offered(project, model)
    return detectors.enqueue(TAG, editor, project, _("Suggest themes with %s") % model, model=model)


def run_tagging(run: jobs.Run) -> jobs.Outcome:
    """For the entries that have neither a theme nor a suggestion."""
    model, offered = material.connect(run.project, run.job.parameters["model"]), finding.lexicon_of(run.project).themes
    if not offered:
        raise UserError(_("The project has no themes to choose from."))
    entries = list(run.project.entries.live().filter(themes=[], suggested_themes=[]).order_by("pk"))
    for start in range(0, len(entries), model.batch):
        run.progress(_("Asking"), start, len(entries))
        batch = entries[start : start + model.batch]
        suggested = themes.tag(model, [material.idiom_of(each, each.article.senses[0]) for each in batch], offered)
        for entry, own in zip(batch, suggested, strict=True):
            Entry.objects.filter(pk=entry.pk).update(suggested_themes=own)
        run.save_checkpoint()
    return jobs.Outcome(_("The suggestions are waiting for an editor."), reverse("themes", args=[run.project.slug]))
