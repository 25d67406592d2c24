"""What a round learns from. Waiting for decisions would let a lone annotator or a run of disputes starve it."""

import random
from collections import defaultdict

from annotation import decisions
from annotation.models import Campaign, Item, Judgment
from detection import data
from detection.mice.examples import TRUTH, Example

MAX_FROM_ELSEWHERE = 3_000


def _provisional(campaign: Campaign) -> dict[int, data.Label | None]:
    """By instance, in the order of first judgment: the majority's idiomatic or literal, if there is one."""
    main, votes = campaign.scheme.main, defaultdict(list)
    counted = Judgment.objects.filter(item__campaign=campaign, item__role=Item.Role.REGULAR, counted=True)
    for instance, answers in counted.order_by("pk").values_list("item__instance", "answers"):
        votes[instance].append(main.meaning_of(answers[main.name]))
    winners = {instance: decisions.winner_of(own, 0.5) for instance, own in votes.items()}
    return {instance: (own[0], None) if own else None for instance, own in winners.items()}


def collect(campaign: Campaign) -> tuple[list[Example], list[bool]]:
    """The project's other decisions, and then the campaign's labels in their order; and which were drawn at random."""
    own = _provisional(campaign)
    for instance, meaning, span in decisions.of_items(campaign).values_list("item__instance", "meaning", "span"):
        own[instance] = (meaning, span)
    others = [each for each in data.labels_in(decisions.current(campaign.project)).items() if each[0] not in own]
    random.Random(0).shuffle(others)
    labels = dict(others[:MAX_FROM_ELSEWHERE]) | {pk: label for pk, label in own.items() if label and label[0] in TRUTH}
    drawn = set(campaign.items.filter(at_random=True).values_list("instance", flat=True))
    examples = data.labelled(labels, tagged=False)
    return examples, [each.id in drawn and each.id in own for each in examples]
