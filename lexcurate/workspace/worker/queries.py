"""How the app puts a question about a selection to a worker: a function and its arguments, and a file for the result.

The result's arrays are mapped from that file and never copied, so a view of millions of rows costs the app nothing.
"""

import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lexcurate.core.progress import Progress
from lexcurate.ranking.selection import Selection
from lexcurate.review.scan import reporting_to
from lexcurate.storage.files import mapped_file, release_pages

_ALIGNMENT = 64

Extents = list[tuple[int, int]]
"""Where the pickle, and then each of its arrays, starts and stops in the file."""


def encode_query(question: Callable[..., object], *arguments: object) -> str:
    return pickle.dumps((question, arguments)).hex()


class Answerer:
    def __init__(self) -> None:
        self._selection: Selection | None = None

    def answer(self, progress: Progress, selection: dict[str, Any], question: str, file: str) -> Extents:
        self._selection = Selection.from_json(selection, self._selection)
        function, arguments = pickle.loads(bytes.fromhex(question))
        try:
            with reporting_to(progress):
                return _write(Path(file), function(self._selection, *arguments))
        finally:
            release_pages()


def read_answer(path: Path, extents: Extents) -> Any:
    whole = memoryview(mapped_file(path))
    pickled, *arrays = (whole[start:stop] for start, stop in extents)
    return pickle.loads(pickled, buffers=arrays)


def _write(path: Path, result: object) -> Extents:
    arrays: list[pickle.PickleBuffer] = []
    pickled, extents = pickle.dumps(result, protocol=5, buffer_callback=arrays.append), []
    # The app makes the file and removes it, so one that it has given up on is not made again.
    with path.open("r+b") as file:
        for piece in (memoryview(pickled), *(array.raw() for array in arrays)):
            file.write(bytes(-file.tell() % _ALIGNMENT))
            extents.append((file.tell(), file.tell() + len(piece)))
            file.write(piece)
    return extents
