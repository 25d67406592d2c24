"""Keeps the web server and the workers running."""

import logging
import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)


@dataclass
class Child:
    name: str
    arguments: list[str]
    """A Python module and its arguments."""
    environment: dict[str, str] = field(default_factory=dict)
    stop_signal: signal.Signals = signal.SIGTERM
    process: subprocess.Popen[bytes] | None = None

    def keep_running(self) -> None:
        if self.process and self.process.poll() is None:
            return
        if self.process:
            logger.warning("The %s stopped with status %s; starting it again.", self.name, self.process.returncode)
            self.stop()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "idiomine.services.child", *self.arguments],
            stdin=subprocess.PIPE,
            env={**os.environ, **self.environment},
            start_new_session=True,
        )

    def stop(self) -> None:
        if not self.process:
            return
        self.process.send_signal(self.stop_signal)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.communicate()
        self.process = None


def web_server(host: str, port: int, allowed_hosts: str) -> Child:
    # Each thread holds a database connection, so their number is fixed.
    options = f"--interface wsgi --workers {min(os.cpu_count() or 1, 4)} --blocking-threads 6 --log-level error"
    arguments = ["granian", *options.split(), "--respawn-failed-workers", "--host", host, "--port", str(port)]
    return Child("web server", [*arguments, "idiomine.wsgi:application"], {"IDIOMINE_ALLOWED_HOSTS": allowed_hosts})


def worker(queue: str) -> Child:
    # A job resumes from its checkpoint, so there is nothing to wait for when stopping.
    return Child(f"{queue} worker", ["idiomine", "worker", "--queue", queue], stop_signal=signal.SIGKILL)
