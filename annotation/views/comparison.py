from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from annotation import access, comparison, publishing
from annotation.models import Campaign
from projects import access as roles
from projects.downloads import attachment
from projects.paging import page_of


def page(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponseBase:
    actor = roles.actor(request, slug, roles.READERS)
    campaign = access.campaign(actor, campaign_id)
    others = Campaign.objects.of(actor.project).exclude(kind__in=[campaign.kind, Campaign.Kind.TEXTS])
    related = sorted(others, key=lambda each: campaign.pk != each.parent_id and campaign.parent_id != each.pk)
    other = next((each for each in related if str(each.pk) == request.GET.get("with")), related[0] if related else None)
    context: dict[str, Any] = {"actor": actor, "campaign": campaign, "others": related, "other": other}
    if other:
        if warning := access.warning(request, actor, [campaign.pk, other.pk]):
            return warning
        built = comparison.build(*((other, campaign) if campaign.in_context else (campaign, other)))
        if "download" in request.GET:
            return attachment(f"{slug}-comparison.zip", [publishing.zipped(built.tables(), {})], "application/zip")
        context |= {"tables": built.summary, "page": page_of(request, built.proofs, 100)}
        context |= {
            "in_context": campaign if campaign.in_context else other,
            "conflicts": sum(p.conflicts for p in built.proofs),
        }
    return render(request, "annotation/comparison.html", context)
