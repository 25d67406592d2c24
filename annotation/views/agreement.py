from dataclasses import asdict, dataclass
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from annotation import access, decisions, downloads, publishing, report, votes
from annotation.agreement import bootstrap
from annotation.agreement.pairwise import Pair
from annotation.answers import titles
from annotation.evidence import Filters
from annotation.forms.reports import CellForm, FiltersForm
from annotation.questions import Label
from annotation.report import AnnotatorRow, Report
from corpus.lines import line_of
from projects.access import READERS, Actor
from projects.paging import page_of

PAIRS_A_PAGE = 12
MAX_IN_HEAT_MAP = 20


@dataclass(frozen=True)
class Confusion:
    pair: Pair
    first: int
    second: int
    rows: list[tuple[Label, list[tuple[Label, int]]]]


def query_for(filters: Filters) -> str:
    return urlencode({name: "on" if value is True else value for name, value in asdict(filters).items() if value})


def _confusion(built: Report, pair: Pair) -> Confusion:
    labels, ids = built.sample.labels, built.sample.annotator_ids
    rows = [
        (label, list(zip(labels, row, strict=True))) for label, row in zip(labels, pair.table.tolist(), strict=True)
    ]
    return Confusion(pair, ids[pair.first], ids[pair.second], rows)


def _heat_map(built: Report) -> list[tuple[AnnotatorRow, list[tuple[AnnotatorRow, Pair | None]]]]:
    """Among the busiest annotators."""
    ids = built.sample.annotator_ids
    people = sorted(
        sorted(built.annotators, key=lambda row: -row.judgments)[:MAX_IN_HEAT_MAP], key=lambda row: row.name
    )
    pairs = {frozenset([ids[pair.first], ids[pair.second]]): pair for pair in built.pairs}
    return [(one, [(other, pairs.get(frozenset([one.pk, other.pk]))) for other in people]) for one in people]


@access.revealing(READERS)
def page(request: HttpRequest, actor: Actor, campaign_id: int) -> HttpResponse:
    campaign = access.campaign(actor, campaign_id)
    form = FiltersForm(request.GET, campaign)
    built = report.build(campaign, form.filters())
    pairs = page_of(request, sorted(built.pairs, key=lambda pair: -pair.items), PAIRS_A_PAGE, "pairs")
    context = {
        "actor": actor,
        "campaign": campaign,
        "form": form,
        "report": built,
        "query": query_for(built.filters),
        "variants": [(variant, query_for(variant.filters)) for variant in built.variants],
        "pairs": pairs,
        "confusions": [_confusion(built, pair) for pair in pairs],
        "heat_map": _heat_map(built) if len(built.annotators) > 2 else None,
        "annotators": [(row, list(zip(built.sample.labels, row.counts, strict=True))) for row in built.annotators],
        "expressions": page_of(request, built.expressions, 25),
        "expression": actor.project.expressions.filter(pk=built.filters.expression or 0).first(),
        "disputes": decisions.disputes(campaign).count(),
        "unblinded": campaign.annotators.exclude(unblinded_at=None).select_related("user"),
        "methods": publishing.methods(built),
        "resamples": bootstrap.RESAMPLES,
    }
    return render(request, "annotation/agreement.html", context)


@access.revealing(READERS)
def lines(request: HttpRequest, actor: Actor, campaign_id: int) -> HttpResponse:
    campaign = access.campaign(actor, campaign_id)
    filters, cell = FiltersForm(request.GET, campaign).filters(), CellForm(request.GET).cell()
    page = page_of(request, report.items_behind(campaign, filters, cell))
    items = list(
        campaign.items.filter(pk__in=page.object_list).select_related("expression", "instance__sentence").order_by("pk")
    )
    cast = votes.votes_on(campaign, items, named=True)
    settled = {each.item_id: each for each in decisions.of_items(campaign).filter(item__in=items)}
    rows = [
        {
            "item": item,
            "line": line_of(item.instance) if item.instance else None,
            "votes": cast[item.pk],
            "decision": (decision := settled.get(item.pk)),
            "decided": titles(campaign, decision.answers) if decision else "",
        }
        for item in items
    ]
    question = next((each for each in campaign.scheme.questions if each.name == filters.question), campaign.scheme.main)
    asked = [(cell.first, cell.first_label), (cell.second, cell.second_label)]
    terms = [
        (campaign.annotators.filter(pk=pk or 0).first(), question.title_of(label)) for pk, label in asked if pk or label
    ]
    context = {"actor": actor, "campaign": campaign, "page": page, "rows": rows, "terms": terms, "cell": cell}
    return render(request, "annotation/lines.html", context)


@access.revealing(READERS)
def download(request: HttpRequest, actor: Actor, campaign_id: int) -> HttpResponseBase:
    campaign = access.campaign(actor, campaign_id)
    return downloads.agreement(report.build(campaign, FiltersForm(request.GET, campaign).filters()))
