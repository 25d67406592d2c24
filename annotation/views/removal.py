from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation import stakes
from corpus import removal
from projects import access


def _confirmed(request: HttpRequest, at_stake: stakes.Stakes) -> bool:
    """If people have gone on judging since the warning was read, it is shown again with the new number."""
    confirmed = request.POST.get("judgments") == str(at_stake.made_here)
    if request.method == "POST" and not confirmed:
        messages.warning(request, _("The number of judgments has changed. Read the warning again."))
    return confirmed


def source(request: HttpRequest, slug: str, source_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    doomed = get_object_or_404(actor.project.sources.ready(), pk=source_id)
    if _confirmed(request, at_stake := stakes.of_source(doomed)):
        return redirect("job", slug, removal.remove_source(lead=actor.user, source=doomed).pk)
    return render(request, "annotation/remove.html", {"actor": actor, "name": doomed.name, "stakes": at_stake})


def project(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    if _confirmed(request, at_stake := stakes.of_project(actor.project)):
        removal.remove_project(lead=actor.user, project=actor.project)
        messages.success(request, _("%s is removed.") % actor.project)
        return redirect("home")
    return render(
        request,
        "annotation/remove.html",
        {"actor": actor, "name": actor.project.name, "stakes": at_stake, "whole": True},
    )
