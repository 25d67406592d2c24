import os
import socket
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning

from idiomine.celery import app
from projects import jobs
from projects.commands import Command as BaseCommand
from projects.models import Queue


class Command(BaseCommand):
    help = "Run a worker alone, for example on a machine with a GPU."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", action="append", choices=Queue.values, help="by default, every queue")

    def handle(self, *args: Any, **options: Any) -> None:
        # Containers run as root. Celery's warning is about pickled messages, and ours hold one number in JSON.
        warnings.simplefilter("ignore", SecurityWarning)
        jobs.sweep()
        worker = app.Worker(
            queues=options["queue"] or Queue.values,
            hostname=f"{os.getpid()}@{socket.gethostname()}",
            pool="solo",  # torch hangs in a forked process
            quiet=True,
            loglevel="WARNING",
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
