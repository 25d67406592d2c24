from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import acceptance, access
from corpus.lines import line_of
from detection.forms import LearningForm
from detection.learning import control, overview
from detection.models import Learner
from projects import access as roles
from projects.errors import UserError
from projects.forms import reporting_to
from projects.paging import page_of


def page(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS if request.method == "POST" else roles.READERS)
    campaign = access.campaign(actor, campaign_id)
    learner = Learner.objects.filter(campaign=campaign).first()
    form = LearningForm(request.POST or None, initial=vars(campaign) | (vars(learner) if learner else {}))
    if "off" in request.POST:
        control.turn_off(campaign, by=actor.user)
        return redirect(request.path)
    if form.is_valid():
        with reporting_to(form):
            control.turn_on(campaign, by=actor.user, **form.cleaned_data)
            return redirect(request.path)
    context = {"actor": actor, "campaign": campaign, "form": form, "learner": learner}
    if learner:
        blind = access.still_blind(actor).filter(campaign=campaign).exists()
        curve, served = overview.curve_of(learner), page_of(request, overview.starts(campaign), 15)
        context |= {
            "job": control.jobs_of(campaign).first(),
            "curve": curve,
            "figure": curve and overview.figure_of(curve),
            "offers": overview.offers(learner),
            "min_checks": overview.MIN_CHECKS,
            "accepted": campaign.items.filter(role="accepted").count(),
            "reasons": overview.reasons(campaign),
            "blind": blind,
            "page": served,
            "served": [(place, line_of(place.item.instance)) for place in served if not blind],
        }
    return render(request, "detection/learning.html", context)


@require_POST
def accept(request: HttpRequest, slug: str, campaign_id: int) -> HttpResponse:
    actor = roles.actor(request, slug, roles.LEADS)
    learner = get_object_or_404(Learner, campaign=access.campaign(actor, campaign_id))
    if "back" in request.POST:
        messages.success(
            request, _("Items back in the queue: %d.") % acceptance.take_back(learner.campaign, by=actor.user)
        )
    elif (percent := request.POST.get("percent", "")) in map(str, overview.CONFIDENCES):
        seen = request.POST.get("suggester", "")
        count = overview.accept(lead=actor.user, learner=learner, percent=int(percent), suggester=seen)
        messages.success(request, _("Accepted from the model: %d.") % count)
    else:
        raise UserError(_("Choose one of the confidences on offer."))
    return redirect(learner)
