"""How far suggestions sway annotators: items where chance showed one, against those where it hid one."""

from dataclasses import dataclass, replace

import numpy as np
from django.db.models import F, Q
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotation.agreement import bootstrap, pairwise
from annotation.agreement.bootstrap import Estimate
from annotation.agreement.ratings import Floats
from annotation.agreement.tables import Table, Value
from annotation.evidence import Evidence, Filters
from annotation.models import Judgment
from corpus.formats.labels import Meaning

MAX_PAIRS = 45


@dataclass(frozen=True)
class Sway:
    judgments: tuple[int, int]
    """With the suggestion shown, and hidden."""
    shown: Estimate
    hidden: Estimate
    """The share of those that gave the suggested label."""
    difference: Estimate
    control_pairs: list[pairwise.Pair]

    def tables(self) -> list[Table]:
        rates: list[list[Value]] = [
            [_("Shown"), self.judgments[0], self.shown],
            [_("Hidden at random"), self.judgments[1], self.hidden],
            [_("Sway: the difference"), sum(self.judgments), self.difference],
        ]
        pairs: list[list[Value]] = [[" – ".join(p.names), p.items, p.observed, p.kappa] for p in self.control_pairs]
        header = [_("Pair"), _("Items"), _("Observed"), _("Cohen's kappa")]
        tables = [
            Table("sway", _("How far suggestions sway"), [_("Suggestion"), _("Judgments"), _("Gave its label")], rates),
            Table("control", _("Agreement on the control share alone"), header, pairs),
        ]
        return [table for table in tables if table.rows]


def measure(evidence: Evidence, filters: Filters) -> Sway | None:
    """None without a control share. A judgment counts by what its place was due, whether or not it was looked at."""
    campaign, main = evidence.campaign, evidence.campaign.scheme.main
    if evidence.question != main or not campaign.items.filter(control=True).exists():
        return None
    due = Coalesce("item__places__shown_probability", "item__places__hidden_probability")
    judgments = Judgment.objects.filter(
        Q(item__expression=filters.expression) if filters.expression else Q(),
        item__campaign=campaign,
        item__role="regular",
        item__control__isnull=False,
        item__places__annotator=F("annotator"),
        counted=True,
    ).annotate(due=due, label=KT(f"answers__{main.name}"))
    rows = judgments.exclude(due=None).values_list("item__expression", "item__control", "label", "due").order_by("pk")
    cells = [
        (
            expression,
            2 * bool(control) + (main.meaning_of(label) == (Meaning.IDIOMATIC if p >= 0.5 else Meaning.LITERAL)),
        )
        for expression, control, label, p in rows
    ]
    if not cells:
        return None
    cluster, pattern = np.array(cells, dtype=np.intp).T
    counts = np.bincount(pattern, minlength=4)
    bounds = bootstrap.intervals(_rates, pattern, 4, cluster, width=4, seed=bootstrap.SEED)
    reason = _("It needs judgments with the suggestion shown, and with it hidden.")
    rates = [bootstrap.estimate(*each, reason) for each in zip(_rates(counts[None] * 1.0)[:, 0], bounds, strict=True)]
    pairs = pairwise.pairs(evidence.sample(replace(filters, assisted="control")).ratings)
    busiest = sorted(pairs, key=lambda pair: -pair.items)[:MAX_PAIRS]
    return Sway((int(counts[:2].sum()), int(counts[2:].sum())), rates[0], rates[1], rates[2], busiest)


def _rates(counts: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        shown, hidden = counts[:, 1] / counts[:, :2].sum(1), counts[:, 3] / counts[:, 2:].sum(1)
    return np.array([shown, hidden, shown - hidden])
