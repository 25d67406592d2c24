"""How good a project's generated explanations are: by the CLIX paper's measures, and by people's ratings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.agreement import pooled
from annotation.agreement.ratings import Ratings
from annotation.agreement.tables import Table, Value
from annotation.models import Judgment
from lexicon.explain import overlap
from lexicon.explanations import rating
from lexicon.models import Explanation
from projects.models import Project


def _points(values: Iterable[float]) -> Value:
    return f"{fmean(own):.1f}" if (own := list(values)) else None


def _overlap(pairs: Sequence[tuple[str, str]], language: str) -> list[Value]:
    if not pairs:
        return [None, None]
    texts, references = zip(*pairs, strict=True)
    return [f"{overlap.bleu(texts, references, language):.1f}", _points(map(overlap.rouge_l, texts, references))]


def _measures(own: Sequence[Explanation]) -> list[Value]:
    referenced = [(each.written, each.reference) for each in own if each.reference]
    first_steps = [(each.first_step, each.definition) for each in own if each.first_step and each.definition]
    sim = _points(each.sim for each in own if each.sim is not None)
    counts = [len(own), sum(bool(each.flags) for each in own)]
    return [
        *counts,
        sim,
        len(referenced),
        *_overlap(referenced, own[0].language),
        *_overlap(first_steps, own[0].entry.language),
    ]


def _table(
    name: str,
    title: str,
    columns: list[str],
    explanations: Sequence[Explanation],
    keys: Callable[[Explanation], Iterable[tuple[str, ...]]],
) -> Table:
    groups = defaultdict(list)
    for each in explanations:
        for key in keys(each):
            groups[key].append(each)
    header = [
        *columns,
        _("Written"),
        _("Flagged"),
        "Sim",
        _("With a reference"),
        "BLEU",
        "ROUGE-L",
        _("First step's BLEU"),
        _("First step's ROUGE-L"),
    ]
    return Table(name, title, header, [[*key, *_measures(own)] for key, own in sorted(groups.items())])


def automatic(explanations: QuerySet[Explanation]) -> list[Table]:
    """Grounded ones have seen the definition that Sim compares them with, so they are never pooled with others."""
    own = list(
        explanations.exclude(run=None)
        .select_related("run", "entry")
        .defer("prompts", "entry__content", "entry__search")
    )
    about = [_("Language"), _("Strategy")]
    tables = [
        _table("runs", _("By run"), [_("Run"), _("Strategy")], own, lambda e: [(str(e.run), e.route)]),
        _table("languages", _("By language"), about, own, lambda e: [(e.language, e.route)]),
        _table(
            "themes",
            _("By theme"),
            [_("Theme"), *about],
            own,
            lambda e: [(t, e.language, e.route) for t in e.entry.themes],
        ),
    ]
    return [table for table in tables if table.rows]


def ratings(project: Project) -> list[Table]:
    """Means are over explanations, each with the mean of its raters."""
    counted = Judgment.objects.filter(
        item__rating__explanation__run__project=project, counted=True, item__role="regular"
    )
    groups, runs = defaultdict(list), project.runs.in_bulk()
    for run, *row in counted.values_list("item__rating__explanation__run", "item", "annotator__user", "answers"):
        groups[run].append(row)
    scores, errors = list[list[Value]](), list[list[Value]]()
    kinds = rating.scheme(project).questions[-1].labels if groups else ()
    for run, rows in sorted(groups.items()):
        cells: list[Value] = [str(runs[run]), len({item for item, *_rest in rows}), len(rows)]
        for scale in rating.SCALES:
            triples, by_item = [(item, str(user), answers[scale]) for item, user, answers in rows], defaultdict(list)
            for item, _user, label in triples:
                by_item[item].append(int(label))
            cells += [
                f"{fmean(map(fmean, by_item.values())):.2f}",
                pooled.pooled(Ratings.from_triples(triples, "ordinal", list("12345"))).alpha,
            ]
        found = Counter(answers[rating.ERROR] for *_ids, answers in rows)
        scores.append(cells)
        errors.append([str(runs[run]), *(found[each.name] for each in kinds)])
    header = [
        _("Run"),
        _("Rated"),
        _("Ratings"),
        _("Fluency"),
        _("Its ordinal alpha"),
        _("Accuracy"),
        _("Its ordinal alpha"),
    ]
    tables = [
        Table("ratings", _("People's ratings, from 1 to 5"), header, scores),
        Table("errors", _("The errors that they named"), [_("Run"), *(each.title for each in kinds)], errors),
    ]
    return tables if groups else []
