"""Imports a file whole or not at all. Its labels and judgments land in a campaign named after it."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from annotation import decisions, schemes, signals
from annotation.models import Annotator, Campaign, Decision, Item, Judgment
from corpus import importing
from corpus.formats import lists
from corpus.formats.files import InputFile
from corpus.formats.registry import format_of, read_records
from corpus.models import Expression, Instance, Sentence, Source
from projects import accounts, audit
from projects.bulk import analyze, copy_rows, reserve_ids
from projects.errors import UserError
from projects.locks import Lock, lock
from projects.progress import Progress, silent

MAX_ANNOTATORS = 5_000


class AlreadyImported(UserError):
    def __init__(self, name: str, earlier: Source) -> None:
        message = _("%(name)s has been imported already, as %(earlier)s on %(date)s.")
        super().__init__(message % {"name": name, "earlier": earlier.name, "date": earlier.created_at.date()})
        self.earlier = earlier


def refuse_repeat(source: Source) -> None:
    if earlier := importing.earlier_import(source.project, source.sha256, source.sheet):
        raise AlreadyImported(source.name, earlier)


def import_file(
    source: Source, file: InputFile, progress: Progress = silent, on_chunk: Callable[[], None] = lambda: None
) -> None:
    """Fill the hidden source, going on from where an earlier attempt stopped, and publish it.

    After a failure the caller purges the source, or rolls back.
    """
    source.sheet = file.options.sheet
    refuse_repeat(source)
    form, language = format_of(file), file.options.language
    records = read_records(file) if form.read else ()
    for chunk in importing.chunks(islice(records, source.sentence_count, None)):
        progress(_("Reading"), file.position, file.size)
        with transaction.atomic():
            _write_labels(source, importing.write_chunk(source, chunk, language))
            on_chunk()
    progress(_("Finishing"), 1, 1)
    analyze(Sentence, Instance, Expression, Item, Judgment, Decision)
    with transaction.atomic():
        lock(Lock.CORPUS, source.project_id)
        refuse_repeat(source)
        if campaign := Campaign.objects.filter(source=source).first():
            _finish_campaign(campaign)
        if not form.read:
            importing.write_expressions(source, lists.read(file), language)
        source.format = form.name
        source.is_corpus = form.is_corpus or source.instance_count == 0
        source.notes = file.warnings()
        source.state = Source.State.READY
        source.save()
        audit.record(source.project_id, source.created_by, audit.Action.IMPORTED, source)
        if source.sentence_count and not source.instance_count:
            signals.corpus_added.send(Source, source=source)


def _write_labels(source: Source, stored: Sequence[importing.Stored]) -> None:
    labelled = [each for each in stored if each.mark.label or each.mark.judgments]
    if not labelled:
        return
    defaults = {"name": source.name, "scheme": schemes.preset(source.project, "sloie"), "state": Campaign.State.CLOSED}
    campaign = Campaign.objects.get_or_create(project=source.project, source=source, defaults=defaults)[0]
    question = campaign.scheme.main.name
    annotators = _annotators(campaign, [name for each in labelled for name in each.mark.judgments])
    items, judgments = [], []
    verdicts: dict[Decision.Rank, dict[int, decisions.Verdict]] = defaultdict(dict)
    for pk, each in zip(reserve_ids(Item, len(labelled)), labelled, strict=True):
        count = len(each.mark.judgments)
        campaign.last_sequence += bool(count)
        queueing = (max(count, 1), count, count, campaign.last_sequence if count else None)
        items.append((pk, campaign.pk, each.expression_id, each.instance_id, *queueing))
        judgments += [
            (pk, annotators[name], json.dumps({question: label})) for name, label in each.mark.judgments.items()
        ]
        if each.mark.label:
            rank = Decision.Rank.MODEL if each.mark.by_model else Decision.Rank.IMPORTED
            verdicts[rank][pk] = decisions.Verdict(Decision.Method[rank.name], {question: each.mark.label}, None)
    copy_rows(Item, "id campaign_id expression_id instance_id needed taken judged sequence", items)
    copy_rows(Judgment, "item_id annotator_id answers", judgments)
    for rank, own in verdicts.items():
        decisions.write_verdicts(campaign, own, rank)
    campaign.items.filter(pk__in=verdicts[Decision.Rank.MODEL], judged=0).update(role=Item.Role.ACCEPTED)
    campaign.save(update_fields=["last_sequence"])


def _annotators(campaign: Campaign, names: Sequence[str]) -> dict[str, int]:
    known = dict(campaign.annotators.values_list("user__placeholder_name", "pk"))
    new = [name for name in dict.fromkeys(names) if name not in known]
    if len(known) + len(new) > MAX_ANNOTATORS:
        raise UserError(_("%(file)s names more than %(n)d annotators.") % {"file": campaign.name, "n": MAX_ANNOTATORS})
    for name in new:
        user = accounts.placeholder(campaign.project, name)
        known[name] = Annotator.objects.create(campaign=campaign, user=user, active=False).pk
    return known


def _finish_campaign(campaign: Campaign) -> None:
    """Where other rows have several judgments, a lone one settles nothing."""
    campaign.overlap = campaign.items.aggregate(most=Max("needed"))["most"]
    campaign.save(update_fields=["overlap"])
    if campaign.overlap > 1:
        campaign.items.filter(judged=1).update(needed=2)
    decisions.settle_all(campaign)
