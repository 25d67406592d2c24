"""What every route of the API is made of: a view set that knows its actor, and `operation`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import Model, QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import decorators, mixins
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from projects import access, rates
from projects.api.fields import Shape
from projects.models import Role

Method = Callable[..., Any]
FILE = {(200, "*/*"): OpenApiTypes.BINARY}
STANDARD = ("list", "create", "retrieve", "update", "partial_update", "destroy")


class Resource(GenericViewSet):
    """`visible` are the rows that this person may see, and `get_object` finds the one in the address among them."""

    model: type[Model]
    lookup_value_converter = "int"
    filterset_class: Any = None
    target: Any
    """In an operation on one row, that row."""
    http_method_names = ["get", "post", "put", "patch", "delete", "head"]

    def roles_for(self, method: str) -> frozenset[Role] | None:
        return None

    def check_throttles(self, request: Request) -> None:
        rates.count(request)

    def permission_denied(self, request: Request, *args: Any, **options: Any) -> None:
        rates.count(request)
        super().permission_denied(request, *args, **options)

    def visible(self) -> QuerySet[Any]:
        raise NotImplementedError

    def get_queryset(self) -> QuerySet[Any]:
        return self.model._default_manager.none() if getattr(self, "swagger_fake_view", False) else self.visible()

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset if self.detail else super().filter_queryset(queryset)


class InProject(Resource):
    readers, writers = access.READERS, access.LEADS
    actor: access.Actor

    def roles_for(self, method: str) -> frozenset[Role]:
        return self.readers if method in ("GET", "HEAD") else self.writers

    def initial(self, request: Request, *args: Any, **ids: Any) -> None:
        super().initial(request, *args, **ids)
        self.actor = access.actor(request, ids["slug"], self.roles_for(request.method))
        self.user, self.project = self.actor.user, self.actor.project


class Readable(mixins.ListModelMixin, mixins.RetrieveModelMixin):
    pass


def _checked(kind: Shape | None, data: Any, *, partial: bool = False) -> dict[str, Any]:
    if kind is None:
        return {}
    given = kind(data=data, partial=partial)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def operation(
    method: str = "get",
    *,
    takes: Shape | None = None,
    query: Shape | None = None,
    gives: Shape | None = None,
    paged: bool = False,
    status: int = 200,
    detail: bool = True,
    **options: Any,
) -> Callable[[Method], Method]:
    """The method is called with the checked body and query as keywords, and what it returns is shaped by `gives`.

    Without `gives`, a GET returns a file and any other method nothing. The same shapes make the schema, so the two
    cannot differ. A method with one of the STANDARD names has the resource's own address; `options` go to the others.
    """

    def decorate(work: Method) -> Method:
        @wraps(work)
        def handle(view: Resource, request: Request, **ids: Any) -> HttpResponseBase:
            if view.detail:
                view.target = view.get_object()
            body = _checked(takes, request.data, partial=method == "patch") if takes else {}
            result = work(view, **_checked(query, request.query_params), **body)
            if gives is None:
                return Response(status=204) if result is None else result
            if paged:
                return view.get_paginated_response(gives(view.paginate_queryset(result), many=True).data)
            return Response(gives(result).data, status)

        routed = handle
        if work.__name__ not in STANDARD:
            options.setdefault("url_path", work.__name__.replace("_", "-"))
            routed = decorators.action([method], detail, **options)(handle)
        responses = {status: gives(many=paged)} if gives else FILE if method == "get" else {204: None}
        described = extend_schema(
            request=takes, parameters=[query] if query else [], responses=responses, filters=False
        )
        return described(routed)

    return decorate
