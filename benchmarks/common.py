import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corpus.formats.files import InputFile
from detection.mice.cache import VectorCache
from detection.mice.examples import Example, sample
from detection.mice.files import read_examples
from detection.mice.vectors import Runtime

DATA = Path(os.environ.get("IDIOMINE_SHARED", "../shared")).resolve() / "data"
KEPT = Path(tempfile.gettempdir()) / "idiomine-benchmarks"
"""The home of the benchmarks that share their vectors, since encoding takes most of their time."""


@contextmanager
def installation() -> Iterator[Path]:
    """A throwaway home with its database running. Import the product's models only inside it."""
    with tempfile.TemporaryDirectory(prefix="idiomine-benchmark-") as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"IDIOMINE_HOME": folder, "DJANGO_SETTINGS_MODULE": "idiomine.settings"}
        import django

        django.setup()
        from idiomine.services import database

        with database.running():
            database.prepare()
            yield Path(folder)


def command(*arguments: object) -> tuple[float, float]:
    """Run `idiomine`, and return its seconds and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "idiomine", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"idiomine {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def result_of(*arguments: object) -> Any:
    """Run a command that needs no database, and return what it prints with `--json`."""
    line = [sys.executable, "-m", "idiomine", *map(str, arguments), "--json"]
    return json.loads(subprocess.check_output(line, env=os.environ | {"IDIOMINE_HOME": str(KEPT)}))


def kept_runtime() -> Runtime:
    return Runtime(VectorCache(KEPT / "cache/vectors.sqlite", 4 * 2**30))


def examples_of(name: str) -> list[Example]:
    return list(read_examples([InputFile(DATA / f"instances/{name}.jsonl")]))


def at_most(count: int, examples: Sequence[Example]) -> list[Example]:
    """A seeded sample of each expression's instances."""
    groups = defaultdict(list)
    for each in examples:
        groups[each.key].append(each)
    return [each for group in groups.values() for each in sample(group, count, 0)]


def client_of(name: str) -> Any:
    """A logged-in superuser, whose requests pass through all the middleware but no socket."""
    from django.test import Client

    from projects.models import User

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get_or_create(username=name, is_superuser=True)[0])
    return client


def timed(request: Callable[[], Any], times: int = 7) -> str:
    """The median of several runs of a request, and apart from it the first, which fills the caches."""
    durations = []
    for _ in range(times + 1):
        start = time.perf_counter()
        response = request()
        durations.append(1000 * (time.perf_counter() - start))
        if response.status_code != 200 or b'role="alert"' in response.content:
            sys.exit(f"The request failed with status {response.status_code}")
    return f"{statistics.median(durations[1:]):,.0f} ms (first {durations[0]:,.0f} ms)"
