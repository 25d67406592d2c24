"""A real `idiomine serve`, and annotators who send it what the sheet sends."""

import json
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil
import requests

from benchmarks.common import DATA
from tests.processes import Site, wait_for

LINES = 30_000
CSRF = "b" * 32


def lines(count: int = LINES) -> Iterator[dict[str, Any]]:
    """MAGPIE's sentences without their labels, over and over."""
    rows = [json.loads(line) for line in (DATA / "instances/magpie.jsonl").read_text().splitlines()]
    for number, row in enumerate(islice(cycle(rows), count)):
        yield {"id": str(number), **{key: row[key] for key in ("tokens", "span", "expression")}}


def write_lines(path: Path, count: int = LINES) -> Path:
    with path.open("w") as out:
        out.writelines(json.dumps(row) + "\n" for row in lines(count))
    return path


def postmaster(home: Path) -> psutil.Process:
    return psutil.Process(int((home / "postgres/data/postmaster.pid").read_text().split()[0]))


def cpu_seconds(*roots: psutil.Process) -> float:
    """Of those processes and all below them, living or ended."""
    total = 0.0
    for process in {each for root in roots for each in (root, *root.children(recursive=True))}:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def cost(work: Callable[[], object], *roots: psutil.Process) -> float:
    before = cpu_seconds(*roots)
    work()
    time.sleep(0.1)  # until a database connection that was closed has been reaped
    return cpu_seconds(*roots) - before


class Refused(Exception):
    pass


class Annotator:
    """One request for each judgment, and one for each further sheet."""

    def __init__(self, port: int, address: str, session: str) -> None:
        self.connection, self.address, self.session = HTTPConnection("127.0.0.1", port, timeout=20), address, session
        self.open: list[int] = []
        self.after = 0

    def post(self, path: str, **body: object) -> Any:
        headers = {"Cookie": f"sessionid={self.session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        headers |= {"Accept": "application/json", "Content-Type": "application/json"}
        self.connection.request("POST", f"{self.address}sheet/{path}/", json.dumps(body).encode(), headers)
        response = self.connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise Refused(response.status)
        return json.loads(content)

    def top_up(self) -> None:
        if not self.open:
            self.open = [line["id"] for line in self.post("lines", after=self.after)["lines"]]
            self.after = self.open[-1] if self.open else self.after

    def draft(self, count: int = 1) -> list[dict[str, Any]]:
        """Of every ten items, annotators may differ on one."""
        chosen, self.open = self.open[:count], self.open[count:]
        ids = [uuid.uuid4() for _item in chosen]
        labels = [
            "literal" if item % 10 == 0 and id.int % 2 else "idiomatic" for item, id in zip(chosen, ids, strict=True)
        ]
        return [
            {"id": id.hex, "item": item, "answers": {"reading": label}, "milliseconds": 1000}
            for id, item, label in zip(ids, chosen, labels, strict=True)
        ]

    def save(self, saves: list[dict[str, Any]]) -> None:
        if errors := [each["error"] for each in self.post("save", saves=saves)["receipts"] if each["error"]]:
            raise ValueError(errors)

    def judge(self, count: int = 1) -> None:
        self.top_up()
        self.save(self.draft(count))


class Server:
    def __init__(self, site: Site) -> None:
        from projects import accounts, tokens

        self.site, self.lead, self.api = site, accounts.first_superuser(), requests.Session()
        self.api.trust_env = False
        self.api.headers["Authorization"] = f"Bearer {tokens.issue(self.lead, 'Benchmark')[1]}"

    def cost(self, work: Callable[[], object]) -> float:
        """In CPU seconds of the web server, the workers and the database."""
        return cost(work, psutil.Process(self.site.server.pid), postmaster(self.site.home))

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        response = self.api.request(method, f"{self.site.url}/api/v1/{path}/", **options)
        response.raise_for_status()
        return response

    def project(self, name: str, annotators: int) -> str:
        from projects.models import Project, Role, User

        slug = self.call("POST", "projects", json={"name": name, "language": "en"}).json()["slug"]
        for number in range(annotators):
            user = User.objects.get_or_create(username=f"annotator-{number}")[0]
            Project.objects.get(slug=slug).memberships.create(user=user, role=Role.ANNOTATOR)
        return slug

    def start_import(self, slug: str, path: Path) -> int:
        with path.open("rb") as stream:
            upload = self.call("POST", f"projects/{slug}/uploads", files={"file": stream}).json()["id"]
        return self.call("POST", f"projects/{slug}/uploads/{upload}/import", json={}).json()["id"]

    def bring(self, slug: str, path: Path) -> None:
        """Upload and import a file, and start a campaign on all of it with an overlap of two."""
        from projects.models import Job, Membership, Role

        job = f"projects/{slug}/jobs/{self.start_import(slug, path)}"
        wait_for(lambda: time.sleep(0.5) or self.call("GET", job).json()["state"] not in Job.UNFINISHED, 3600)
        people = list(Membership.objects.filter(project__slug=slug, role=Role.ANNOTATOR).values_list("user", flat=True))
        self.call("POST", f"projects/{slug}/campaigns", json={"name": "Timed", "annotators": people, "overlap": 2})

    def annotators(self, slug: str) -> list[Annotator]:
        from django.test import Client

        from annotation.models import Campaign

        campaign, found = Campaign.objects.get(project__slug=slug), []
        for part in campaign.annotators.all():
            (client := Client()).force_login(part.user)
            found.append(Annotator(self.site.port, campaign.get_absolute_url(), client.cookies["sessionid"].value))
        return found

    def judgment_cost(self, annotators: list[Annotator], count: int = 2_000) -> float:
        """In CPU milliseconds, with its share of getting the next lines. They take turns."""

        def judge(times: int) -> None:
            for annotator in islice(cycle(annotators), times):
                annotator.judge()

        judge(100)
        return 1000 * self.cost(lambda: judge(count)) / count


@contextmanager
def serving(home: Path, **environment: str) -> Iterator[Server]:
    """Inside `installation`. Two scripts that never pause would pass the limit on requests."""
    from projects import workers

    site = Site(home, IDIOMINE_REQUESTS_PER_MINUTE="1000000", **environment)
    site.serve()
    try:
        wait_for(lambda: workers.alive().count() == 2)
        yield Server(site)
    finally:
        site.stop()
        print(f"The server's log is {site.log}", file=sys.stderr)
