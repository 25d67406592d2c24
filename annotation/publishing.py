"""An agreement report as files for a paper: tables, figures, a methods paragraph and the raw matrix."""

import datetime
import io
import shlex
import zipfile
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotation import datasets, figures
from annotation.agreement import bootstrap
from annotation.agreement.summary import show
from annotation.agreement.tables import Table, Value
from annotation.report import EPOCH, Report
from corpus.formats.tables import csv_lines

MAX_FIGURES = 15
"""Confusion matrices are drawn for the pairs that share most items, and the heat map for the busiest annotators."""


def methods(report: Report) -> str:
    overall = report.overall
    context = {
        "report": report,
        "campaign": report.campaign,
        "labels": ", ".join(label.title for label in report.question.labels),
        "figures": {name: show(getattr(overall, name)) for name in ("observed", "alpha", "fleiss", "ac1")},
        "kappas": sorted(pair.kappa.value for pair in report.pairs if pair.kappa.value is not None),
        "unblinded": report.campaign.annotators.exclude(unblinded_at=None).count(),
        "resamples": bootstrap.RESAMPLES,
        "seed": bootstrap.SEED,
    }
    return " ".join(render_to_string("annotation/methods.txt", context).split())


def tables(report: Report) -> list[Table]:
    labels, items, observed = [label.title for label in report.sample.labels], _("Items"), _("Observed")
    subsets = [(_("All"), report.overall), *((each.title, each.result) for each in report.variants)]
    alphas = [_("Alpha, %s") % level for level in report.overall.alphas]
    weighted = [] if report.question.level == "nominal" else [_("Linear kappa"), _("Quadratic kappa")]
    confusions: list[list[Value]] = [
        [*pair.names, label, *row]
        for pair in report.pairs
        for label, row in zip(labels, pair.table.tolist(), strict=True)
    ]
    return [
        Table(
            "overall",
            _("Agreement, with 95% intervals"),
            [_("Judgments"), items, observed, *alphas, _("Fleiss' kappa"), "AC1"],
            [[title, r.items, r.observed, *r.alphas.values(), r.fleiss, r.ac1] for title, r in subsets],
        ),
        Table(
            "pairs",
            _("Agreement of each pair, with 95% intervals"),
            [_("First"), _("Second"), items, observed, _("Cohen's kappa"), *weighted],
            [
                [*p.names, p.items, p.observed, p.kappa, *([p.linear, p.quadratic] if weighted else [])]
                for p in report.pairs
            ],
        ),
        Table(
            "confusions", _("Confusion matrices"), [_("First"), _("Second"), _("First's label"), *labels], confusions
        ),
        Table(
            "labels",
            _("Agreement by label"),
            [_("Label"), _("Judgments"), _("Share"), _("Specific agreement"), _("Alpha against the rest")],
            [[row.label.title, row.judgments, row.share, row.specific, row.alpha] for row in report.labels],
        ),
        Table(
            "annotators",
            _("Each annotator's labels, and agreement with the others"),
            [_("Annotator"), *labels, observed, _("Kappa")],
            [[row.name, *row.counts, row.observed, row.kappa] for row in report.annotators],
        ),
        Table(
            "expressions",
            _("Agreement by expression, with each label's share"),
            [_("Expression"), items, observed, _("Alpha"), "AC1", *labels],
            [[form, g.items, g.observed, g.alpha, g.ac1, *g.prevalence] for _pk, form, g in report.expressions],
        ),
        Table(
            "time",
            _("Agreement by the date of an item's last judgment"),
            [_("Week") if report.by_week else _("Day"), items, observed, _("Alpha"), "AC1"],
            [[day.isoformat(), g.items, g.observed, g.alpha, g.ac1] for day, g in report.periods],
        ),
        *(report.sway.tables() if report.sway else []),
    ]


def _figures(report: Report) -> Iterator[tuple[str, bytes]]:
    people = sorted(row.name for row in sorted(report.annotators, key=lambda row: -row.judgments)[:MAX_FIGURES])
    kappas = {frozenset(pair.names): pair.kappa.value for pair in report.pairs}
    if report.pairs:
        table = np.array([[kappas.get(frozenset([one, other])) for other in people] for one in people], dtype=float)
        yield "kappa.svg", figures.matrix(table, people, ".2f")
    labels = [label.title for label in report.sample.labels]
    for number, pair in enumerate(sorted(report.pairs, key=lambda pair: -pair.items)[:MAX_FIGURES], 1):
        yield f"confusion-{number}.svg", figures.matrix(pair.table, labels, ",.0f", pair.names)


def _matrix(report: Report) -> Iterator[list[object]]:
    sample, ratings = report.sample, report.sample.ratings
    names = datasets.item_names(report.campaign.items.all())
    yield ["item", "annotator", "label", "expression", "bulk", "assisted", "day"]
    columns = [
        sample.item_ids[ratings.item],
        ratings.annotator,
        ratings.label,
        ratings.cluster,
        sample.bulk,
        sample.assisted,
        sample.day,
    ]
    for item, person, label, expression, bulk, assisted, day in sorted(np.array(columns).T.tolist()):
        own = [names[item], ratings.annotators[person], ratings.labels[label], sample.expressions[expression][1]]
        yield [*own, bulk, assisted, (EPOCH + datetime.timedelta(day)).isoformat()]


def zipped(results: Sequence[Table], others: Mapping[str, bytes]) -> bytes:
    files = {f"{table.name}.csv": table.csv() for table in results}
    files["tables.tex"] = "\n".join(["% Needs \\usepackage{booktabs}", *(table.latex() for table in results)]).encode()
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in (files | dict(others)).items():
            bundle.writestr(name, content)
    return stream.getvalue()


def archive(report: Report) -> bytes:
    ratings = report.sample.ratings
    command = shlex.join(
        ["idiomine", "agreement", "matrix.csv", "--level", ratings.level, "--order", ",".join(ratings.labels)]
    )
    how = _("This gives the same figures and intervals from matrix.csv. For a subset, keep only its rows first.")
    others = {
        "methods.txt": f"{methods(report)}\n\n{how}\n\n{command}\n".encode(),
        "matrix.csv": b"".join(csv_lines(_matrix(report))),
    }
    return zipped([table for table in tables(report) if table.rows], others | dict(_figures(report)))
