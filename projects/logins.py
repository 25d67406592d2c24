"""What django-allauth is told about this site, and the ways to a new password."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.urls import Resolver404, resolve, reverse
from django.utils.translation import gettext as _

from projects import leaving, teams
from projects.audit import Action
from projects.errors import UserError
from projects.models import User

logger = logging.getLogger(__name__)
UNSAID = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


def can_mail() -> bool:
    """Without a fixed public address, whoever asks for the mail could choose the host in its link."""
    return bool(settings.EMAIL_HOST and settings.IDIOMINE_URL)


def absolute(request: HttpRequest, path: str) -> str:
    return settings.IDIOMINE_URL + path if settings.IDIOMINE_URL else request.build_absolute_uri(path)


def _reset_path(key: str) -> str:
    user, _dash, token = key.partition("-")
    return reverse("account_reset_password_from_key", kwargs={"uidb36": user, "key": token})


def reset_path(*, by: User, person: User) -> str:
    """For a superuser to hand over where no mail is sent. It works once."""
    if not person.is_active:
        raise UserError(_("Reactivate the account first."))
    leaving.tell_projects(by, Action.RESET_LINK, person)
    return _reset_path(f"{user_pk_to_url_str(person)}-{default_token_generator.make_token(person)}")


@transaction.atomic
def set_email(user: User, email: str) -> None:
    """One that an identity provider gave goes, or it would still get the links."""
    EmailAddress.objects.filter(user=user).delete()
    user.email = email.lower()
    user.save(update_fields=["email"])


class AccountAdapter(DefaultAccountAdapter):
    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **more: Any
    ) -> None:
        if message_template not in UNSAID:
            super().add_message(request, level, message_template, *args, **more)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return settings.IDIOMINE_URL + _reset_path(key)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def send_mail(self, *args: Any, **more: Any) -> None:
        try:
            super().send_mail(*args, **more)
        except OSError as error:
            logger.warning("A mail could not be sent: %s", error)
            raise UserError(_("The mail could not be sent. Ask whoever runs this server for a link.")) from error


class ProviderAdapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        """Only on the way to an invitation, as with a password: a provider may vouch for a whole university."""
        try:
            onward = resolve(sociallogin.state.get("next") or "")
        except Resolver404:
            return False
        return onward.url_name == "join" and teams.open_invitations().filter(token=onward.kwargs["token"]).exists()

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account")
