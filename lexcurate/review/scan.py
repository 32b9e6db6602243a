"""Passes over a long list, which go a batch at a time and report progress between batches.

The progress callback is held in a context variable, so that the functions in between need not pass it on. A pass is
cancelled by a callback that raises.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from lexcurate.algorithms.arrays import slices
from lexcurate.core.progress import Progress, silent

Item = TypeVar("Item")

ROWS_AT_ONCE = 500_000
"""The size of a batch. It bounds a pass's working memory, and the wait before a cancellation takes effect."""

_progress: ContextVar[Progress] = ContextVar("progress", default=silent)


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """Send the progress of every pass inside the `with` block to this callback."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)


def report_progress(stage: str, done: float) -> None:
    """Tell the current callback what share of a stage is done, from 0 to 1."""
    progress = _progress.get()
    progress(stage, done)


def with_progress(stage: str, items: Sequence[Item]) -> Iterator[Item]:
    """Yield the items, and report progress before each."""
    for index, item in enumerate(items):
        report_progress(stage, index / len(items))
        yield item


def batch_slices(stage: str, length: int) -> Iterator[slice]:
    """Yield slices that cover `length` items, reporting progress. There is at least one, even of no items."""
    return with_progress(stage, slices(length, ROWS_AT_ONCE))
