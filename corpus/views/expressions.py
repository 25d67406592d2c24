from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from corpus import lines, matching
from corpus.forms import MatchForm
from corpus.keys import plain
from corpus.models import Expression, Instance
from projects import access
from projects.errors import UserError
from projects.paging import page_of


def index(request: HttpRequest, slug: str) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    wanted = plain(request.GET.get("find", "").strip())
    expressions = Expression.objects.ready().filter(project=actor.project, plain__contains=wanted)
    page = page_of(request, expressions.order_by("plain", "pk"), 100)
    instances = Instance.objects.of(actor.project).filter(expression__in=list(page))
    counts = dict(instances.values_list("expression").annotate(Count("pk")))
    rows = [(expression, counts.get(expression.pk, 0)) for expression in page]
    return render(request, "corpus/expressions.html", {"actor": actor, "page": page, "rows": rows, "form": MatchForm()})


def detail(request: HttpRequest, slug: str, expression_id: int) -> HttpResponse:
    actor = access.actor(request, slug, access.READERS)
    expression = get_object_or_404(Expression.objects.ready(), project=actor.project, pk=expression_id)
    instances = Instance.objects.of(actor.project).filter(expression=expression)
    page = page_of(request, instances.select_related("sentence", "source").order_by("pk"))
    found = [{"line": lines.line_of(each), "sentence": each.sentence, "source": each.source} for each in page]
    return render(
        request, "corpus/expression.html", {"actor": actor, "expression": expression, "page": page, "found": found}
    )


@require_POST
def match(request: HttpRequest, slug: str) -> HttpResponse:
    actor, form = access.actor(request, slug, access.LEADS), MatchForm(request.POST)
    if not form.is_valid():
        raise UserError(_("The longest gap must be a number from 0 to 2,000."))
    chosen, max_gap = form.cleaned_data["expressions"] or None, form.cleaned_data["max_gap"]
    return redirect(
        "job", slug, matching.start(lead=actor.user, project=actor.project, expression_ids=chosen, max_gap=max_gap).pk
    )
