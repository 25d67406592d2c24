"""An editor's word on an explanation. Nothing that a model wrote is shown or exported without it."""

from django.db import transaction
from django.utils.translation import gettext as _

from lexicon import entries
from lexicon.models import Entry, Explanation
from projects.errors import UserError
from projects.models import User

State = Explanation.State


@transaction.atomic
def approve(*, editor: User, explanation: Explanation, text: str) -> None:
    """With the editor's corrections, if any. It takes the place of the sense's earlier one in that language."""
    entry = entries.locked(explanation.entry)
    if not text.strip() or not (sense := entry.article.sense(explanation.sense)):
        raise UserError(_("An explanation that is empty, or whose sense is gone, cannot be approved."))
    entry.explanations.filter(sense__in=sense.ids, language=explanation.language, state=State.APPROVED).update(
        state=State.REJECTED
    )
    entry.explanations.filter(pk=explanation.pk).update(state=State.APPROVED, text=text.strip(), reviewed_by=editor)
    entries.reindex(entry)


@transaction.atomic
def reject(*, editor: User, explanation: Explanation) -> None:
    entry = entries.locked(explanation.entry)
    entry.explanations.filter(pk=explanation.pk).update(state=State.REJECTED, reviewed_by=editor)
    entries.reindex(entry)


@transaction.atomic
def write(*, editor: User, entry: Entry, sense: str, language: str, text: str) -> None:
    """An editor's own."""
    own = entry.explanations.create(sense=sense, language=language, model_written=False, state=State.PENDING)
    approve(editor=editor, explanation=own, text=text)
