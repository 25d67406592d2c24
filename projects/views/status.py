from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from projects import access, workers


def page(request: HttpRequest) -> HttpResponse:
    return render(request, "projects/status.html", {"status": workers.status(access.any_lead(request))})
