"""A selection on its way into a plain format: its entries with all that ships with them, and what is held back."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

if TYPE_CHECKING:  # Reading an export back must not wait for the ranking's imports.
    from lexcurate.ranking.selection import Selection

_MOST_LISTED = 1000
"""The manifest names at most this many omissions. It counts them all."""
_HELD_BACK = "is harmful or rejected"
_NO_TEXTS = pl.lit([], pl.List(pl.String))


class Shipment:
    """Hands a writer the entries a batch at a time, and meanwhile keeps the manifest's account of them."""

    def __init__(self, selection: "Selection") -> None:
        self.selection = selection
        self.warnings: list[str] = []
        """A writer may add to these."""
        self.left_out: list[dict[str, Any]] = []
        """The first of the synonyms that are held back: `list`, `entry`, `synonym` and `reason`."""
        self._held_back_counts: Counter[str] = Counter()

    def between(self, name: str, start: int, stop: int) -> Iterator[pl.DataFrame]:
        """Yield the table of `with_shipped_texts`, in batches, for a list's ranks after `start` and up to `stop`."""
        for batch in self.selection.ranked(name).between(start, stop):
            entries = with_shipped_texts(self.selection, self.selection.with_outcome(name, batch))
            self._note_held_back(name, entries)
            yield entries

    def left_out_counts(self) -> list[dict[str, Any]]:
        """Return how many synonyms each list holds back, as the manifest gives it."""
        return [
            {"list": name, "kind": "synonym", "reason": _HELD_BACK, "count": count}
            for name, count in sorted(self._held_back_counts.items())
        ]

    def _note_held_back(self, name: str, entries: pl.DataFrame) -> None:
        held_back = entries.select("entry", "held_back").filter(pl.col("held_back").list.len() > 0).explode("held_back")
        if held_back.is_empty():
            return
        self._held_back_counts[name] += len(held_back)
        for entry, synonym in held_back.head(_MOST_LISTED - len(self.left_out)).iter_rows():
            self.left_out.append({"list": name, "entry": entry, "synonym": synonym, "reason": _HELD_BACK})


def with_shipped_texts(selection: "Selection", entries: pl.DataFrame) -> pl.DataFrame:
    """Return a table of `Selection.describe`, of any lists, with the columns of `Selection.with_aliases`.

    Those are worked out for the kept entries only. The others have all their synonyms, and no other texts. Neither
    they nor `ids` are ever null.
    """
    entries = entries.with_columns(pl.col("ids").fill_null([]), index=pl.int_range(pl.len()))
    is_kept = pl.col("kept").fill_null(False)
    kept_by_list = entries.filter(is_kept).partition_by("list")
    tables = [selection.with_aliases(kept["list"][0], kept, whole_words=False) for kept in kept_by_list]

    not_kept = entries.filter(~is_kept).with_columns(
        pl.col("synonyms").fill_null([]), spellings=_NO_TEXTS, unseen_spellings=_NO_TEXTS, held_back=_NO_TEXTS
    )
    entries = pl.concat([*(table.select(not_kept.columns) for table in tables), not_kept])
    if not entries["index"].is_sorted():
        entries = entries.sort("index")
    return entries.drop("index")


def all_spellings() -> pl.Expr:
    """Return the spellings that ship in a plain format, which has room for the unseen ones too."""
    return pl.concat_list("spellings", "unseen_spellings")
