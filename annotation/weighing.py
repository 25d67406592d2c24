"""Settles a campaign's disagreements by Dawid-Skene. It learns from all judgments at once, so it runs on request."""

from collections import defaultdict

import numpy as np
from django.db import transaction

from annotation import decisions, queue
from annotation.agreement import dawid_skene
from annotation.evidence import Evidence, Filters
from annotation.models import Campaign, Decision, Judgment
from corpus.formats.labels import NOT_THIS

MIN_PROBABILITY = 0.501
"""An item with no likelier label than this stays disputed."""


def _likeliest(campaign: Campaign, question: str) -> dict[int, str]:
    sample = Evidence(campaign, question).sample(Filters())
    belief = dawid_skene.posteriors(sample.ratings)
    sure = np.flatnonzero((belief.max(1, initial=0) >= MIN_PROBABILITY) & (sample.ratings.counts().sum(1) > 0))
    labels = [sample.ratings.labels[number] for number in belief[sure].argmax(1).tolist()]
    return dict(zip(sample.item_ids[sure].tolist(), labels, strict=True))


@transaction.atomic
def settle(campaign: Campaign) -> int:
    """Decide the complete items that are not unanimous, and return their number. Under another policy, do nothing."""
    queue.lock_campaign(campaign)
    if campaign.policy != Campaign.Policy.DAWID_SKENE:
        return 0
    Decision.objects.filter(item__campaign=campaign, method=Decision.Method.DAWID_SKENE).delete()
    spans: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    unsettled = campaign.items.filter(decisions.IS_COMPLETE, ~decisions.IS_DECIDED)
    for item, span in Judgment.objects.filter(item__in=unsettled, counted=True).values_list("item", "span"):
        spans[item].append(tuple(span or ()))
    likeliest = {question.name: _likeliest(campaign, question.name) for question in campaign.scheme.questions}
    verdicts, main = {}, campaign.scheme.main.name
    for item, given in spans.items():
        answers = {name: labels.get(item, "") for name, labels in likeliest.items()}
        answers = {main: NOT_THIS} if answers[main] == NOT_THIS else answers
        if all(answers.values()) and (agreed := decisions.winner_of(given, 0.5)):
            verdicts[item] = decisions.Verdict(Decision.Method.DAWID_SKENE, answers, list(agreed[0]) or None)
    decisions.write_verdicts(campaign, verdicts, Decision.Rank.AUTOMATIC)
    return len(verdicts)
