"""Every failure in the one shape of `refusals.body`."""

from collections.abc import Iterator
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from projects.errors import UserError
from projects.refusals import body


def _by_field(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Each message with its place, such as `saves.0.item`."""
    if isinstance(detail, str):
        yield ".".join(path) or "body", str(detail)
        return
    for key, value in detail.items() if isinstance(detail, dict) else enumerate(detail):
        unnamed = key == api_settings.NON_FIELD_ERRORS_KEY or (isinstance(detail, list) and isinstance(value, str))
        yield from _by_field(value, path if unnamed else (*path, str(key)))


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, UserError):
        return Response(body(str(error), error.code), error.status, headers=error.headers)
    if isinstance(error, Http404):
        error = exceptions.NotFound(_("There is no such thing, or your role in the project does not let you see it."))
    elif isinstance(error, RecursionError):
        error = exceptions.ParseError(_("The JSON is nested too deeply."))
    response = exception_handler(error, context)
    if isinstance(error, exceptions.ValidationError):
        fields: dict[str, list[str]] = {}
        for name, message in _by_field(error.detail):
            fields.setdefault(name, []).append(message.encode(errors="replace").decode())
        name, messages = next(iter(fields.items()))
        response.data = body(f"{name}: {messages[0]}", "invalid", fields)
    elif isinstance(error, exceptions.APIException):
        response.data = body(str(error.detail), error.detail.code)
    return response
