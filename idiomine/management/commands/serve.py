import ipaddress
import logging
import os
import signal
import socket
import time
from argparse import ArgumentParser
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from idiomine import demo
from idiomine.services import database, supervisor
from projects import accounts, jobs
from projects.commands import Command as BaseCommand
from projects.errors import UserError
from projects.models import Queue

logger = logging.getLogger(__name__)
SWEEP_SECONDS = 2
START_SECONDS = 120


class Command(BaseCommand):
    help = "Run the database, the web server and a worker per queue, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a demo project, the first time")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets colleagues in")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-workers", action="store_true", help="when they run elsewhere")

    def handle(self, *args: Any, **options: Any) -> None:
        host, port = _free_address(options["host"], options["port"]), options["port"]
        address = ipaddress.ip_address(host)
        # Without IDIOMINE_URL, nobody has said by which names colleagues reach this machine.
        any_name = not address.is_loopback and not settings.IDIOMINE_URL
        allowed = os.environ.get("IDIOMINE_ALLOWED_HOSTS", "*" if any_name else host)
        login = accounts.first_login()
        if options["demo"]:
            demo.create(accounts.first_superuser())
        queues = [] if options["no_workers"] else Queue.values
        children = [supervisor.web_server(host, port, allowed), *map(supervisor.worker, queues)]
        try:
            for child in children:
                child.keep_running()
            _wait_until_ready(
                ("127.0.0.1" if address.version == 4 else "::1") if address.is_unspecified else host, port
            )
            name = socket.gethostname() if address.is_unspecified else f"[{host}]" if address.version == 6 else host
            self._greet(settings.IDIOMINE_URL or f"http://{name}:{port}", login)
            while True:
                _tend(children)
                time.sleep(SWEEP_SECONDS)
        except KeyboardInterrupt:
            self.stderr.write("Stopping.", str)
        finally:
            for number in (signal.SIGINT, signal.SIGTERM):  # make passes Ctrl-C on a second time
                signal.signal(number, signal.SIG_IGN)
            for child in children:
                child.stop()

    def _greet(self, address: str, login: tuple[str, str] | None) -> None:
        self.stdout.write(f"Idiomine is running at {address}/")
        if login:
            self.stdout.write(f"  Username: {login[0]}\n  Password: {login[1]}")
        else:
            name = accounts.first_superuser().username
            self.stdout.write(f"  Log in as {name}. For a new password, run: idiomine changepassword {name}")
        self.stdout.write("Ctrl-C stops it.")
        self.stdout.flush()


def _free_address(host: str, port: int) -> str:
    """The host's IP address. Granian shares its port, so a second server would not notice the first."""
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            address: str = probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot listen on {host}:{port}: {error}. Choose another --port or --host.") from error
    if not port:
        raise UserError("Choose a --port from 1 to 65535.")
    return address


def _wait_until_ready(host: str, port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError, HTTPException):
            client = HTTPConnection(host, port, timeout=10)
            client.request("GET", "/healthz", headers={"Host": "localhost", "Connection": "close"})
            if client.getresponse().status == 200:
                return
        time.sleep(0.2)
    raise UserError("The web server did not start. Its messages are above.")


def _tend(children: list[supervisor.Child]) -> None:
    try:
        jobs.sweep()
    except (DatabaseError, InterfaceError) as error:
        logger.warning("The database does not answer: %s", error)
        connection.close()
        database.revive()
    for child in children:
        child.keep_running()
