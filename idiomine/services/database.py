"""Brings the configured database, embedded or not, to the state that the code expects."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from pgmq.install import get_embedded_install_sql

from idiomine.services.postgres import EmbeddedPostgres
from projects.locks import Lock, held


@contextmanager
def running() -> Iterator[None]:
    with EmbeddedPostgres(settings.IDIOMINE_HOME).joined() if settings.EMBEDDED_DATABASE else nullcontext():
        try:
            yield
        finally:
            connections.close_all()


def revive() -> None:
    if settings.EMBEDDED_DATABASE:
        EmbeddedPostgres(settings.IDIOMINE_HOME).revive()


def prepare() -> None:
    """Apply missing migrations, and give the cache and the embedded broker their tables."""
    with held(Lock.SCHEMA, 0, wait=True):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        call_command("createcachetable", verbosity=0)
        if settings.EMBEDDED_BROKER:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SELECT to_regnamespace('pgmq')")
                if cursor.fetchone()[0] is None:
                    cursor.execute(get_embedded_install_sql())
