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
from corpus.models import Expression, Instance, Source
from projects.models import Project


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
        instances = Instance.objects.of(self.project)
        expressions = Expression.objects.ready().filter(project=self.project)
        if self.sources:
            instances = instances.filter(source__in=self.sources)
            expressions = expressions.filter(pk__in=Expression.objects.filter(sources__in=self.sources))
        if self.expressions:
            instances = instances.filter(expression__in=listed(self.expressions))
            expressions = expressions.filter(pk__in=listed(self.expressions))
        if not in_context:
            frequent = instances.values("expression").annotate(n=Count("pk")).filter(n__gte=self.sampling.min_frequency)
            return (
                expressions.filter(pk__in=frequent.values("expression"))
                if self.sampling.min_frequency > 1
                else expressions
            )
        if self.undecided:
            instances = instances.exclude(pk__in=decisions.current(self.project).values("item__instance"))
        if not self.sampling.describe():
            return instances
        ids, groups = np.array(instances.order_by("pk").values_list("pk", "expression"), dtype=np.intp).reshape(-1, 2).T
        return Instance.objects.filter(pk__in=listed(ids[self.sampling.choose(groups)].tolist()))

    def describe(self) -> str:
        parts = [", ".join(map(str, self.sources)) or _("all texts")]
        if self.expressions:
            parts.append(_("%d chosen expressions") % len(self.expressions))
        if self.undecided:
            parts.append(_("instances without a decision"))
        return "; ".join(filter(None, [*parts, self.sampling.describe()]))
