"""Django's own sessions and logins, with the two lookups of every request in plain SQL."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db

from projects import rows
from projects.models import User

SESSION = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > now()"
_USER = rows.Columns(User, "u")
USER = f"SELECT {_USER} FROM projects_user u WHERE id = %s AND is_active"


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        [found] = rows.run((SESSION, key)) if key.isascii() and key.isalnum() else [[]]
        if found:
            return self.decode(found[0][0])
        self._session_key = None  # so that a visitor cannot choose the key of their next session
        return {}


class Backend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        [found] = rows.run((USER, user_id))
        return _USER.take(iter(found[0])) if found else None
