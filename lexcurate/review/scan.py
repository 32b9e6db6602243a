"""Long passes over a list go a block at a time, and report in between, which is also where they can be stopped."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from lexcurate.algorithms.arrays import slices
from lexcurate.core.progress import Progress, silent

Item = TypeVar("Item")

ROWS_AT_ONCE = 500_000
_progress: ContextVar[Progress] = ContextVar("progress", default=silent)


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """To stop the work, `progress` raises."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


def report(stage: str, done: float) -> None:
    _progress.get()(stage, done)


def paced(stage: str, items: Sequence[Item]) -> Iterator[Item]:
    for number, item in enumerate(items):
        report(stage, number / len(items))
        yield item


def blocks(stage: str, length: int) -> Iterator[slice]:
    """There is always at least one."""
    return paced(stage, slices(length, ROWS_AT_ONCE))
