"""Compares association measures against a project's decisions, as the verb-noun paper does."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from django.db.models import Count
from django.utils.translation import gettext as _

from annotation import decisions
from annotation.datasets import CLEAR
from annotation.models import Campaign
from corpus import search
from corpus.formats.labels import Meaning
from corpus.models import Expression, Instance, split_column
from corpus.query import ranking
from corpus.query.measures import TITLES, Floats
from projects.errors import UserError
from projects.models import Project

MAX_VERBS = 8


@dataclass(frozen=True)
class Row:
    title: str
    curve: Floats | None
    accuracy: list[ranking.Accuracy]
    """Overall, and then for each verb."""

    @property
    def iap(self) -> float | None:
        return None if self.curve is None else float(self.curve.mean())


@dataclass(frozen=True)
class Comparison:
    rows: list[Row]
    baseline: Row
    verbs: list[str]
    ranked: int
    idiomatic: int
    out_of_context: bool
    """Whether the ranking is scored against out-of-context decisions, or against most of each expression's lines."""
    unscored: int
    """Decided expressions that the query does not give, or for which a measure is undefined."""


def _out_of_context(project: Project) -> dict[int, str]:
    """Each expression's decision. Later campaigns overrule earlier ones."""
    settled: dict[int, str] = {}
    for campaign in Campaign.objects.of(project).filter(kind=Campaign.Kind.OUT_OF_CONTEXT).order_by("pk"):
        settled.update(decisions.of_items(campaign).exclude(meaning="").values_list("item__expression", "meaning"))
    return settled


def _from_instances(project: Project, ids: list[int]) -> dict[str, Floats]:
    """All that lines without their corpus can give. The verb is the word that shares the expression's first lemma."""
    frequency: Counter[int] = Counter()
    forms: dict[int, set[str]] = defaultdict(set)
    rows = Instance.objects.of(project).values_list(
        "expression", "expression__key", "span", "sentence__word", "sentence__lemma"
    )
    for expression, key, span, word, lemma in rows.iterator():
        lemmas = split_column(lemma)
        verb = next((index for index in span if lemmas[index].casefold() == key.partition(" ")[0]), span[0])
        frequency[expression] += 1
        forms[expression].add(split_column(word)[verb].lower())
    counts = np.array([frequency[pk] or np.nan for pk in ids], dtype=float)
    return {"frequency": counts, "inf_var": counts / [len(forms[pk]) or 1 for pk in ids]}


def _from_query(project: Project, asked: search.Search, keys: list[str]) -> dict[str, Floats]:
    grouped = search.run(project, asked).candidates()
    numbers = grouped.named(keys, fold=True)
    numbers = numbers[np.argsort(grouped.frequency[numbers])]  # of two spellings, the commoner comes last and stays
    number_of = dict(zip(map(str.casefold, grouped.forms(numbers)), numbers.tolist(), strict=True))
    at = [number_of.get(key, -1) for key in keys]
    return {name: np.append(grouped.scores[name], np.nan)[at] for name in grouped.available()}


def compare(project: Project, asked: search.Search | None, *, by_lines: bool = False) -> Comparison:
    """Scores come from the query's candidates or, without one, from the project's own instances."""
    current = decisions.current(project).filter(meaning__in=CLEAR)
    lines = {
        (pk, meaning): n for pk, meaning, n in current.values_list("item__expression", "meaning").annotate(Count("pk"))
    }
    alone = {pk: meaning for pk, meaning in _out_of_context(project).items() if meaning in CLEAR and not by_lines}
    decided = {pk for pk, _meaning in lines} | alone.keys()
    names = {
        pk: key for pk, key in Expression.objects.filter(project=project).values_list("pk", "key") if pk in decided
    }
    if not names:
        raise UserError(_("There are no decisions yet. Run a campaign, or import labelled lines, and come back."))
    scores = _from_query(project, asked, list(names.values())) if asked else _from_instances(project, list(names))
    scored = ~np.isnan(list(scores.values())).any(axis=0)
    if not scored.any():
        raise UserError(_("None of the decided expressions has scores here. Give the query that found them."))
    ids = np.array(list(names))[scored].tolist()
    idiomatic, literal = (np.array([lines.get((pk, meaning), 0) for pk in ids]) for meaning in CLEAR)
    if alone:
        known, relevant = (np.array([alone.get(pk) in wanted for pk in ids]) for wanted in (CLEAR, [Meaning.IDIOMATIC]))
    else:
        known, relevant = idiomatic != literal, idiomatic > literal

    first_words = np.array([names[pk].partition(" ")[0] for pk in ids])
    weights: Counter[str] = Counter()
    for word, count in zip(first_words.tolist(), (idiomatic + literal).tolist(), strict=True):
        weights[word] += count
    verbs = [verb for verb, count in weights.most_common(MAX_VERBS) if count]
    parts = [np.ones(len(ids), dtype=bool), *(first_words == verb for verb in verbs)]

    def row(title: str, values: Floats, threshold: float) -> Row:
        accuracy = [ranking.token_accuracy(values[part], threshold, idiomatic[part], literal[part]) for part in parts]
        return Row(title, ranking.interpolated_precision(values[known], relevant[known]), accuracy)

    return Comparison(
        rows=[row(TITLES[name], values[scored], float(values[scored].mean())) for name, values in scores.items()],
        baseline=row(_("Always idiomatic"), np.ones(len(ids)), 0),
        verbs=verbs,
        ranked=int(known.sum()),
        idiomatic=int(relevant[known].sum()),
        out_of_context=bool(alone),
        unscored=int((~scored).sum()),
    )
