"""A selection on its way into a plain format: its entries with all that ships with them, and what is held back."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import polars as pl

from lexcurate.core.display import counted
from lexcurate.exports.manifest import HELD_BACK
from lexcurate.exports.memory_plan import batches_between

if TYPE_CHECKING:  # Reading an export back must not wait for the ranking's imports.
    from lexcurate.ranking.selection import Selection

_MOST_LISTED = 1000
"""The manifest names at most this many omissions. It counts them all."""
_NO_TEXTS = pl.lit([], pl.List(pl.String))


class Shipment:
    """Hands a writer the entries a batch at a time, and meanwhile keeps the manifest's account of them."""

    def __init__(self, selection: "Selection") -> None:
        self.selection = selection
        self.warnings: list[str] = []
        """A writer may add to these."""
        self.left_out: list[dict[str, Any]] = []
        """The first of the texts that are held back: `list`, `entry`, `synonym` or `spelling`, and `reason`."""
        self._held_back_counts: Counter[tuple[str, str]] = Counter()

    def between(self, name: str, start: int, stop: int) -> Iterator[pl.DataFrame]:
        """Yield the table of `with_shipped_texts`, in batches, for a list's ranks after `start` and up to `stop`."""
        for batch in batches_between(self.selection, name, start, stop):
            entries = with_shipped_texts(self.selection, self.selection.with_outcome(name, batch))
            self._note_held_back(name, entries.with_columns(listed=batch["synonyms"]))
            yield entries

    def left_out_counts(self) -> list[dict[str, Any]]:
        """Return how many synonyms and spellings each list holds back, as the manifest gives it."""
        return [
            {"list": name, "kind": kind, "reason": HELD_BACK, "count": count}
            for (name, kind), count in sorted(self._held_back_counts.items())
        ]

    def held_back_warnings(self) -> list[str]:
        """Return a warning for each list that holds back synonyms, which the user gave and will look for."""
        return [
            f"{name}: left out {counted(count, 'synonym')} ({HELD_BACK}). See left_out in manifest.json."
            for (name, kind), count in sorted(self._held_back_counts.items())
            if kind == "synonym"
        ]

    def _note_held_back(self, name: str, entries: pl.DataFrame) -> None:
        """Note what some entries hold back, given all their synonyms as `listed`."""
        held_back = entries.select("entry", "held_back", "listed").filter(pl.col("held_back").list.len() > 0)
        if held_back.is_empty():
            return
        # By a join, since a copy of an entry's synonyms beside each of its texts would grow with their square.
        synonyms = held_back.select("entry", held_back="listed", kind=pl.lit("synonym")).explode("held_back").unique()
        held_back = held_back.drop("listed").explode("held_back")
        held_back = held_back.join(synonyms, ["entry", "held_back"], "left", maintain_order="left")
        held_back = held_back.with_columns(pl.col("kind").fill_null("spelling"))
        for kind, count in held_back["kind"].value_counts().iter_rows():
            self._held_back_counts[name, kind] += count
        for entry, text, kind in held_back.head(_MOST_LISTED - len(self.left_out)).iter_rows():
            self.left_out.append({"list": name, "entry": entry, kind: text, "reason": HELD_BACK})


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
