"""What a campaign leaves to chance: its random sample, and the items whose suggestion is hidden.

Drawing from what a strategy has left over would miss the hard items. So every item has a random lot from the start, and
the sample is those with the lowest. One that a strategy got to first joins the sample when its turn comes.
"""

import random
from collections.abc import Sequence

from annotation.models import Campaign, Decision, Item, Reason

LOOK_AHEAD = 200


def with_random_share(campaign: Campaign, chosen: Sequence[Item]) -> list[Item]:
    """As many unstarted items, with the campaign's share of them drawn by lot. The caller has the lock."""
    due, campaign.random_credit = divmod(campaign.random_credit + campaign.random_share * len(chosen), 100)
    campaign.save(update_fields=["random_credit"])
    items = _draw(campaign, due)
    items += [item for item in chosen if item not in items][: len(chosen) - len(items)]
    random.SystemRandom().shuffle(items)
    return items


def _draw(campaign: Campaign, count: int) -> list[Item]:
    """An item that was accepted from a model can be drawn too, and then people decide it."""
    undrawn = campaign.items.filter(at_random=False, role__in=[Item.Role.REGULAR, Item.Role.ACCEPTED]).order_by("lot")
    drawn: list[Item] = []
    while len(drawn) < count and (batch := list(undrawn[:LOOK_AHEAD])):
        passed = []
        for item in batch:
            passed.append(item.pk)
            if item.sequence is None:
                item.reason = Reason.RANDOM
                drawn.append(item)
            if len(drawn) == count:
                break
        Item.objects.filter(pk__in=passed).update(at_random=True)
    if drawn:
        Item.objects.filter(pk__in=[item.pk for item in drawn]).update(reason=Reason.RANDOM, role=Item.Role.REGULAR)
        Decision.objects.filter(item__in=drawn, rank=Decision.Rank.MODEL).delete()
    return drawn


def draw_controls(campaign: Campaign, items: Sequence[Item]) -> None:
    """Once for an item, and for all its annotators, so that they can be compared with no suggestion in play."""
    undrawn = [item for item in items if campaign.control_share and item.control is None]
    for item in undrawn:
        item.control = 100 * random.SystemRandom().random() < campaign.control_share
    Item.objects.bulk_update(undrawn, ["control"])
