"""The log lines in which an entry matches, for a reviewer to judge one by one."""

from collections.abc import Sequence

import polars as pl

from lexcurate.decisions.line_verdicts import line_verdicts
from lexcurate.text.tokens import entry_keys


def verdicts_by_line(records: pl.DataFrame, name: str, texts: Sequence[str]) -> dict[str, bool]:
    """Return whether each judged line is right, for the texts of one entry of the list `name`, from the live records.

    A line is left out if it is right for one of the texts and wrong for another.
    """
    verdicts = line_verdicts(records).filter(list=name)
    if verdicts.is_empty():
        return {}
    keys = pl.Series(entry_keys(pl.Series(texts, dtype=pl.String)))
    distinct = verdicts.filter(pl.col("key").is_in(keys.implode())).select("line", "is_right").unique()
    return dict(distinct.unique("line", keep="none").iter_rows())
