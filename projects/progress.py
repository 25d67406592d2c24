"""How long work reports on itself, whether a job or a command runs it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage, the units done and their total. It may raise to stop the work."""


def silent(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


def within(progress: Progress, start: int, size: int, total: int, stage: str = "") -> Progress:
    """For a part of the work that covers `size` of the whole's units, from `start` on."""
    return lambda own, done, own_total: progress(stage or own, start + size * done // max(own_total, 1), total)
