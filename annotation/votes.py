"""Each item's judgments side by side, for those who may see them."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from annotation.answers import titles
from annotation.models import Campaign, Item, Judgment


@dataclass(frozen=True)
class Vote:
    name: str
    title: str
    words: str
    """The span, if they corrected it."""
    comment: str


def votes_on(campaign: Campaign, items: Sequence[Item], *, named: bool) -> dict[int, list[Vote]]:
    """By item id. Without names the order differs from item to item, so that a position gives nobody away."""
    by_id = {item.pk: item for item in items}
    judgments = list(Judgment.objects.filter(item__in=items, counted=True).select_related("annotator__user"))
    judgments.sort(key=lambda each: str(each.annotator) if named else _scrambled(each))
    votes: dict[int, list[Vote]] = defaultdict(list)
    for each in judgments:
        instance = by_id[each.item_id].instance
        words = " ".join(instance.sentence.tokens[index] for index in each.span) if instance and each.span else ""
        name = str(each.annotator) if named else _("Annotator %d") % (len(votes[each.item_id]) + 1)
        votes[each.item_id].append(Vote(name, titles(campaign, each.answers), words, each.comment))
    return votes


def _scrambled(judgment: Judgment) -> str:
    return hashlib.sha256(f"{judgment.annotator.uid}{judgment.item_id}".encode()).hexdigest()
