"""Starting a campaign, and changing one that is under way."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from annotation import decisions, queue, schemes, signals, staffing, weighing
from annotation.models import Campaign, Item
from corpus.formats.labels import Meaning
from corpus.models import Expression, Instance
from projects import audit
from projects.bulk import analyze, copy_rows
from projects.errors import UserError
from projects.models import User

Members = QuerySet[Instance] | QuerySet[Expression]
"""What a campaign's items are made from."""


@transaction.atomic
def start(
    campaign: Campaign, *, annotators: Collection[User], members: Members, selection: str = "", by: User | None = None
) -> Campaign:
    """Save a new campaign with its people and its items."""
    campaign.save()
    audit.record(campaign.project_id, by, audit.Action.CAMPAIGN_STARTED, campaign)
    staffing.set_annotators(campaign, annotators)
    add_items(campaign, members, selection, by=by)
    return campaign


@transaction.atomic
def add_items(campaign: Campaign, members: Members, selection: str = "", *, by: User | None = None) -> int:
    """Add those that it lacks, ordered by expression, and return their number."""
    queue.lock_campaign(campaign)
    if campaign.kind == Campaign.Kind.TEXTS:
        raise UserError(_("A rating campaign keeps the texts that it started with. Start another for more."))
    new: QuerySet[Any] = members.exclude(items__campaign=campaign)
    if campaign.in_context:
        pairs = list(new.order_by("expression__plain", "expression", "pk").values_list("expression", "pk"))
    else:
        pairs = [(pk, None) for pk in new.order_by("plain", "pk").values_list("pk", flat=True)]
    if not pairs:
        raise UserError(_("That selects nothing new. Import instances first, or loosen the selection."))
    copy_rows(
        Item, "campaign_id expression_id instance_id needed", ((campaign.pk, *p, campaign.overlap) for p in pairs)
    )
    analyze(Item)
    campaign.selection = "\n".join(filter(None, [campaign.selection, selection]))
    campaign.save(update_fields=["selection"])
    signals.items_added.send(Campaign, campaign=campaign)
    audit.record(campaign.project_id, by, audit.Action.ITEMS_ADDED, f"{campaign}: {len(pairs):,}")
    return len(pairs)


@transaction.atomic
def raise_overlap(campaign: Campaign, overlap: int) -> None:
    """Finished items open again, and their automatic decisions wait for the new judgments."""
    queue.lock_campaign(campaign)
    if overlap < campaign.overlap:
        raise UserError(_("The overlap can be raised but not lowered, because judgments already made would be lost."))
    if overlap == campaign.overlap:
        return
    short = campaign.items.filter(needed__lt=overlap)
    reopened = list(short.filter(taken=F("needed")).order_by("sequence").values_list("pk", flat=True))
    short.update(needed=overlap)
    queue.renumber(campaign, reopened)
    campaign.overlap = overlap
    campaign.save(update_fields=["overlap"])
    decisions.settle_all(campaign)


@transaction.atomic
def set_policy(campaign: Campaign, policy: Campaign.Policy) -> None:
    queue.lock_campaign(campaign)
    if policy != campaign.policy:
        campaign.policy = policy
        campaign.save(update_fields=["policy"])
        decisions.settle_all(campaign)
        weighing.settle(campaign)


def record_change(campaign: Campaign, by: User | None, change: str) -> None:
    if change:
        audit.record(campaign.project_id, by, audit.Action.CAMPAIGN_CHANGED, f"{campaign}: {change}")


@transaction.atomic
def set_state(campaign: Campaign, state: Campaign.State, *, by: User | None = None) -> None:
    """A paused campaign serves nothing but counts what arrives. A closed one keeps late saves as surplus."""
    queue.lock_campaign(campaign)
    record_change(campaign, by, audit.changes(campaign, {"state": state}))
    campaign.state = state
    campaign.save(update_fields=["state"])
    if state == Campaign.State.CLOSED:
        weighing.settle(campaign)


@transaction.atomic
def update(
    campaign: Campaign, *, annotators: Collection[User], overlap: int, policy: str, by: User | None = None, **plain: Any
) -> None:
    """Change the settings. `plain` are the fields on which nothing already stored depends."""
    queue.lock_campaign(campaign)
    record_change(campaign, by, audit.changes(campaign, {**plain, "overlap": overlap, "policy": policy}))
    before = set(campaign.annotators.filter(active=True).values_list("user", flat=True))
    for user in User.objects.filter(pk__in=before ^ {each.pk for each in annotators}):
        change = _("left %s") if user.pk in before else _("joined %s")
        audit.record(campaign.project_id, by, audit.Action.CAMPAIGN_CHANGED, change % campaign, user)
    for name, value in plain.items():
        setattr(campaign, name, value)
    campaign.save(update_fields=plain)
    staffing.set_annotators(campaign, annotators)
    raise_overlap(campaign, overlap)
    set_policy(campaign, Campaign.Policy(policy))


@transaction.atomic
def weigh(campaign: Campaign, *, by: User) -> int:
    count = weighing.settle(campaign)
    audit.record(campaign.project_id, by, audit.Action.WEIGHED, f"{campaign}: {count:,}")
    return count


@transaction.atomic
def follow_up(campaign: Campaign, *, by: User | None = None) -> tuple[Campaign, int]:
    """Put the expressions that depend on context, or that are disputed, before the same people in context.

    Doing it again adds to the same campaign. Also returns how many of the expressions have no instances.
    """
    if campaign.kind != Campaign.Kind.OUT_OF_CONTEXT:
        raise UserError(_("Only an out-of-context campaign can be followed up."))
    queue.lock_campaign(campaign)
    mixed = decisions.of_items(campaign).filter(meaning=Meaning.MIXED).values_list("item__expression", flat=True)
    expressions = {*mixed, *decisions.disputes(campaign).values_list("expression", flat=True)}
    if not expressions:
        raise UserError(_("No expression is disputed or was settled as depending on context."))
    instances = Instance.objects.of(campaign.project).filter(expression__in=expressions)
    if not instances.exists():
        raise UserError(_("These expressions have no instances yet. Find some on the Expressions page first."))
    selection = _("the mixed and disputed expressions of %s") % campaign
    if child := campaign.follow_ups.first():
        if instances.exclude(items__campaign=child).exists():
            add_items(child, instances, by=by)
    else:
        same = {name: getattr(campaign, name) for name in ("project", "overlap", "policy", "guidelines")}
        name, scheme = (_("%s, in context") % campaign)[-255:], schemes.preset(campaign.project, "in-context")
        people = [each.user for each in campaign.annotators.filter(active=True)]
        child = start(
            Campaign(parent=campaign, name=name, scheme=scheme, **same),
            annotators=people,
            members=instances,
            selection=selection,
            by=by,
        )
    return child, len(expressions) - instances.values("expression").distinct().count()
