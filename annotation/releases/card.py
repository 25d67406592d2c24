"""The dataset card of a release."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from annotation import datasets, report
from annotation.agreement.tables import Table, Value
from annotation.models import Campaign, Decision
from annotation.releases.splits import NAMES
from corpus.formats.labels import Meaning
from corpus.formats.records import Record

MAX_PAIRS = 45


def _sizes(records: Sequence[Record]) -> list[int]:
    """The figures of the MICE paper's Table 1. As there, every token that is not idiomatic counts as literal."""
    marks = [record.marks[0] for record in records]
    labels, tokens = Counter(mark.label for mark in marks), sum(len(record.tokens) for record in records)
    idiomatic = sum(len(mark.span) for mark in marks if mark.label == Meaning.IDIOMATIC)
    expressions = len({(record.language, record.marks[0].expression) for record in records})
    return [
        len(marks),
        tokens,
        labels[Meaning.IDIOMATIC],
        labels[Meaning.LITERAL],
        idiomatic,
        tokens - idiomatic,
        expressions,
    ]


def size_table(records: Sequence[Record]) -> Table:
    parts = {name: part for name in NAMES if (part := [each for each in records if each.marks[0].split == name])}
    titles = [_("Sentences"), _("Tokens"), _("Idiomatic sentences"), _("Literal sentences")]
    titles += [_("Idiomatic tokens"), _("Literal tokens"), _("Different expressions")]
    return Table(
        "size",
        _("Size"),
        ["", _("All"), *parts],
        list(zip(titles, *map(_sizes, [records, *parts.values()]), strict=True)),
    )


def method_table(records: Sequence[Record]) -> Table:
    counts = Counter(record.marks[0].meta["decision"] for record in records)
    rows: list[list[Value]] = [[str(Decision.Method(method).label), count] for method, count in counts.most_common()]
    return Table("methods", _("How labels were settled"), [_("Method"), _("Instances")], rows)


def exclusion_table(tally: datasets.Tally) -> Table:
    return Table("left-out", _("Left out"), [_("Reason"), _("Instances")], list(tally.left_out.items()))


def agreement_tables(campaigns: Sequence[Campaign], pseudonyms: Mapping[int, str]) -> list[Table]:
    overall: list[list[Value]] = []
    pairs: list[list[Value]] = []
    for built in (each for each in map(report.build, campaigns) if each.overall.items):
        result, name, ids = built.overall, built.campaign.name, built.sample.annotator_ids
        overall.append(
            [name, len(built.annotators), result.items, built.assisted, result.observed, result.alpha, result.ac1]
        )
        for pair in sorted(built.pairs, key=lambda pair: -pair.items)[:MAX_PAIRS]:
            pairs.append(
                [
                    name,
                    " – ".join(sorted(pseudonyms[ids[n]] for n in (pair.first, pair.second))),
                    pair.items,
                    pair.kappa,
                ]
            )
    header = [_("Campaign"), _("Annotators"), _("Items"), _("Assisted judgments"), _("Observed"), _("Alpha"), "AC1"]
    return [
        Table("agreement", _("Agreement before adjudication, with 95% bootstrap intervals"), header, overall),
        Table(
            "pairs",
            _("Agreement of pairs"),
            [_("Campaign"), _("Pair"), _("Items"), _("Cohen's kappa")],
            sorted(pairs, key=lambda row: str(row[:2])),
        ),
    ]
