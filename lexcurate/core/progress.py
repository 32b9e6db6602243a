"""How long jobs report on themselves."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called from the job's own thread, with the name of the current stage and the share of the job that is done."""


def silent(stage: str, done: float) -> None:
    """Report to nobody."""


def progress_between(progress: Progress, start: float, end: float) -> Progress:
    """Let a step count from 0 to 1 while it fills only its own stretch of the bar."""
    return lambda stage, done: progress(stage, start + (end - start) * done)
