"""Workers report to the database, which is all that they are sure to share with the web server."""

import logging
import os
import socket
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import DatabaseError, InterfaceError, connection
from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import Now

from projects.models import Job, Queue, Role, User, Worker

logger = logging.getLogger(__name__)
REPORT_SECONDS = 5
SILENCE = timedelta(seconds=30)
FAILURES = 20


def own_name() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def keep_reporting(queues: list[str], device: str) -> None:
    """For a thread of its own, since a job can keep the main one for hours."""
    while True:
        try:
            Worker.objects.filter(seen_at__lt=Now() - SILENCE).delete()
            Worker.objects.update_or_create(
                name=own_name(), defaults={"queues": queues, "device": device, "seen_at": Now()}
            )
        except (DatabaseError, InterfaceError) as error:
            logger.warning("The database does not answer: %s", error)
            connection.close()
        time.sleep(REPORT_SECONDS)


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=Now() - SILENCE).order_by("queues", "name")


def one_runs_here() -> bool:
    return alive().filter(name__endswith=f"@{socket.gethostname()}").exists()


@dataclass(frozen=True)
class Backlog:
    queue: str
    workers: int
    running: int
    waiting: int
    waiting_since: datetime | None


@dataclass(frozen=True)
class Status:
    workers: list[Worker]
    queues: list[Backlog]
    running: list[Job]
    failed: list[Job]


def status(user: User) -> Status:
    """The counts cover all projects, but a lead sees only the jobs of their own."""
    workers, waiting = list(alive()), Q(state=Job.State.QUEUED)
    queues = [
        Backlog(
            queue,
            sum(queue in each.queues for each in workers),
            **Job.objects.filter(queue=queue, state__in=Job.UNFINISHED).aggregate(
                running=Count("pk", filter=~waiting),
                waiting=Count("pk", filter=waiting),
                waiting_since=Min("created_at", filter=waiting),
            ),
        )
        for queue in Queue.values
    ]
    led = Q() if user.is_superuser else Q(project__in=user.memberships.filter(role=Role.LEAD).values("project"))
    jobs = Job.objects.filter(led, parent=None).exclude(project__removed=True).select_related("project")
    return Status(
        workers,
        queues,
        list(jobs.filter(state=Job.State.RUNNING)),
        list(jobs.filter(state=Job.State.FAILED)[:FAILURES]),
    )
