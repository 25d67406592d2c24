"""The product as its users run it: `idiomine` commands in processes of their own."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import psycopg

from idiomine.home import runtime_folder

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
GENERATOR = "google/flan-t5-small"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


class Site:
    def __init__(self, home, **environment):
        self.home = home
        self.log = home.with_suffix(".log")
        self.environment = {**os.environ, "IDIOMINE_HOME": str(home), **environment}
        self.environment["DJANGO_SETTINGS_MODULE"] = "idiomine.settings"
        self.server = None
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def run(self, *arguments, ok=True):
        command = [sys.executable, "-m", "idiomine", *map(str, arguments)]
        result = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=1800)
        assert "Traceback" not in result.stderr, result.stderr
        assert (result.returncode == 0) == ok, result.stderr
        return result

    def python(self, code):
        return self.run("shell", "-v0", "-c", code).stdout.strip()

    def serve(self, *arguments):
        command = [sys.executable, "-m", "idiomine", "serve", "--port", str(self.port), *arguments]
        with self.log.open("w") as log:
            self.server = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)
        wait_for(lambda: "Ctrl-C" in self.log.read_text() or self.server.poll() is not None)
        assert self.server.poll() is None, self.log.read_text()
        if printed := re.search(r"Password: (\S+)", self.log.read_text()):
            self.password = printed[1]

    @contextmanager
    def worker(self, queue):
        command = [sys.executable, "-m", "idiomine", "worker", "--queue", queue]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL) as process:
            try:
                yield
            finally:
                process.terminate()

    def children(self, *words):
        children = psutil.Process(self.server.pid).children(recursive=True)
        return [child for child in children if child.status() != "zombie" and set(words) <= set(child.cmdline())]

    def connect(self):
        host = str(runtime_folder(self.home.resolve()) / "socket")
        return psycopg.connect(host=host, port=5432, user="idiomine", dbname="postgres", autocommit=True)

    def sql(self, query, *parameters):
        with self.connect() as connection:
            cursor = connection.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description else None

    def stop(self):
        if self.server and self.server.poll() is None:
            self.server.send_signal(signal.SIGTERM)
            self.server.wait(60)
