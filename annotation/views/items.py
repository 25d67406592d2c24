"""Starting a campaign and adding to one: both choose items in the same way."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation import access, campaigns, selection
from annotation.forms.campaigns import NewCampaignForm, SamplingForm, StoredForm
from projects import access as roles
from projects.forms import reporting_to
from projects.models import Project


class Choice:
    """The forms that say which items are meant."""

    def __init__(self, request: HttpRequest, project: Project) -> None:
        self.project = project
        self.stored = StoredForm(request.POST or None, project)
        self.sampling = SamplingForm(request.POST or None)

    def is_valid(self) -> bool:
        return all([self.stored.is_valid(), self.sampling.is_valid()])

    def selection(self) -> selection.Stored:
        return selection.Stored(self.project, sampling=self.sampling.sampling(), **self.stored.cleaned_data)


def create(request: HttpRequest, slug: str) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    form, choice = NewCampaignForm(request.POST or None, actor), Choice(request, actor.project)
    if all([form.is_valid(), choice.is_valid()]):
        with reporting_to(form), transaction.atomic():
            chosen, people = choice.selection(), form.cleaned_data["annotators"]
            members = chosen.members(in_context=form.instance.in_context)
            return redirect(
                campaigns.start(form.instance, annotators=people, members=members, selection=chosen.describe())
            )
    return render(request, "annotation/campaign_new.html", {"actor": actor, "form": form, "choice": choice})


def add(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    campaign, choice = access.campaign(actor, campaign_id), Choice(request, actor.project)
    if choice.is_valid():
        with reporting_to(choice.sampling), transaction.atomic():
            chosen = choice.selection()
            added = campaigns.add_items(campaign, chosen.members(in_context=campaign.in_context), chosen.describe())
            messages.success(request, _("Items added: %d.") % added)
            return redirect(campaign)
    return render(request, "annotation/campaign_add.html", {"actor": actor, "campaign": campaign, "choice": choice})
