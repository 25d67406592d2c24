"""Vectors kept on disk, up to a cap. Several processes can share the file."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

LOOKUP = 900
_BYTES_USED = """SELECT (page_count - freelist_count) * page_size
                 FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_DROP_OLDEST = "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY rowid LIMIT 16)"


@dataclass(frozen=True)
class VectorCache:
    path: Path
    max_bytes: int

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, timeout=120)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, value BLOB)")
            yield connection

    def read(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        wanted = iter(keys)
        with self._connection() as connection:
            while batch := list(islice(wanted, LOOKUP)):
                marks = ",".join("?" * len(batch))
                found.update(connection.execute(f"SELECT key, value FROM vectors WHERE key IN ({marks})", batch))
        return found

    def write(self, values: Mapping[bytes, bytes]) -> None:
        """The oldest go first. Marking each use would turn every read into a write."""
        with self._connection() as connection:
            connection.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", values.items())
            while connection.execute(_BYTES_USED).fetchone()[0] > self.max_bytes:
                if not connection.execute(_DROP_OLDEST).rowcount:
                    break
