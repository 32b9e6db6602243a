"""The effects of decisions: the undecided entries and aliases that they moved into the kept set, or out of it.

Only a list's head and its moved rows are compared one by one. The other rows are in their stored order in any ranking,
and have no matches, so those of them that crossed the cut are one run, which is counted without being read.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Rows, distinct
from lexcurate.algorithms.order import Order
from lexcurate.core.display import counted
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import HARMLESS_FIT
from lexcurate.review.row_status import row_status

MOST_LISTED = 200
_FEWEST_MATCHES_TO_TELL = 10
"""Nearly every decision moves some entry across the cut, if only to make room. Fewer matches than this are no news."""
_FEWEST_FALSE_TO_WARN = 20
_SHARE_FALSE_TO_WARN = 0.01
"""Of the matches that the changed lists kept before."""

_CROSSINGS = pl.Schema(
    {"list": pl.String, "row": pl.Int64, "entered": pl.Boolean, "count": pl.Int64, "was": pl.Float64, "fit": pl.Float64}
)


@dataclass(frozen=True)
class Crossing:
    """An undecided entry or alias that entered the kept set, or left it."""

    list: str
    entry: str
    key: int
    synonym_of: str | None
    entered: bool
    count: int
    fit_before: float
    fit: float


class Tally(NamedTuple):
    entries: int
    matches: int


@dataclass(frozen=True)
class Effects:
    """What crossed the cut between two selections. An alias that crossed with its entry counts only as that entry."""

    entered: Tally
    left: Tally
    likely_false: int
    """Of the matches that entered. It goes by each text's lower fit, as the rise in fit is what is in doubt."""
    is_harmful: bool
    """Whether enough of those are of harmful texts to warn of."""
    crossings: list[Crossing]
    """Up to `MOST_LISTED`, the most matched first."""

    @property
    def is_notable(self) -> bool:
        return self.entered.matches + self.left.matches >= _FEWEST_MATCHES_TO_TELL

    def summary(self, *, brief: bool = False) -> str:
        """Return words such as "3 in (41 matches) and 1 out (2 matches)". The brief form says "matches" only once."""
        parts: list[str] = []
        for tally, direction in ((self.entered, "in"), (self.left, "out")):
            if tally.entries:
                matches = f"{tally.matches:,}" if brief and parts else counted(tally.matches, "match", "matches")
                parts.append(f"{tally.entries:,} {direction} ({matches})")
        return (", " if brief else " and ").join(parts) or "nothing in or out"


class _ListEffects(NamedTuple):
    crossings: pl.DataFrame
    """`_CROSSINGS`, in which `was` is the earlier fit."""
    unlisted: int
    """How many more entries entered, or if it is negative, left. They have no matches."""
    matches_kept_before: int


def effects(before: Selection, after: Selection) -> Effects:
    """Return what crossed the cut between two selections that have the same stores."""
    changed_lists = [
        name
        for name, ranked in after.lists.items()
        if ranked.folder != before.lists[name].folder or after.kept[name] != before.kept[name]
    ]
    by_list = [_compare_list(before, after, name) for name in changed_lists]
    crossings = pl.concat([_CROSSINGS.to_frame(), *(of_list.crossings for of_list in by_list)])
    entered = crossings.filter("entered")
    left = crossings.filter(~pl.col("entered"))
    more_entered = sum(max(of_list.unlisted, 0) for of_list in by_list)
    more_left = sum(max(-of_list.unlisted, 0) for of_list in by_list)

    lower_fit = pl.min_horizontal("was", "fit")
    false_matches = pl.col("count") * (1 - lower_fit)
    likely_false = round(entered.select(false_matches.sum()).item())
    # Nearly all that learning lets in was only just short of the cut, and does as much good as harm.
    false_of_harmful = entered.filter(lower_fit < HARMLESS_FIT).select(false_matches.sum()).item()
    matches_kept = sum(of_list.matches_kept_before for of_list in by_list)
    most_matched = crossings.sort("count", "entered", descending=True, maintain_order=True).head(MOST_LISTED)
    return Effects(
        entered=Tally(len(entered) + more_entered, int(entered["count"].sum())),
        left=Tally(len(left) + more_left, int(left["count"].sum())),
        likely_false=likely_false,
        is_harmful=false_of_harmful >= max(_FEWEST_FALSE_TO_WARN, _SHARE_FALSE_TO_WARN * matches_kept),
        crossings=_with_texts(after, most_matched),
    )


def _compare_list(before: Selection, after: Selection, name: str) -> _ListEffects:
    old, new = before.lists[name], after.lists[name]
    movable = distinct(np.concatenate([new.store.head_rows, old.order.rows, new.order.rows]).astype(np.int64))
    was_kept = _are_kept(before, name, movable)
    is_kept = _are_kept(after, name, movable)

    # With the movable rows put first, the others follow in their stored order.
    others = Order.with_rows_at(new.total, movable, np.arange(len(movable)))
    others_kept_before = before.kept[name] - int(was_kept.sum())
    others_kept = after.kept[name] - int(is_kept.sum())
    first, end = sorted((others_kept_before, others_kept))
    listed_end = min(end, first + MOST_LISTED)
    listed_others = others.row_at(len(movable) + np.arange(first, listed_end))
    unlisted = end - listed_end if others_kept > others_kept_before else listed_end - end

    rows = np.concatenate([movable[was_kept != is_kept], listed_others])
    entries = _statuses(before, after, name, rows).filter("is_undecided")
    aliases = _crossed_aliases(before, after, name, entries["row"])
    crossed = pl.concat([entries, aliases]).with_columns(
        list=pl.lit(name),
        entered="kept",
        count=pl.when("kept").then("count").otherwise("count_before"),
        was="fit_before",
    )
    matches_kept_before = int(old.head_count[was_kept[np.searchsorted(movable, old.store.head_rows)]].sum())
    return _ListEffects(crossed.select(_CROSSINGS.names()).cast(_CROSSINGS), unlisted, matches_kept_before)


def _are_kept(selection: Selection, name: str, rows: Rows) -> Array:
    return selection.lists[name].order.position_of(rows) < selection.kept[name]


def _statuses(before: Selection, after: Selection, name: str, rows: Rows) -> pl.DataFrame:
    """Return the rows' `row_status` after, with `kept_before`, `count_before`, `fit_before` and `is_undecided`."""
    old = row_status(before, before.lists[name], rows)
    new = row_status(after, after.lists[name], rows)
    return new.with_columns(
        kept_before=old["kept"],
        count_before=old["count"],
        fit_before=old["fit"],
        is_undecided=old["decision"].is_null() & new["decision"].is_null(),
    )


def _crossed_aliases(before: Selection, after: Selection, name: str, crossed_entries: pl.Series) -> pl.DataFrame:
    """Return `_statuses` for the undecided aliases that crossed, apart from those that these entries took along."""
    store = after.lists[name].store
    keys = store.aliases["key"]
    statuses = _statuses(before, after, name, store.total + np.arange(len(keys)))
    is_an_entry = np.zeros(len(keys), bool)
    is_an_entry[store.rows_with(keys)[0]] = True
    aliases = statuses.with_columns(key=keys, entry_row=store.aliases["entry_row"]).filter(~is_an_entry)

    # Several entries may have one alias, which then ships if any of them does.
    has_crossed = (pl.col("kept").any() != pl.col("kept_before").any()).over("key")
    is_taken_along = pl.col("entry_row").is_in(crossed_entries.implode()).any().over("key")
    crossed = aliases.filter(has_crossed, ~is_taken_along, "is_undecided", pl.col("kept") != pl.col("kept_before"))
    return crossed.unique("key", keep="first", maintain_order=True).select(statuses.columns)


def _with_texts(selection: Selection, crossings: pl.DataFrame) -> list[Crossing]:
    """Return a table of `_CROSSINGS` as objects, in the same order."""
    by_index = {}
    for (name,), of_list in crossings.with_row_index().group_by("list"):
        texts = selection.lists[name].describe(of_list["row"].to_numpy()).select("entry", "key", "synonym_of")
        table = of_list.hstack(texts).drop("row").rename({"was": "fit_before"})
        for fields in table.iter_rows(named=True):
            index = fields.pop("index")
            by_index[index] = Crossing(**fields)
    return [by_index[index] for index in sorted(by_index)]
