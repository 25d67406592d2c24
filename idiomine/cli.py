"""The `idiomine` command: Django's management commands, with the database running for those that need it."""

import gc
import io
import os
import signal
import sys
from contextlib import ExitStack

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class
from django.db import OperationalError

from idiomine.services import database
from projects.errors import UserError

WITHOUT_DATABASE = {"check", "collectstatic", "compilemessages", "diffsettings", "findstatic", "makemessages"}
WITHOUT_MIGRATING = {"makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def needs_database(arguments: list[str]) -> bool:
    commands = get_commands()
    if not arguments or arguments[0] not in commands.keys() - WITHOUT_DATABASE or {"-h", "--help"} & set(arguments):
        return False
    command = load_command_class(commands[arguments[0]], arguments[0])
    return bool(getattr(command, "needs_database", lambda _: True)(arguments[1:]))


def run(arguments: list[str]) -> None:
    django.setup()
    gc.set_threshold(50_000)  # an import makes millions of small objects, and the default rescans them all the time
    with ExitStack() as stack:
        if needs_database(arguments):
            stack.enter_context(database.running())
            if arguments[0] not in WITHOUT_MIGRATING:
                database.prepare()
        execute_from_command_line(["idiomine", *arguments])


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "idiomine.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # corpus text fits no narrower locale
    for number in (signal.SIGTERM, signal.SIGINT):  # a shell starts a background command with the second ignored
        signal.signal(number, signal.default_int_handler)  # unwind, so that the database is left properly
    try:
        run(sys.argv[1:])
    except UserError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
    except OperationalError as error:
        sys.exit(f"Error: the database cannot be used: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
