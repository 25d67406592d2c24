"""Writing many rows at once with COPY, without building a model object for each."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import JSONField, Model, TextField


def reserve_ids(model: type[Model], count: int) -> list[int]:
    """Rising primary keys for rows that other rows of the same batch refer to."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT array(SELECT nextval(name) FROM pg_get_serial_sequence(%s, 'id') name, generate_series(1, %s))",
            [model._meta.db_table, count],
        )
        return sorted(cursor.fetchone()[0])


def copy_rows(model: type[Model], columns: str, rows: Iterable[Sequence[Any]]) -> None:
    """`columns` is a space-separated list; the others take their database defaults. `rows` must not run queries."""
    names = ", ".join(f'"{name}"' for name in columns.split())
    statement = f"COPY {model._meta.db_table} ({names}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def analyze(*models: type[Model]) -> None:
    """Refresh the planner's statistics now: after a bulk load it would plan for empty tables for up to a minute."""
    tables = []
    for model in models:  # sorting samples of long text would take most of the time, and no plan depends on it
        columns = (
            f'"{each.column}"' for each in model._meta.concrete_fields if not isinstance(each, TextField | JSONField)
        )
        tables.append(f"{model._meta.db_table} ({', '.join(columns)})")
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")
