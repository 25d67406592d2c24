from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from projects import tokens
from projects.models import Token, User


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        if token := tokens.use(key):
            return token.user, token
        raise AuthenticationFailed(_("The token is wrong, or has been revoked."))
