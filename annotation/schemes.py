"""A project's schemes."""

from collections.abc import Sequence
from itertools import chain

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import questions, queue
from annotation.models import Decision, Judgment, Scheme
from annotation.questions import Question
from corpus.formats.labels import NOT_THIS
from projects import audit
from projects.errors import UserError
from projects.models import Project, User

RESERVED_KEYS = "cegrsux"


def preset(project: Project, name: str) -> Scheme:
    """The project's own copy, so that what its annotators were asked stays fixed whatever later versions offer."""
    ready = questions.presets()[name]
    defaults = {"name": ready.name, "definition": questions.to_json(ready.questions)}
    return Scheme.objects.get_or_create(project=project, preset=name, defaults=defaults)[0]


def available(project: Project) -> list[Scheme]:
    ready = [preset(project, name) for name in questions.presets()]
    return [*ready, *project.schemes.filter(preset="").order_by("name")]


def used_labels(scheme: Scheme) -> set[tuple[str, str]]:
    """The question and label names that a judgment or a decision holds."""
    answers = [
        model.objects.filter(item__campaign__scheme=scheme.pk or 0).values_list("answers", flat=True).distinct()
        for model in (Judgment, Decision)
    ]
    return {pair for each in chain(*answers) for pair in each.items()}


def _check(new: Sequence[Question]) -> None:
    if not new:
        raise UserError(_("A scheme needs a question."))
    if len({question.name for question in new}) < len(new):
        raise UserError(_("Each question needs its own name."))
    for question in new:
        names, keys = ([getattr(label, field) for label in question.labels] for field in ("name", "key"))
        if len(names) < 2 or len(set(names)) < len(names) or len(set(keys)) < len(keys) or NOT_THIS in names:
            raise UserError(
                _("“%s” needs at least two labels, each with its own name and its own key.") % question.title
            )
        if taken := set(keys) & set(RESERVED_KEYS):
            raise UserError(_("The sheet itself uses the key %s. Choose another.") % min(taken).upper())


def _check_unchanged(scheme: Scheme, new: Sequence[Question]) -> None:
    """Stored answers must go on meaning what they meant."""
    if not (used := used_labels(scheme)):
        return

    def essence(each: Sequence[Question]) -> list[object]:
        return [
            (
                q.name,
                q.title,
                q.level,
                [(a.name, a.title, a.meaning) for a in q.labels if q.level == "ordinal" or (q.name, a.name) in used],
            )
            for q in each
        ]

    if essence(new) != essence(scheme.questions):
        raise UserError(
            _(
                "This scheme is in use, so its questions, its scales, and the names and meanings of the labels that "
                "have been given cannot change. You can change keys and rubrics, add labels, or edit a copy."
            )
        )


@transaction.atomic
def save(scheme: Scheme, name: str, new: Sequence[Question], *, by: User | None = None) -> Scheme:
    if scheme.preset:
        raise UserError(_("A ready scheme cannot be changed. Edit a copy of it."))
    _check(new)
    if scheme.pk:
        for campaign in scheme.campaigns.order_by("pk"):
            queue.lock_campaign(campaign)
        _check_unchanged(scheme, new)
    scheme.name, scheme.definition = name, questions.to_json(new)
    scheme.save()
    audit.record(scheme.project_id, by, audit.Action.SCHEME_SAVED, name)
    return Scheme.objects.get(pk=scheme.pk)
