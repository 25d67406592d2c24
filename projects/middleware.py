from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render, resolve_url
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from projects.errors import UserError


def _wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def _refuse(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"error": message}, status=status)
    return render(request, "refused.html", {"message": message}, status=status)


class RequestLimits(MiddlewareMixin):
    """Refuses an oversized upload before reading it, and NUL characters, which PostgreSQL cannot hold."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length, limit = request.headers.get("Content-Length", ""), settings.IDIOMINE_MAX_UPLOAD_MB
        if length.isdecimal() and int(length) > limit * 2**20:
            return _refuse(request, _("An upload can be %d MB at most. Compress the file or split it.") % limit, 413)
        if "%00" in request.get_full_path():
            return _refuse(request, _("The address holds a NUL character."), 400)
        return None


class LoginRequired(LoginRequiredMiddleware):
    """A script is told that the login has expired, instead of being handed the login page as its answer."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        if _wants_json(request):
            return JsonResponse({"error": _("Your login has expired.")}, status=401)
        if request.headers.get("HX-Request"):
            return HttpResponseClientRedirect(resolve_url(settings.LOGIN_URL))
        return super().handle_no_permission(request, view_func)


class ExplainUserErrors(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return _refuse(request, str(exception), 400) if isinstance(exception, UserError) else None
