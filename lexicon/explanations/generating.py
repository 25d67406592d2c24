"""Having a worker write explanations. Each batch is stored as it comes, so a run can stop and go on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import islice

from django.db import transaction
from django.utils.translation import gettext as _

from corpus.formats.files import NOT_TEXT
from detection import detectors
from lexicon import finding
from lexicon.article import MAX_TEXT, Sense
from lexicon.explain import embedding
from lexicon.explain.strategies import Explainer, Result, Settings
from lexicon.explanations import material
from lexicon.models import Entry, Explanation, Run
from projects import jobs
from projects.errors import UserError
from projects.models import Project, User

JOB = "explain"


@transaction.atomic
def start(
    *,
    editor: User,
    project: Project,
    model: str,
    settings: Settings,
    translator: str = "",
    entry: Entry | None = None,
    only_missing: bool = False,
) -> Run:
    for name in (model, translator or model):
        material.check_offered(project, name)
    run = project.runs.create(
        entry=entry, only_missing=only_missing, model=model, translator=translator, settings=asdict(settings)
    )
    resume(editor=editor, run=run)
    return run


def resume(*, editor: User, run: Run) -> None:
    run.job = detectors.enqueue(JOB, editor, run.project, _("Write explanations, run %s") % run, run=run.pk)
    run.save(update_fields=["job"])


def _wanted(run: Run, settings: Settings) -> Iterator[tuple[Entry, Sense]]:
    """A model that is told nothing about the sense would say the same for each, so it is asked about the first."""
    done = set(run.explanations.values_list("entry", "sense"))
    if run.only_missing:
        approved = Explanation.objects.filter(
            entry__project=run.project, language=settings.language, state=Explanation.State.APPROVED
        )
        done |= set(approved.values_list("entry", "sense"))
    entries = run.project.entries.live()
    for entry in (entries.filter(pk=run.entry_id) if run.entry_id else entries).order_by("pk"):
        for number, sense in enumerate(entry.article.senses):
            idiom = material.idiom_of(entry, sense)
            told = (settings.route == "grounded" and idiom.definition) or (settings.sentence and idiom.examples)
            if (told or not number) and not any((entry.pk, old) in done for old in sense.ids):
                yield entry, sense


def _storable(text: str) -> str:
    return NOT_TEXT.sub("\ufffd", text)[:MAX_TEXT]


def _explanation(run: Run, entry: Entry, sense: Sense, result: Result) -> Explanation:
    language, text = run.settings["language"], _storable(result.text)
    peoples = entry.explanations.filter(
        sense__in=sense.ids, language=language, model_written=False, state=Explanation.State.APPROVED
    )
    return Explanation(
        entry=entry,
        sense=sense.id,
        language=language,
        text=text,
        written=text,
        model_written=True,
        state=Explanation.State.PENDING,
        run=run,
        route=result.route,
        prompts=[NOT_TEXT.sub("\ufffd", each) for each in result.prompts],
        first_step=_storable(result.first_step),
        flags=list(result.flags),
        definition=sense.definition,
        reference=sense.definition
        if language == entry.language
        else peoples.values_list("text", flat=True).first() or "",
    )


def _score(explanations: Sequence[Explanation]) -> None:
    own = [each for each in explanations if each.definition]
    for each, value in zip(own, embedding.sim([e.text for e in own], [e.definition for e in own]), strict=True):
        each.sim = value


def run_job(job: jobs.Run) -> jobs.Outcome:
    if not (run := job.project.runs.filter(pk=job.job.parameters["run"]).first()):
        raise UserError(_("Its entry has been deleted."))
    settings, project = Settings(**run.settings), job.project
    wanted, done, can_score = list(_wanted(run, settings)), 0, True
    job.progress(_("Loading the model"), 0, 1)
    model, translator = (material.connect(project, each) for each in (run.model, run.translator or run.model))
    solved = list(material.solved(project)) if settings.shots else []
    explainer, waiting = (
        Explainer(model, settings, solved, finding.lexicon_of(project).themes, translator),
        iter(wanted),
    )
    while batch := list(islice(waiting, model.batch)):
        job.progress(_("Writing"), done, len(wanted))
        results = explainer.explain([material.idiom_of(*each) for each in batch])
        new = [_explanation(run, *each, result) for each, result in zip(batch, results, strict=True)]
        if can_score:
            can_score = False
            with suppress(UserError):  # the explanations matter more than their Sim
                _score(new)
                can_score = True
        with transaction.atomic():
            live = project.entries.live().select_for_update(no_key=True).in_bulk([each.entry_id for each in new])
            Explanation.objects.bulk_create([each for each in new if each.entry_id in live], ignore_conflicts=True)
            job.save_checkpoint()
        done += len(batch)
    counts = {"all": f"{run.explanations.count():,}", "flagged": f"{run.explanations.exclude(flags=[]).count():,}"}
    message = _("Wrote %(all)s explanations, of which %(flagged)s are flagged.") % counts
    return jobs.Outcome(
        message if can_score else f"{message} {_('The model for Sim could not be loaded.')}", run.get_absolute_url()
    )
