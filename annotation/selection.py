"""Which of a project's instances or expressions become a campaign's items."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Count
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from annotation import decisions
from annotation.campaigns import Members
from annotation.sampling import Sampling
from corpus import instances, search
from corpus.expressions import form_of
from corpus.models import Expression, Instance, Source
from projects.bulk import analyze
from projects.errors import UserError
from projects.models import Project

MAX_LINES = 200_000


def listed(ids: Sequence[int]) -> RawSQL:
    """For `pk__in`, as one array: a parameter for each id is slow for many."""
    return RawSQL("SELECT unnest(%s::bigint[])", ["{" + ",".join(map(str, ids)) + "}"])


@dataclass(frozen=True)
class Stored:
    """A choice among what the project already holds."""

    project: Project
    sources: Sequence[Source] = ()
    expressions: Sequence[int] = ()
    undecided: bool = False
    sampling: Sampling = field(default_factory=Sampling)

    def members(self, *, in_context: bool) -> Members:
        lines = Instance.objects.of(self.project)
        expressions = Expression.objects.ready().filter(project=self.project)
        if self.sources:
            lines = lines.filter(source__in=self.sources)
            expressions = expressions.filter(pk__in=Expression.objects.filter(sources__in=self.sources))
        if self.expressions:
            lines = lines.filter(expression__in=listed(self.expressions))
            expressions = expressions.filter(pk__in=listed(self.expressions))
        if not in_context:
            frequent = lines.values("expression").annotate(n=Count("pk")).filter(n__gte=self.sampling.min_frequency)
            return (
                expressions.filter(pk__in=frequent.values("expression"))
                if self.sampling.min_frequency > 1
                else expressions
            )
        if self.undecided:
            lines = lines.exclude(pk__in=decisions.current(self.project).values("item__instance"))
        if not self.sampling.describe():
            return lines
        ids, groups = np.array(lines.order_by("pk").values_list("pk", "expression"), dtype=np.intp).reshape(-1, 2).T
        return Instance.objects.filter(pk__in=listed(ids[self.sampling.choose(groups)].tolist()))

    def describe(self) -> str:
        parts = [", ".join(map(str, self.sources)) or _("all texts")]
        if self.expressions:
            parts.append(_("%d chosen expressions") % len(self.expressions))
        if self.undecided:
            parts.append(_("instances without a decision"))
        return "; ".join(filter(None, [*parts, self.sampling.describe()]))


@dataclass(frozen=True)
class Found:
    """A search's hits. Those that are sampled become instances, named by their lemmas or else `expression`."""

    project: Project
    search: search.Search
    expression: str = ""
    sampling: Sampling = field(default_factory=Sampling)

    def members(self, *, in_context: bool) -> Members:
        """Out of context too the lines are stored, so that an in-context campaign can follow."""
        result = search.run(self.project, self.search)
        grouped = None if self.expression else result.candidates()
        groups = np.zeros(len(result.hits), dtype=np.intp) if grouped is None else grouped.of_hit
        chosen = self.sampling.choose(groups)
        if len(chosen) > MAX_LINES:
            message = _(
                "That is %(lines)s lines, and the limit is %(limit)s at a time. Raise the floor, or take a sample."
            )
            raise UserError(message % {"lines": f"{len(chosen):,}", "limit": f"{MAX_LINES:,}"})
        forms = [self.expression] * len(chosen) if grouped is None else grouped.forms(groups[chosen])
        kept = instances.keep(
            instances.Occurrence(result.sources[hit.part], hit.sentence_id, (hit.language, form_of([form])), hit.span)
            for hit, form in zip(result.hits[chosen].located(), forms, strict=True)
        )
        analyze(Instance, Expression)
        if in_context:
            return Instance.objects.filter(pk__in=listed([each.instance_id for each in kept]))
        return Expression.objects.filter(pk__in=listed([each.expression_id for each in kept]))

    def describe(self) -> str:
        asked = self.search
        parts = [_("hits of %s") % asked.query, *(f"{key} = {value}" for key, value in asked.metadata)]
        parts += [_("in %s") % source for source in self.project.sources.filter(pk=asked.source or 0)]
        if asked.only:
            parts.append(_("%d chosen candidates") % len(asked.only))
        if asked.sample:
            parts.append(_("a sample of %(size)d hits with seed %(seed)d") % {"size": asked.sample, "seed": asked.seed})
        return "; ".join(filter(None, [*parts, self.sampling.describe()]))
