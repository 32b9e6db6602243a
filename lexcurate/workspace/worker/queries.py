"""Slow questions about a selection, which the app hands to a worker.

A query is a pickled function and its arguments. The worker writes the result to a file, and the app maps the result's
arrays from there without copying them, so a view of millions of rows costs it no memory.
"""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lexcurate.core.files import writing
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress
from lexcurate.ranking.selection import Selection
from lexcurate.review.scan import reporting_to
from lexcurate.review.table.view import View, ViewSpec
from lexcurate.storage.maps import mapped_file, release_pages

_ALIGNMENT = 64
"""Each array starts at a multiple of this many bytes, as NumPy is slow on those that are not aligned."""

Extents = list[tuple[int, int]]
"""The offsets at which the pickle, and then each of its arrays, starts and stops in the file."""


def encode_query(function: Callable[..., object], *arguments: object) -> str:
    """Return a text that asks a worker for `function(selection, *arguments)`."""
    return pickle.dumps((function, arguments)).hex()


def compared_view(selection: Selection, spec: ViewSpec, layout: Layout) -> View:
    """The query for the view of `new` or `changed`."""
    from lexcurate.workspace.jobs.shipped import build_compared_view  # The app names this query, but never runs it.

    return build_compared_view(selection, spec, layout)


def read_answer(path: Path, extents: Extents) -> Any:
    """Return the result that a worker wrote, with its arrays still in the file."""
    content = memoryview(mapped_file(path))
    pieces = [content[start:stop] for start, stop in extents]
    return pickle.loads(pieces[0], buffers=pieces[1:])


class QueryServer:
    """The worker's end. It holds on to the last selection, so that the next query finds its files already open."""

    def __init__(self) -> None:
        self._selection: Selection | None = None
        self._generation = 0

    def keep_only(self, generation: int) -> None:
        """Drop the selection if it is of an earlier generation. The app starts a new one when files may be damaged."""
        if generation != self._generation:
            self._generation = generation
            self._selection = None

    def run(self, query: str, selection: dict[str, Any], answer_file: Path, progress: Progress) -> Extents:
        """Answer an encoded query about a selection, which comes as JSON."""
        self._selection = Selection.from_json(selection, self._selection)
        function, arguments = pickle.loads(bytes.fromhex(query))
        try:
            with reporting_to(progress):
                return _write_answer(answer_file, function(self._selection, *arguments))
        finally:
            release_pages()


def _write_answer(path: Path, result: object) -> Extents:
    arrays: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(result, protocol=5, buffer_callback=arrays.append)
    pieces = [memoryview(pickled), *(array.raw() for array in arrays)]

    extents = []
    # The app makes the file and removes it. "r+b" does not make it again if the app has given up on it.
    with writing(path), path.open("r+b") as file:
        for piece in pieces:
            padding = -file.tell() % _ALIGNMENT
            file.write(bytes(padding))
            start = file.tell()
            file.write(piece)
            extents.append((start, file.tell()))
    return extents
