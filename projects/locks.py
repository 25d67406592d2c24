"""PostgreSQL advisory locks. They vanish with their connection, so a killed process leaves none behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from django.db import connection

from projects import rows


class Lock(IntEnum):
    SCHEMA = 1
    JOB = 2
    CAMPAIGN = 3
    CORPUS = 4
    MEMBERS = 5
    CHUNK = 6
    ROUND = 7
    FILES = 8


def _statement(function: str, kind: Lock, key: int) -> rows.Statement:
    return f"SELECT {function}(%s::bigint)", kind << 56 | key


def _call(function: str, kind: Lock, key: int) -> object:
    return rows.run(_statement(function, kind, key))[0][0][0]


def locking(kind: Lock, key: int) -> rows.Statement:
    """Waits for the lock, and holds it until the transaction ends."""
    return _statement("pg_advisory_xact_lock", kind, key)


def lock(kind: Lock, key: int) -> None:
    rows.run(locking(kind, key))


@contextmanager
def held(kind: Lock, key: int, *, wait: bool = False) -> Iterator[bool]:
    """Hold the lock across transactions. Yields False if someone else has it and `wait` is off."""
    taken = _call("pg_advisory_lock" if wait else "pg_try_advisory_lock", kind, key) is not False
    try:
        yield taken
    finally:
        if taken and connection.is_usable():
            _call("pg_advisory_unlock", kind, key)
