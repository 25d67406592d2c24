from django.db.models import QuerySet
from django_filters import CharFilter
from rest_framework import mixins

from corpus import lines, matching
from corpus.api.shapes import Context, InstanceShape
from corpus.formats.records import MAX_TOKENS
from corpus.keys import plain
from corpus.models import Expression, Instance, Sentence, Source
from projects.api.base import InProject, Readable, operation
from projects.api.fields import Id, IdFilter, Many, Texts, Whole, derived, filters, shape, stored
from projects.api.shapes import JobShape
from projects.models import Job

Match = shape(
    "Match",
    expressions=Many(Id(), 50_000, default=list, help_text="By default, all."),
    max_gap=Whole(0, MAX_TOKENS, default=None, allow_null=True),
)


class Expressions(Readable, InProject):
    """The project's expressions, in dictionary form."""

    model, lookup_url_kwarg = Expression, "expression_id"
    serializer_class = stored(Expression, "id form language")
    filterset_class = filters(
        find=CharFilter(method=lambda rows, name, typed: rows.filter(plain__contains=plain(typed))),
        language=CharFilter(),
    )

    def visible(self) -> QuerySet[Expression]:
        return Expression.objects.ready().filter(project=self.project)

    @operation("post", detail=False, takes=Match, gives=JobShape, status=202)
    def match(self, expressions: list[int], max_gap: int | None) -> Job:
        """Find their instances in the project's texts."""
        return matching.start(lead=self.user, project=self.project, expression_ids=expressions or None, max_gap=max_gap)


class Instances(Readable, InProject):
    """Occurrences of expressions, without their labels."""

    model, serializer_class, lookup_url_kwarg = Instance, InstanceShape, "instance_id"
    filterset_class = filters(expression=IdFilter(), source=IdFilter(), key=CharFilter())

    def visible(self) -> QuerySet[Instance]:
        return Instance.objects.of(self.project).select_related("sentence", "expression")


class Sentences(mixins.RetrieveModelMixin, InProject):
    """A sentence, with its neighbours and its document's metadata."""

    model, lookup_url_kwarg = Sentence, "sentence_id"
    serializer_class = stored(
        Sentence, "id source language", tokens=Texts(), lemmas=Texts(), context=derived(Context(), lines.context_of)
    )

    def visible(self) -> QuerySet[Sentence]:
        return Sentence.objects.filter(source__project=self.project, source__state=Source.State.READY)
