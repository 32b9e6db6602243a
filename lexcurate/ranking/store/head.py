"""A store's head on disk: a file a column, so that reading some places costs the same however many there are."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, offsets_of, ranges
from lexcurate.storage.files import ArrayWriter, mapped_array, read_json, write_json
from lexcurate.text.tokens import byte_slices

_NUMBERS = {
    **dict.fromkeys(("row", "count"), np.int64),
    **dict.fromkeys(("score", "odds", "leverage", "context_certainty"), np.float32),
    "key": np.uint64,
    "spelling": np.uint32,
}
_TEXTS = ("entry", "variants", "synonyms")
_WORTH_COPYING_ALL = 16
"""Picking a byte out costs about as much as copying this many in a run."""


class Head:
    """An entry's number in it is its *place*. Places are in the order of their rows."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._columns: dict[str, Array] = {}
        totals = read_json(folder / "totals.json")
        self.seen: int = totals["seen"]
        """How many entries the logs match."""
        self.vector_rank: int = round(totals["leverage"])
        """Of the vectors, which is what their leverage adds up to."""

    def __len__(self) -> int:
        return len(self["row"])

    def __getitem__(self, name: str) -> Array:
        """`row`, `key`, `spelling`, `score`, `count`, `odds`, `context_certainty`, or `leverage`, which may be NaN."""
        if name not in self._columns:
            self._columns[name] = mapped_array(self._folder, name)
        return self._columns[name]

    def take(self, places: Array, columns: Sequence[str]) -> pl.DataFrame:
        return pl.DataFrame(
            {name: self._texts(name, places) if name in _TEXTS else self[name][places] for name in columns}
        )

    def _texts(self, name: str, places: Array) -> pl.Series:
        offsets = self[f"{name}-offsets"]
        starts, sizes = offsets[places], offsets[places + 1] - offsets[places]
        letters, starts = _letters_of(self[name], starts, sizes)
        return byte_slices(letters.tobytes(), starts, sizes).cast(pl.String).set(pl.Series(sizes == 0), None)


def _letters_of(letters: Array, starts: Array, sizes: Array) -> tuple[Array, Array]:
    """Enough bytes to hold the texts, and where each now starts."""
    packed = offsets_of(sizes)
    if packed[-1] and (stop := (starts + sizes).max()) - starts.min() < _WORTH_COPYING_ALL * packed[-1]:
        return letters[starts.min() : stop], starts - starts.min()
    return letters[ranges(starts, sizes)], packed[:-1]


def write_columns(folder: Path, pieces: Iterable[pl.DataFrame]) -> None:
    folder.mkdir()
    types = _NUMBERS | dict.fromkeys(_TEXTS, np.uint8) | {f"{name}-offsets": np.int64 for name in _TEXTS}
    written, seen, leverage = dict.fromkeys(_TEXTS, 0), 0, 0.0
    with ArrayWriter(folder, **types) as writer:
        writer.append(**{f"{name}-offsets": np.zeros(1) for name in _TEXTS})
        for piece in pieces:
            writer.append(**{name: piece[name].to_numpy() for name in _NUMBERS})
            for name in _TEXTS:
                letters, ends = _packed(piece[name])
                writer.append(**{name: letters, f"{name}-offsets": written[name] + ends})
                written[name] += len(letters)
            seen += int((piece["count"] > 0).sum())
            leverage += float(piece["leverage"].cast(pl.Float64).fill_nan(None).sum())
    write_json(folder / "totals.json", {"seen": seen, "leverage": leverage})


def _packed(texts: pl.Series) -> tuple[Array, Array]:
    """The texts' bytes, end to end, and where each ends. A null takes none."""
    letters = np.frombuffer(texts.str.join("").cast(pl.Binary).item(), np.uint8)
    return letters, offsets_of(texts.str.len_bytes().fill_null(0).to_numpy())[1:]
