"""Checks an answer, whether an annotator or an editor gives it."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from annotation.models import Campaign, Item
from corpus.formats.labels import NOT_THIS
from projects.errors import UserError


def checked_answers(campaign: Campaign, answers: Mapping[str, str]) -> dict[str, str]:
    """One label of the scheme for each question. "Not this expression" stands alone."""
    questions = campaign.scheme.questions
    if campaign.in_context and answers.get(questions[0].name) == NOT_THIS:
        return {questions[0].name: NOT_THIS}
    for question in questions:
        if answers.get(question.name) not in [label.name for label in question.labels]:
            raise UserError(_("“%s” needs one of its labels as the answer.") % question.title)
    return {question.name: answers[question.name] for question in questions}


def checked_span(item: Item, span: Sequence[int] | None) -> list[int] | None:
    """The corrected span, or None if it is the instance's own."""
    if span is None or item.instance is None:
        return None
    indices = sorted(set(span))
    if not indices or indices[0] < 0 or indices[-1] >= len(item.instance.sentence.tokens):
        raise UserError(_("A span needs at least one word of the sentence."))
    return None if indices == item.instance.span else indices


def titles(campaign: Campaign, answers: Mapping[str, str]) -> str:
    return " · ".join(each.title_of(answers[each.name]) for each in campaign.scheme.questions if each.name in answers)
