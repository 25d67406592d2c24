from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination


@dataclass(frozen=True)
class Computed:
    """A list whose rows are costly, and so are made only for the keys of the page that is asked for."""

    keys: Any
    rows: Callable[[Any], Iterable[Any]]

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, page: slice) -> list[Any]:
        return list(self.rows(self.keys[page]))


class Cursors(CursorPagination):
    """Stored rows go by id, so that a page costs the same however far in it is.

    A computed list, such as the hits of a search, goes by position and says how long it is.
    """

    ordering = "pk"
    page_size, max_page_size, page_size_query_param = 100, 1_000, "limit"
    offset_cutoff = 2**31

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> Any:
        self.total = None
        if isinstance(queryset, QuerySet):
            return super().paginate_queryset(queryset, request, view)
        self.base_url, self.total = request.build_absolute_uri(), len(queryset)
        self.page_size, cursor = self.get_page_size(request), self.decode_cursor(request)
        self.start = cursor.offset if cursor else 0
        return queryset[self.start : self.start + self.page_size]

    def decode_cursor(self, request: Any) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not (cursor.position.isdecimal() and len(cursor.position) < 19):
            raise NotFound(self.invalid_cursor_message)
        return cursor

    def _link(self, start: int) -> str:
        return str(self.encode_cursor(Cursor(max(start, 0), False, None)))

    def get_next_link(self) -> str | None:
        if self.total is None:
            return super().get_next_link()
        return self._link(end) if (end := self.start + self.page_size) < self.total else None

    def get_previous_link(self) -> str | None:
        if self.total is None:
            return super().get_previous_link()
        return self._link(self.start - self.page_size) if self.start else None

    def get_paginated_response(self, data: Any) -> Any:
        response = super().get_paginated_response(data)
        response.data = {"count": self.total, **response.data}
        return response

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "nullable": True}
        count = {"type": "integer", "nullable": True, "description": "Only for a computed list."}
        properties = {"count": count, "next": link, "previous": link, "results": schema}
        return {"type": "object", "required": list(properties), "properties": properties}
