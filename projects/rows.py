"""Plain SQL for the requests that come with every key press, where building a query costs more than running it."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Field, JSONField, Model

M = TypeVar("M", bound=Model)


def run(statement: str, *parameters: object) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return cursor.fetchall() if cursor.description else []


class Columns(Generic[M]):
    """Some of a table's columns, written into a SELECT and read from its result. The others load on first use."""

    def __init__(self, model: type[M], alias: str, names: str) -> None:
        self.model, self.alias, self.names = model, alias, {"id", *names.split()}

    @cached_property
    def fields(self) -> Sequence["Field[Any, Any]"]:
        return [each for each in self.model._meta.concrete_fields if each.name in self.names]

    def __str__(self) -> str:
        return ", ".join(f'{self.alias}."{each.column}"' for each in self.fields)

    def take(self, values: Iterator[Any]) -> M:
        own = [
            json.loads(value) if isinstance(each, JSONField) else value
            for each, value in zip(self.fields, values, strict=False)
        ]
        return self.model.from_db(connection.alias, [each.attname for each in self.fields], own)
