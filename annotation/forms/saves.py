"""What the sheet posts, as JSON."""

import json
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.utils.translation import gettext as _

from annotation.judging import Action, Save
from corpus.formats.files import NOT_TEXT
from corpus.formats.records import MAX_TOKENS
from projects.errors import UserError

MAX_SAVES = 200
MAX_ON_SCREEN = 5_000
MAX_COMMENT = 2_000
MAX_MILLISECONDS = 3_600_000


@dataclass(frozen=True)
class Posted:
    saves: list[Save]
    on_screen: list[int]
    after: int
    """The last item of the page before, on a sheet that lists items instead of drawing on the queue."""


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind or (isinstance(value, int) and not 0 <= value < 2**62):
        raise TypeError(kind)
    return value


def _listed(value: Any, kind: type, limit: int) -> list[Any]:
    if len(_typed(value, list)) > limit:
        raise UserError(_("The request lists more than %d entries.") % limit)
    return [_typed(each, kind) for each in value]


def _save(given: dict[str, Any]) -> Save:
    span, milliseconds = given.get("span"), given.get("milliseconds")
    if len(comment := _typed(given.get("comment", ""), str)) > MAX_COMMENT:
        raise UserError(_("A comment can have %d characters at most.") % MAX_COMMENT)
    return Save(
        id=UUID(_typed(given["id"], str)),
        item=_typed(given["item"], int),
        action=Action(given.get("action", Action.ANSWER)),
        answers={name: _typed(label, str) for name, label in _typed(given.get("answers", {}), dict).items()},
        span=None if span is None else _listed(span, int, MAX_TOKENS),
        comment=NOT_TEXT.sub("\ufffd", comment),
        bulk=_typed(given.get("bulk", False), bool),
        saw_suggestion=_typed(given.get("saw_suggestion", True), bool),
        milliseconds=None if milliseconds is None else min(_typed(milliseconds, int), MAX_MILLISECONDS),
    )


def read_posted(request: HttpRequest, owner: str | None = None) -> Posted:
    """`owner` names the outbox of whoever is logged in. A tab that someone else left open must not save as them."""
    try:
        body = _typed(json.loads(request.body), dict)
        if owner and body.get("owner", owner) != owner:
            raise UserError(_("Someone else is logged in now. Log in as yourself to go on."))
        saves = [_save(each) for each in _listed(body.get("saves", []), dict, MAX_SAVES)]
        return Posted(saves, _listed(body.get("on_screen", []), int, MAX_ON_SCREEN), _typed(body.get("after", 0), int))
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise UserError(_("The request is not in the form that the sheet sends.")) from error
