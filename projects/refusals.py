"""How a request is turned down: with a page for a person, and in one shape of JSON for a script."""

from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views import defaults

from projects.errors import UserError

API = "/api/v"


def wants_json(request: HttpRequest) -> bool:
    return request.path.startswith(API) or request.headers.get("Accept") == "application/json"


def body(message: str, code: str, fields: Mapping[str, list[str]] | None = None) -> dict[str, object]:
    return {"error": message, "code": code, "fields": fields or {}}


def refuse(request: HttpRequest, message: str, status: int, code: str) -> HttpResponse:
    if wants_json(request):
        return JsonResponse(body(message, code), status=status)
    return render(request, "refused.html", {"message": message}, status=status)


def explain(request: HttpRequest, error: UserError) -> HttpResponse:
    response = refuse(request, str(error), error.status, error.code)
    for name, value in error.headers.items():
        response[name] = value
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith(API):
        return refuse(request, _("The request is malformed or too large."), 400, "parse_error")
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith(API):
        return refuse(request, _("There is no such route."), 404, "not_found")
    return defaults.page_not_found(request, exception)


def too_many_logins(request: HttpRequest) -> HttpResponse:
    return refuse(request, _("There have been too many attempts. Wait a minute."), 429, "throttled")


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith(API):
        return refuse(request, _("An unexpected error. The server's log has the details."), 500, "server_error")
    return defaults.server_error(request)
