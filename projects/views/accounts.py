"""Everyone's accounts, for a superuser."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from projects import access, leaving, logins
from projects.paging import page_of


def index(request: HttpRequest) -> HttpResponse:
    found = access.accounts(request).filter(username__icontains=request.GET.get("find", "").strip())
    page = page_of(request, found.order_by("anonymised", "username").prefetch_related("memberships__project"))
    return render(request, "projects/accounts.html", {"page": page})


@require_POST
def change(request: HttpRequest, user_id: int) -> HttpResponse:
    by, person = access.superuser(request), get_object_or_404(access.accounts(request), pk=user_id)
    if "reset" in request.POST:
        link = logins.absolute(request, logins.reset_path(by=by, person=person))
        return render(request, "projects/reset_link.html", {"person": person, "link": link})
    if "anonymise" in request.POST:
        leaving.anonymise(by=by, person=person)
        messages.success(request, _("The person now appears as %s. Their judgments stay.") % person)
    elif "deactivate" in request.POST:
        leaving.deactivate(by=by, person=person)
        messages.success(request, _("%s can no longer log in. Their judgments stay.") % person)
    elif "reactivate" in request.POST:
        leaving.reactivate(by=by, person=person)
        messages.success(request, _("%s can log in again. A lead puts them back into campaigns.") % person)
    return redirect("accounts")
