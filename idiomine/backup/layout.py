"""What a backup holds, and where."""

from dataclasses import dataclass

from psycopg import sql

FORMAT = 1
MANIFEST = "idiomine-backup.json"
FILES = "files"
FOLDERS = ("uploads", "releases", "detectors", "generators")
"""Those of the file storage. Nothing else that lies there is copied or replaced."""


@dataclass(frozen=True)
class Manifest:
    format: int
    created_at: str
    migrations: list[list[str]]
    """The app and the name of each that had been applied."""
    tables: dict[str, list[str]]
    """The columns of each."""


def member_of(table: str) -> str:
    return f"tables/{table}.tsv"


def listed(table: str, columns: list[str]) -> sql.Composed:
    return sql.SQL("{} ({})").format(sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns)))
