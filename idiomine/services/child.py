"""Runs a module, and ends its whole process group when the supervisor goes, however it goes.

The supervisor holds the other end of standard input, which the kernel closes even after a kill -9.
"""

import os
import runpy
import signal
import sys
import threading


def _follow_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_follow_supervisor, daemon=True).start()
    sys.argv = sys.argv[1:]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
