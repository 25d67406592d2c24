"""Limits on how often one person or one address may ask. Each web process keeps its own count."""

import time

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest
from django.utils.translation import gettext as _

from projects.errors import UserError

VISITORS_SHARE = 5
"""A visitor's address may make a fifth of the requests that a person who is logged in may."""
COSTLY_SHARE = 50


class TooMany(UserError):
    status, code = 429, "throttled"

    def __init__(self, limit: int, wait: int) -> None:
        super().__init__(
            _("The limit is %(n)d such requests a minute. Wait %(wait)d seconds.") % {"n": limit, "wait": wait}
        )
        self.headers = {"Retry-After": str(wait)}


def count(request: HttpRequest, *, costly: bool = False) -> None:
    """Costly requests, such as signing up or marking a reader's text, have a lower limit of their own."""
    known = request.user.is_authenticated
    share = COSTLY_SHARE if costly else 1 if known else VISITORS_SHARE
    limit = max(1, settings.IDIOMINE_REQUESTS_PER_MINUTE // share)
    minute, second = divmod(int(time.time()), 60)
    key, counts = (
        f"{share}:{request.user.pk if known else get_adapter().get_client_ip(request)}:{minute}",
        caches["process"],
    )
    if not counts.add(key, 1, 120) and counts.incr(key) > limit:
        raise TooMany(limit, 60 - second)
