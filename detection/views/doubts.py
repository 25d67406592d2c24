from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.access import revealing
from corpus.lines import line_of
from detection import doubts
from detection.forms import encoder_choices
from projects.access import EDITORS, Actor
from projects.paging import page_of


@revealing(EDITORS)
def index(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        doubts.start(editor=actor.user, project=actor.project, encoder=request.POST.get("encoder", "?") or "?")
        return redirect(request.path)
    page = page_of(request, doubts.of(actor.project), 25)
    context = {
        "actor": actor,
        "encoders": encoder_choices(),
        "job": actor.project.jobs.filter(kind=doubts.JOB).first(),
        "page": page,
        "rows": [(each, line_of(each.decision.item.instance, each.decision.span)) for each in page],
    }
    return render(request, "detection/doubts.html", context)


@revealing(EDITORS)
@require_POST
def answer(request: HttpRequest, actor: Actor, doubt_id: int) -> HttpResponse:
    doubt = get_object_or_404(doubts.of(actor.project), pk=doubt_id)
    if "overturn" in request.POST:
        doubts.overturn(editor=actor.user, doubt=doubt)
    else:
        doubts.uphold(doubt)
    return redirect("doubts", actor.project.slug)
