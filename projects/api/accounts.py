"""One's own account and tokens, joining a project, and a superuser's care of accounts."""

from typing import Any

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError as Refused
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters import BooleanFilter, CharFilter
from rest_framework import mixins
from rest_framework.exceptions import AuthenticationFailed, Throttled, ValidationError
from rest_framework.generics import get_object_or_404

from projects import access, leaving, logins, rates, teams, tokens, workers
from projects.api.base import Readable, Resource, operation
from projects.api.fields import Moment, Text, Whole, filters, shape, stored
from projects.api.shapes import JobShape
from projects.forms import SignUpForm
from projects.models import Token, User, Worker

Account = stored(
    User, "id username is_active is_superuser anonymised last_login", "Account", email=Text(254, read_only=True)
)
TokenShape = stored(Token, "id name created_at used_at")
NewToken = shape("NewToken", id=Whole(), token=Text(help_text="It is shown this once."))
Login = shape("Login", username=Text(150), password=Text(4096, trim_whitespace=False), name=Text(100, default="API"))
Invited = shape("Invited", invitation=Text(40, help_text="The last part of the invitation's link."))
SignUp = shape("SignUp", Invited, Login, email=Text(254, default=""))
Backlog = shape(
    "Backlog", queue=Text(), workers=Whole(), running=Whole(), waiting=Whole(), waiting_since=Moment(allow_null=True)
)
Status = shape(
    "Status",
    workers=stored(Worker, "name queues device seen_at")(many=True),
    queues=Backlog(many=True),
    running=JobShape(many=True),
    failed=JobShape(many=True),
)


def _issue(user: User, name: str) -> dict[str, object]:
    token, secret = tokens.issue(user, name or "API")
    return {"id": token.pk, "token": secret}


class Session(Resource):
    @operation("post", detail=False, takes=Login, gives=NewToken, status=201, permission_classes=[])
    def login(self, username: str, password: str, name: str) -> dict[str, object]:
        """A token, for a username and a password. Failures count towards the limits of the login page."""
        rates.count(self.request, costly=True)
        try:
            user = get_adapter().authenticate(self.request, username=username, password=password)
        except Refused as error:
            raise Throttled(detail=error.messages[0]) from error
        if user is None:
            raise AuthenticationFailed(_("The username or the password is wrong."))
        return _issue(user, name)

    @operation("post", detail=False, takes=SignUp, gives=NewToken, status=201, permission_classes=[])
    @transaction.atomic
    def sign_up(self, invitation: str, password: str, name: str, **account: str) -> dict[str, object]:
        """Make an account through an invitation, and get its first token."""
        rates.count(self.request, costly=True)
        found = get_object_or_404(teams.open_invitations(), token=invitation)
        form = SignUpForm({**account, "password1": password, "password2": password})
        if not form.is_valid():
            raise ValidationError({field.rstrip("12"): list(errors) for field, errors in form.errors.items()})
        teams.accept(found, user := form.save())
        return _issue(user, name)

    @operation("post", detail=False, takes=Invited)
    def join(self, invitation: str) -> None:
        """Join a project with the account that you have."""
        teams.accept(get_object_or_404(teams.open_invitations(), token=invitation), self.request.user)

    @operation(detail=False, gives=Account)
    def me(self) -> User:
        """Whose token this is."""
        return access.user_of(self.request)

    @operation(detail=False, gives=Status)
    def status(self) -> workers.Status:
        """Workers, queues, and the running and failed jobs of the projects that you lead."""
        return workers.status(access.any_lead(self.request))


class Tokens(mixins.ListModelMixin, mixins.DestroyModelMixin, Resource):
    """Your tokens. Deleting one revokes it."""

    model, serializer_class, lookup_url_kwarg = Token, TokenShape, "token_id"

    def visible(self) -> QuerySet[Token]:
        return access.user_of(self.request).tokens.all()


class Accounts(Readable, Resource):
    """Everyone's accounts, for a superuser."""

    model, serializer_class, lookup_url_kwarg = User, Account, "user_id"
    filterset_class = filters(username=CharFilter(lookup_expr="icontains"), is_active=BooleanFilter())

    def visible(self) -> QuerySet[User]:
        return access.accounts(self.request)

    @operation("post")
    def deactivate(self) -> None:
        """Their logins and tokens stop working. Their judgments stay."""
        leaving.deactivate(by=self.request.user, person=self.target)

    @operation("post")
    def reactivate(self) -> None:
        """They have their roles again."""
        leaving.reactivate(by=self.request.user, person=self.target)

    @operation("post")
    def anonymise(self) -> None:
        """Erase their name and address for good. Their judgments stay."""
        leaving.anonymise(by=self.request.user, person=self.target)

    @operation("post", gives=shape("Link", link=Text()))
    def reset_link(self) -> dict[str, Any]:
        """A link that sets a new password, once."""
        return {"link": logins.absolute(self.request, logins.reset_path(by=self.request.user, person=self.target))}
