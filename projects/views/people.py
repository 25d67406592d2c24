from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from projects import access, leaving, logins, rates, teams
from projects.forms import InvitationForm, RoleForm, SignUpForm, reporting_to
from projects.models import Role
from projects.paging import page_of


def members(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        teams.invite(lead=actor.user, project=actor.project, **form.cleaned_data)
        return redirect("people", slug)
    context = {
        "actor": actor,
        "form": form,
        "roles": Role.choices,
        "memberships": actor.project.memberships.select_related("user").order_by("user__username"),
        "invitations": teams.open_invitations().filter(project=actor.project).order_by("-pk"),
        "placeholders": page_of(request, actor.project.placeholders.order_by("anonymised", "placeholder_name")),
        "site": logins.absolute(request, "/").rstrip("/"),
    }
    return render(request, "projects/people.html", context)


@require_POST
def change_member(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    membership = get_object_or_404(actor.project.memberships, pk=membership_id)
    form = RoleForm(request.POST)
    if "remove" in request.POST:
        teams.change_role(membership, None, by=actor.user)
        messages.success(request, _("%s has left the project. Their judgments stay.") % membership.user)
    elif form.is_valid():
        teams.change_role(membership, Role(form.cleaned_data["role"]), by=actor.user)
        messages.success(request, _("Saved."))
    return redirect("home") if membership.user == actor.user else redirect("people", slug)


@require_POST
def revoke(request: HttpRequest, slug: str, invitation_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    teams.revoke(lead=actor.user, invitation=get_object_or_404(actor.project.invitations, pk=invitation_id))
    return redirect("people", slug)


@require_POST
def anonymise_placeholder(request: HttpRequest, slug: str, placeholder_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    leaving.anonymise(by=actor.user, person=get_object_or_404(actor.project.placeholders, pk=placeholder_id))
    return redirect("people", slug)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = teams.open_invitations().filter(token=token).select_related("project").first()
    if invitation is None:
        message = _("This invitation has been used or has expired. Ask the project's lead for a new link.")
        return render(request, "refused.html", {"message": message}, status=404)
    if request.method == "POST" and request.user.is_authenticated:
        teams.accept(invitation, request.user)
        return redirect(invitation.project)
    form = SignUpForm(request.POST or None)
    if form.is_bound:
        rates.count(request, costly=True)
    if form.is_valid():
        with reporting_to(form), transaction.atomic():
            user = form.save()
            teams.accept(invitation, user)
            login(request, user)
            return redirect(invitation.project)
    return render(request, "projects/join.html", {"invitation": invitation, "form": form})
