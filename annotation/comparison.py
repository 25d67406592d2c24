"""An out-of-context campaign beside an in-context one, as in the verb-noun paper's first three tables."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count
from django.utils.translation import gettext as _

from annotation import decisions, report
from annotation.agreement.tables import Table, Value
from annotation.datasets import CLEAR
from annotation.models import Campaign
from annotation.report import Report
from corpus.formats.labels import Meaning

KINDS = (Meaning.LITERAL, Meaning.IDIOMATIC, Meaning.MIXED)


@dataclass(frozen=True)
class Proof:
    """What an expression was said to be, and what its lines proved."""

    pk: int
    form: str
    said: str
    said_title: str
    idiomatic: int
    literal: int

    @property
    def proved(self) -> str:
        return kind_of([meaning for meaning, n in zip(CLEAR, (self.idiomatic, self.literal), strict=True) if n])

    @property
    def proved_title(self) -> str:
        return kind_titles()[self.proved]

    @property
    def conflicts(self) -> bool:
        return self.said in KINDS and self.said != self.proved


@dataclass(frozen=True)
class Comparison:
    summary: list[Table]
    proofs: list[Proof]
    """Conflicts first."""

    def tables(self) -> list[Table]:
        header = [_("Expression"), _("Out of context"), _("In context"), _("Idiomatic"), _("Literal"), _("Conflict")]
        rows: list[list[Value]] = [
            [p.form, p.said_title, p.proved_title, p.idiomatic, p.literal, _("yes") if p.conflicts else _("no")]
            for p in self.proofs
        ]
        return [*self.summary, Table("expressions", _("Each expression out of context and in context"), header, rows)]


def kind_titles() -> dict[str, str]:
    return dict(zip(KINDS, (_("Always literal"), _("Always idiomatic"), _("Context-dependent")), strict=True))


def kind_of(meanings: Collection[str]) -> str:
    return next(iter(meanings)) if len(meanings) == 1 else Meaning.MIXED


def _kinds_by_annotator(built: Report) -> dict[str, Counter[str]]:
    """Only idiomatic and literal answers count."""
    ratings, seen = built.sample.ratings, defaultdict(set)
    clusters = [] if ratings.cluster is None else ratings.cluster.tolist()
    for person, expression, label in set(
        zip(ratings.annotator.tolist(), clusters, ratings.label.tolist(), strict=True)
    ):
        if (meaning := built.sample.labels[label].meaning) in CLEAR:
            seen[ratings.annotators[person], expression].add(meaning)
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, _expression), meanings in sorted(seen.items()):
        kinds[name][kind_of(meanings)] += 1
    return kinds


def _proofs(alone: Campaign, in_context: Campaign) -> list[Proof]:
    main = alone.scheme.main
    said = {pk: (_("Disputed"), "") for pk in decisions.disputes(alone).values_list("expression", flat=True)}
    for pk, answers, meaning in decisions.of_items(alone).values_list("item__expression", "answers", "meaning"):
        said[pk] = (main.title_of(answers[main.name]), meaning)
    lines: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    settled = decisions.of_items(in_context).filter(meaning__in=CLEAR)
    for pk, form, meaning, count in settled.values_list(
        "item__expression", "item__expression__form", "meaning"
    ).annotate(Count("pk")):
        lines[pk, form][meaning] = count
    proofs = [
        Proof(pk, form, meaning, title, counts[Meaning.IDIOMATIC], counts[Meaning.LITERAL])
        for (pk, form), counts in lines.items()
        for title, meaning in [said.get(pk, (_("Not settled"), ""))]
    ]
    return sorted(proofs, key=lambda each: (not each.conflicts, each.proved, each.form))


def build(alone: Campaign, in_context: Campaign) -> Comparison:
    first, second, proofs = report.build(alone), report.build(in_context), _proofs(alone, in_context)
    tags: list[list[Value]] = [[row.name, *row.counts] for row in first.annotators]
    kappas: list[list[Value]] = [
        [built.campaign.get_kind_display(), " – ".join(pair.names), pair.items, pair.observed, pair.kappa]
        for built in (first, second)
        for pair in built.pairs
    ]
    by_person = [*_kinds_by_annotator(second).items(), (_("Decisions"), Counter(each.proved for each in proofs))]
    kinds: list[list[Value]] = [[name, *(counts[kind] for kind in KINDS)] for name, counts in by_person]
    summary = [
        Table(
            "tags",
            _("Each annotator's labels out of context"),
            [_("Annotator"), *(a.title for a in first.sample.labels)],
            tags,
        ),
        Table(
            "kappas",
            _("Agreement in both tasks"),
            [_("Task"), _("Pair"), _("Items"), _("Observed"), _("Cohen's kappa")],
            kappas,
        ),
        Table(
            "kinds",
            _("What the expressions proved to be in context"),
            [_("According to"), *kind_titles().values()],
            kinds,
        ),
    ]
    return Comparison(summary, proofs)
