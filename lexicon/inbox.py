"""An editor's answers to the candidates of a scan."""

from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import campaigns
from annotation.models import Campaign
from corpus import instances, lines, matching
from corpus.keys import folded, tidy
from corpus.models import Expression, Instance, Sentence, Source
from detection.discovery import appraisal
from detection.guessing import MAX_GAP
from detection.models import Candidate
from lexicon import entries, examples
from lexicon.models import Entry
from projects.errors import UserError
from projects.models import Project, User

State = Candidate.State
ACTIONS = ("accept", "send", "merge", "reject", "restore")


@dataclass(frozen=True)
class Attestation:
    sentence: Sentence
    span: tuple[int, ...]
    probability: float

    @property
    def line(self) -> lines.Line:
        return lines.lay_out(self.sentence.tokens, self.sentence.glued, self.span)


def waiting(project: Project) -> list[tuple[float, Candidate]]:
    """With their scores, best first by what the answers so far have taught."""
    candidates = list(
        project.candidates.filter(state=State.OPEN).only("project", "form", "language", "features").order_by("pk")
    )
    known = set(
        project.expressions.filter(key__in=[folded(each.form) for each in candidates]).values_list("language", "key")
    )
    return appraisal.ranked(project, [each for each in candidates if (each.language, folded(each.form)) not in known])


def destinations(project: Project) -> QuerySet[Campaign]:
    return Campaign.objects.of(project).exclude(state=Campaign.State.CLOSED).exclude(kind=Campaign.Kind.TEXTS)


def attestations(candidate: Candidate) -> list[Attestation]:
    """Best first. Those whose text has been removed are gone."""
    stored = Sentence.objects.filter(source__state=Source.State.READY).select_related("source")
    sentences = stored.in_bulk([pk for pk, *_rest in candidate.lines])
    return [Attestation(sentences[pk], tuple(span), p) for pk, span, p in candidate.lines if pk in sentences]


def _mark(editor: User, candidate: Candidate, state: State) -> None:
    fields = {"state": state, "answered_by": editor, "answered_at": timezone.now()}
    if not Candidate.objects.filter(pk=candidate.pk, state=State.OPEN).update(**fields):
        raise UserError(_("“%s” has been answered already.") % candidate)


def _keep(candidate: Candidate, language: str, form: str) -> list[Instance]:
    """Store its lines as instances of that expression, best first."""
    if not tidy(form):
        raise UserError(_("Give the expression's dictionary form."))
    found = [
        instances.Occurrence(a.sentence.source, a.sentence.pk, (language, form), a.span)
        for a in attestations(candidate)
    ]
    if not (kept := instances.keep(found)):
        raise UserError(_("The text that it was found in has been removed. Scan again."))
    Candidate.objects.filter(pk=candidate.pk).update(expression=kept[0].expression_id)
    stored = Instance.objects.filter(pk__in=[each.instance_id for each in kept]).select_related("sentence", "source")
    order = [each.sentence_id for each in found]
    return sorted(stored, key=lambda each: order.index(each.sentence_id))


@transaction.atomic
def accept(*, editor: User, candidate: Candidate, form: str) -> Entry:
    """Its best lines become the examples, and a job finds its other instances."""
    _mark(editor, candidate, State.ACCEPTED)
    kept = _keep(candidate, candidate.language, form)
    expression, likely = kept[0].expression, sum(p >= 0.5 for *_line, p in candidate.lines)
    if candidate.frequency > len(kept):
        matching.start(lead=editor, project=candidate.project, expression_ids=[expression.pk], max_gap=MAX_GAP)
    shown = [examples.example_of(each) for each in kept[: max(1, min(likely, examples.SHOWN))]]
    return entries.from_expression(editor=editor, expression=expression, origin=Entry.Origin.DISCOVERY, shown=shown)


@transaction.atomic
def send(*, editor: User, candidate: Candidate, form: str, campaign: Campaign) -> None:
    """In context, the campaign gets the random sample of its lines."""
    _mark(editor, candidate, State.SENT)
    kept = _keep(candidate, candidate.language, form)
    in_context = Instance.objects.filter(pk__in=[each.pk for each in kept])
    note = _("candidates from discovery")
    members = in_context if campaign.in_context else Expression.objects.filter(pk=kept[0].expression_id)
    campaigns.add_items(campaign, members, "" if note in campaign.selection else note, by=editor)


@transaction.atomic
def merge(*, editor: User, candidate: Candidate, form: str) -> Expression:
    """Its lines become instances of the known expression with that form, and it a variant in any entry."""
    same = candidate.project.expressions.filter(key=folded(form), language__in=[candidate.language, ""])
    if not (expression := same.order_by("-language").first()):
        raise UserError(_("The project has no expression “%s”. Choose one from the list.") % form)
    _mark(editor, candidate, State.MERGED)
    _keep(candidate, expression.language, expression.form)
    if entry := Entry.objects.filter(links__expression=expression).first():
        article = replace(entry.article, variants=tuple(dict.fromkeys([*entry.article.variants, candidate.form])))
        entries.save(
            editor=editor, entry=entry, article=article, version=entry.version, note=_("A variant from discovery")
        )
    return expression


def reject(*, editor: User, candidate: Candidate) -> None:
    _mark(editor, candidate, State.REJECTED)


def restore(candidate: Candidate) -> None:
    """Take a rejection back."""
    Candidate.objects.filter(pk=candidate.pk, state=State.REJECTED).update(
        state=State.OPEN, answered_by=None, answered_at=None
    )


def answer(*, editor: User, candidate: Candidate, action: str, form: str, known: str, campaign: Campaign | None) -> str:
    """Take one of the ACTIONS, and say what came of it."""
    if action == "accept":
        return _("“%s” is now an entry.") % accept(editor=editor, candidate=candidate, form=form)
    if action == "send" and campaign:
        send(editor=editor, candidate=candidate, form=form, campaign=campaign)
        return _("“%(form)s” went to %(campaign)s.") % {"form": form, "campaign": campaign}
    if action == "merge":
        into = merge(editor=editor, candidate=candidate, form=known)
        return _("“%(form)s” is merged with “%(into)s”.") % {"form": candidate, "into": into}
    if action == "reject":
        reject(editor=editor, candidate=candidate)
        return _("“%s” is rejected.") % candidate
    if action == "restore":
        restore(candidate)
        return _("“%s” is back in the inbox.") % candidate
    raise UserError(_("There is no running campaign to send it to."))
