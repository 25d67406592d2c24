from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from projects import access, audit
from projects.paging import page_of


def log(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.LEADS)
    events = audit.log(actor.project)
    present = set(events.order_by().values_list("action", flat=True).distinct())
    if action := request.GET.get("action"):
        events = events.filter(action=action)
    page = page_of(request, events, 100)
    context = {
        "actor": actor,
        "page": page,
        "rows": [(each, audit.Action(each.action).label) for each in page],
        "actions": [each for each in audit.Action.choices if each[0] in present],
    }
    return render(request, "projects/audit.html", context)
