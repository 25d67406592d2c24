"""Plain SQL for the requests that come with every key press, where building a query costs more than running it."""

import json
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import JSONField, Model

M = TypeVar("M", bound=Model)
Statement = tuple[str, *tuple[Any, ...]]
"""SQL, followed by its parameters."""
Rows = list[tuple[Any, ...]]


def run(*statements: Statement) -> list[Rows]:
    """Each one's rows, in one round trip. They run in order, and each sees what has been committed when it starts."""
    with connection.cursor() as cursor:
        cursor.execute(";".join(each[0] for each in statements), [value for each in statements for value in each[1:]])
        return [result.fetchall() if result.rownumber is not None else [] for result in cursor.results()]


class Columns(Generic[M]):
    """Some of a table's columns, written into a SELECT and read from its result. The others load on first use."""

    def __init__(self, model: type[M], alias: str, names: str = "") -> None:
        """Without names, all of them."""
        self.model, self.alias = model, alias
        self.fields = [f for f in model._meta.concrete_fields if f.primary_key or not names or f.name in names.split()]

    def __str__(self) -> str:
        return ", ".join(f'{self.alias}."{each.column}"' for each in self.fields)

    def take(self, values: Iterator[Any]) -> M:
        own = [
            json.loads(value) if isinstance(each, JSONField) else value
            for each, value in zip(self.fields, values, strict=False)
        ]
        return self.model.from_db(connection.alias, [each.attname for each in self.fields], own)
