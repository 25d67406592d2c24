"""Replaces the database and the stored files with a backup's, whole or not at all."""

import json
import shutil
import tempfile
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from psycopg import sql

from idiomine.backup import layout
from idiomine.services import database
from projects.errors import UserError
from projects.models import Project, User
from projects.progress import Progress, silent

DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, DataError, IntegrityError, ProgrammingError)


def restore(path: Path, *, overwrite: bool = False, progress: Progress = silent) -> layout.Manifest:
    """An older backup is loaded into the tables that it came from, and then migrated like any older database."""
    root = settings.MEDIA_ROOT
    root.mkdir(parents=True, exist_ok=True)
    try:
        with ZipFile(path) as archive, tempfile.TemporaryDirectory(dir=root, prefix=".restoring-") as folder:
            manifest = _manifest_of(archive, path)
            _refuse_to_lose_data(overwrite)
            progress("Unpacking the files", 0, 1)
            archive.extractall(folder, [name for name in archive.namelist() if name.startswith(f"{layout.FILES}/")])
            with transaction.atomic(), connection.cursor() as cursor:
                _rebuild_tables(cursor, manifest)
                _load(cursor, archive, manifest, progress)
            _swap_files(root, Path(folder))
    except DAMAGE as error:
        raise UserError(f"{path} is not a backup, or is damaged: {error}. Nothing was changed.") from error
    database.prepare()
    return manifest


def _manifest_of(archive: ZipFile, path: Path) -> layout.Manifest:
    newer = UserError(f"{path} was made by a newer Idiomine. Upgrade this one first.")
    try:
        stated = json.loads(archive.read(layout.MANIFEST))
        if stated["format"] > layout.FORMAT:
            raise newer
        manifest = layout.Manifest(**stated)
    except (KeyError, TypeError, ValueError) as error:
        raise UserError(f"{path} is not a backup: it has no readable {layout.MANIFEST}.") from error
    if not set(map(tuple, manifest.migrations)) <= MigrationLoader(None).graph.nodes.keys():
        raise newer
    return manifest


def _refuse_to_lose_data(overwrite: bool) -> None:
    projects, accounts = Project.objects.count(), User.objects.filter(placeholder_in=None).count()
    if not projects and not accounts:
        return
    if not overwrite:
        raise UserError(
            f"This installation already holds data (projects: {projects}, accounts: {accounts}). "
            "Restore into an empty one, or add --overwrite to replace all of it."
        )
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT count(*) FROM pg_stat_activity
               WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"""
        )
        if cursor.fetchone()[0]:
            raise UserError("Other programs are using the database. Stop the server and the workers first.")


def _rebuild_tables(cursor: CursorWrapper, manifest: layout.Manifest) -> None:
    tables = [*connection.introspection.django_table_names(only_existing=True), "django_migrations"]
    cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, tables))} CASCADE")
    executor, applied = MigrationExecutor(connection), set(map(tuple, manifest.migrations))
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [(each, backwards) for each, backwards in whole if (each.app_label, each.name) in applied])


def _load(cursor: CursorWrapper, archive: ZipFile, manifest: layout.Manifest, progress: Progress) -> None:
    """Foreign keys are added afterwards: checking a whole table at once is far quicker than row by row."""
    cursor.execute(
        """SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
                  format('ALTER TABLE %%s ADD CONSTRAINT %%I ', conrelid::regclass, conname)
                      || pg_get_constraintdef(oid)
           FROM pg_constraint WHERE contype = 'f' AND conrelid::regclass::text = ANY(%s)""",
        [list(manifest.tables)],
    )
    keys = cursor.fetchall()
    for drop, _add in keys:
        cursor.execute(drop)
    for number, (table, columns) in enumerate(manifest.tables.items()):
        progress("Loading the database", number, len(manifest.tables))
        statement = sql.SQL("COPY {} FROM STDIN").format(layout.listed(table, columns))
        with (
            archive.open(layout.member_of(table)) as rows,
            connection.wrap_database_errors,
            cursor.copy(statement) as copy,
        ):
            shutil.copyfileobj(rows, copy, 2**20)
        for sequence in connection.introspection.get_sequences(cursor, table):
            names = map(sql.Identifier, (sequence["column"], table))
            highest = sql.SQL("SELECT setval(%s, max({})) FROM {}").format(*names)
            cursor.execute(highest.as_string(), [sequence["name"]])
        cursor.execute(sql.SQL("ANALYZE {}").format(sql.Identifier(table)).as_string())
    for _drop, add in keys:
        cursor.execute(add)


def _swap_files(root: Path, staged: Path) -> None:
    for name in layout.FOLDERS:
        if (root / name).exists():
            (root / name).rename(staged / name)
        if (staged / layout.FILES / name).exists():
            (staged / layout.FILES / name).rename(root / name)
