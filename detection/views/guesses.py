from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from corpus.lines import line_of
from detection import guessing
from projects import access
from projects.paging import page_of


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    rows = guessing.of(actor.project).values_list("instance__expression", "instance__expression__form")
    counted = rows.annotate(lines=Count("pk"), idiomatic=Count("pk", filter=Q(probability__gte=0.5)))
    page = page_of(request, counted.order_by("-idiomatic", "instance__expression__plain"))
    return render(request, "detection/guesses.html", {"actor": actor, "page": page})


def lines(request: HttpRequest, slug: str, expression_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    expression = get_object_or_404(actor.project.expressions, pk=expression_id)
    guesses = guessing.of(actor.project).filter(instance__expression=expression)
    page = page_of(
        request, guesses.select_related("instance__sentence", "instance__source").order_by("-probability", "pk")
    )
    context = {"actor": actor, "expression": expression, "page": page, "rows": [(e, line_of(e.instance)) for e in page]}
    return render(request, "detection/guessed_lines.html", context)
