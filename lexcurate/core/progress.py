"""How a long job reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""A function that takes the name of the current stage, and the share of the job that is done, from 0 to 1.

Only the job's own thread may call it: the worker's reports to the app would otherwise run together.
"""


def silent(stage: str, done: float) -> None:
    """Report to nobody."""


def progress_between(progress: Progress, start: float, end: float) -> Progress:
    """Return a `Progress` for one step of a job. As the step counts from 0 to 1, the job goes from start to end."""

    def report(stage: str, done: float) -> None:
        progress(stage, start + (end - start) * done)

    return report
