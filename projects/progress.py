"""How long work reports on itself, whether a job or a command runs it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage, the units done and their total. It may raise to stop the work."""


def silent(stage: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
