from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import access, campaigns, dashboard, gold, staffing, suggestions
from annotation.forms.campaigns import SettingsForm
from annotation.models import Campaign
from projects import access as roles
from projects.errors import UserError
from projects.forms import reporting_to


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.READERS)
    rows = [(campaign, dashboard.progress(campaign)) for campaign in Campaign.objects.of(actor.project)]
    return render(request, "annotation/campaigns.html", {"actor": actor, "campaigns": rows})


def detail(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.READERS)
    campaign = access.campaign(actor, campaign_id)
    progress, active = dashboard.progress(campaign), campaign.annotators.filter(active=True)
    context = {
        "actor": actor,
        "campaign": campaign,
        "progress": progress,
        "pace": dashboard.pace(campaign, progress),
        "habits": dashboard.habits(campaign),
        "blind": access.still_blind(actor).filter(campaign=campaign).exists(),
        "annotating": active.filter(user=actor.user).exists(),
        "too_few": campaign.state == Campaign.State.OPEN and active.count() < campaign.overlap,
        "can_suggest": suggestions.can_suggest(campaign),
        "roles": dict(campaign.items.values_list("role").annotate(Count("pk"))),
    }
    return render(request, "annotation/campaign.html", context)


def edit(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    campaign = access.campaign(actor, campaign_id)
    form = SettingsForm(request.POST or None, actor, instance=access.campaign(actor, campaign_id))
    if form.is_valid():
        with reporting_to(form):
            campaigns.update(campaign, by=actor.user, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect(campaign)
    return render(request, "annotation/campaign_settings.html", {"actor": actor, "campaign": campaign, "form": form})


@require_POST
def change_state(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    campaign = access.campaign(actor, campaign_id)
    if request.POST.get("state") not in Campaign.State.values:
        raise UserError(_("A campaign is open, paused or closed."))
    campaigns.set_state(campaign, Campaign.State(request.POST["state"]), by=actor.user)
    return redirect(campaign)


@require_POST
def admit(request: HttpRequest, slug: str, campaign_id: int, annotator_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    campaign = access.campaign(actor, campaign_id)
    gold.admit(get_object_or_404(campaign.annotators, pk=annotator_id), by=actor.user)
    return redirect(campaign)


@require_POST
def unblind(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.READERS)
    chosen = [pk for pk in request.POST.getlist("part") if pk.isdecimal() and len(pk) < 18]
    staffing.unblind(access.still_blind(actor).filter(pk__in=chosen))
    onward = request.POST.get("next", "")
    return redirect(
        onward if onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None) else actor.project
    )


@require_POST
def weigh(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    campaign = access.campaign(actor, campaign_id)
    messages.success(request, _("Items settled by Dawid-Skene: %d.") % campaigns.weigh(campaign, by=actor.user))
    return redirect(campaign)
