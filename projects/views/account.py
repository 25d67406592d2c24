"""A person's own account."""

from allauth.account import views as allauth
from allauth.socialaccount.models import SocialAccount
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from projects import access, logins, tokens
from projects.forms import EmailForm, TokenForm, reporting_to


@never_cache  # it can show a token's secret
def page(request: HttpRequest) -> HttpResponse:
    user, secret = access.user_of(request), ""
    email = EmailForm(request.POST if "email" in request.POST else None, user)
    token = TokenForm(request.POST if "name" in request.POST else None)
    if email.is_valid():
        logins.set_email(user, email.cleaned_data["email"])
        messages.success(request, _("Saved."))
        return redirect("account")
    if token.is_valid():
        with reporting_to(token):
            secret, token = tokens.issue(user, token.cleaned_data["name"])[1], TokenForm()
    context = {
        "email": email,
        "token": token,
        "secret": secret,
        "connected": SocialAccount.objects.filter(user=user).exists(),
    }
    return render(request, "account/own.html", context)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(access.user_of(request).tokens, pk=token_id).delete()
    messages.success(request, _("The token is revoked."))
    return redirect("account")


@login_not_required
def reset_password(request: HttpRequest) -> HttpResponseBase:
    return allauth.password_reset(request) if logins.can_mail() else render(request, "account/no_mail.html")
