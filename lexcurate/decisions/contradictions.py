"""Rows of one table of decisions that disagree on an entry."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from lexcurate.core.display import counted

_MOST_TOLD = 5


def contradictions(tables: Sequence[pl.DataFrame]) -> list[str]:
    """Return a sentence for each entry on which rows disagree, which names the row that stands and one that does not.

    Each table is one list's rows in the order that they are recorded in: `name`, `entry`, `action` and `subject`, which
    rows about one entry share. A row is known by its `line` and perhaps its `sheet`, or else by its `index` in a frame.
    """
    pairs = []
    for table in tables:
        standing = table.unique("subject", keep="last")
        overruled = table.join(standing, "subject", suffix="_standing", maintain_order="left")
        overruled = overruled.filter(pl.col("action") != pl.col("action_standing"))
        pairs.append(overruled.unique("subject", keep="first", maintain_order=True))
    if not pairs:
        return []

    disputes = pl.concat(pairs)
    sentences = [_describe(pair) for pair in disputes.head(_MOST_TOLD).iter_rows(named=True)]
    if len(disputes) > _MOST_TOLD:
        sentences.append(f"rows disagree on {counted(len(disputes) - _MOST_TOLD, 'more entry', 'more entries')}.")
    return sentences


def _describe(pair: dict[str, Any]) -> str:
    overruled = _place(pair, "")
    standing = _place(pair, "_standing")
    verdicts = f"{overruled} says {pair['action']}, and {standing} says {pair['action_standing']}"
    return f"rows disagree on {pair['entry']!r} in {pair['name']}: {verdicts}. The decision of {standing} stands."


def _place(pair: dict[str, Any], ending: str) -> str:
    if "line" not in pair:
        return f"row {pair['index' + ending]}"
    of_sheet = f" of the sheet {pair['sheet' + ending]!r}" if "sheet" in pair else ""
    return f"line {pair['line' + ending]}{of_sheet}"
