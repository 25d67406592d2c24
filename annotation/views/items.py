"""Starting a campaign and adding to one: both choose items in the same way."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import access, campaigns, selection
from annotation.forms.campaigns import FoundForm, NewCampaignForm, SamplingForm, StoredForm
from annotation.models import Campaign
from corpus.forms import SearchForm
from projects import access as roles
from projects.forms import reporting_to
from projects.models import Project


class Choice:
    """The forms that say which items are meant: the hits of the search in the address, or else what is stored."""

    def __init__(self, request: HttpRequest, project: Project) -> None:
        self.project, data = project, request.POST or None
        self.search = SearchForm(request.GET, project).search() if request.GET.get("q") else None
        self.ticked = request.GET.getlist("expressions")
        self.form = FoundForm(data) if self.search else StoredForm(data, project, self.ticked)
        self.sampling = SamplingForm(data, initial={"min_frequency": request.GET.get("floor")}, prefix="sample")

    def is_valid(self) -> bool:
        return all([self.form.is_valid(), self.sampling.is_valid()])

    def selection(self) -> selection.Stored | selection.Found:
        if self.search:
            return selection.Found(
                self.project, self.search, sampling=self.sampling.sampling(), **self.form.cleaned_data
            )
        return selection.Stored(self.project, sampling=self.sampling.sampling(), **self.form.cleaned_data)


def create(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    form, choice = NewCampaignForm(request.POST or None, actor), Choice(request, actor.project)
    if all([form.is_valid(), choice.is_valid()]):
        with reporting_to(form), transaction.atomic():
            chosen, people = choice.selection(), form.cleaned_data["annotators"]
            members = chosen.members(in_context=form.instance.in_context)
            return redirect(
                campaigns.start(
                    form.instance, annotators=people, members=members, selection=chosen.describe(), by=actor.user
                )
            )
    running = Campaign.objects.of(actor.project).exclude(state=Campaign.State.CLOSED)
    return render(
        request, "annotation/campaign_new.html", {"actor": actor, "form": form, "choice": choice, "running": running}
    )


def add(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    campaign, choice = access.campaign(actor, campaign_id), Choice(request, actor.project)
    if choice.is_valid():
        with reporting_to(choice.sampling), transaction.atomic():
            chosen = choice.selection()
            added = campaigns.add_items(
                campaign, chosen.members(in_context=campaign.in_context), chosen.describe(), by=actor.user
            )
            messages.success(request, _("Items added: %d.") % added)
            return redirect(campaign)
    return render(request, "annotation/campaign_add.html", {"actor": actor, "campaign": campaign, "choice": choice})


@require_POST
def follow_up(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    new, without_lines = campaigns.follow_up(access.campaign(actor, campaign_id), by=actor.user)
    if without_lines:
        message = _(
            "Left out for having no instances: %d expressions. Find some on the Expressions page, and repeat this."
        )
        messages.warning(request, message % without_lines)
    return redirect(new)


@require_POST
def from_ticked(request: HttpRequest, slug: str) -> HttpResponse:
    """The list of expressions is one form, which posts. Here its ticks move into an address that can be reloaded."""
    roles.actor(request, slug, roles.LEADS)
    return redirect(reverse("campaign-new", args=[slug], query={"expressions": request.POST.getlist("expressions")}))
