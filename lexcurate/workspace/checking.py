"""Check decisions that were typed, or made elsewhere, before any of them is recorded."""

import unicodedata
from pathlib import Path

import polars as pl

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.ranking.selection import no_such_list
from lexcurate.sources.records import VERDICTS
from lexcurate.sources.tokens import entry_keys
from lexcurate.workspace.curation import Curation
from lexcurate.workspace.deciding import Change


def checked_changes(curation: Curation, table: pl.DataFrame, source: Path | None = None) -> list[Change]:
    """`table` has `list`, `entry` and `decision`; and `line`, if it was read from `source`."""
    names = curation.list_names()
    known = {typed: _list_named(typed, names) for typed in table["list"].unique()}
    table = table.with_columns(
        pl.col("entry").str.strip_chars(),
        name=pl.col("list").replace_strict(known, return_dtype=pl.String),
        action=pl.col("decision").str.strip_chars().str.to_lowercase(),
    )

    def refuse(bad: pl.DataFrame, problem: str) -> LexcurateError:
        return (
            error_at(source, bad["line"][0], f"{problem} Nothing was recorded.") if source else LexcurateError(problem)
        )

    if len(bad := table.filter(pl.col("name").is_null())):
        raise refuse(bad, str(no_such_list(bad["list"][0], names)))
    if len(bad := table.filter(~pl.col("action").is_in(VERDICTS))):
        raise refuse(bad, f"The decision must be one of {', '.join(VERDICTS)}, not {bad['decision'][0]!r}.")
    # Clearing is allowed for any entry, as it is the way to drop a decision on one that has left its list.
    for (name,), rows in table.filter(pl.col("action") != "clear").group_by("name", maintain_order=True):
        if len(bad := rows.filter(~curation.entries(name).holds(entry_keys(rows["entry"])))):
            raise refuse(bad, f"The list {name} has no entry {bad['entry'][0]!r}.")
    return [Change(*row) for row in table.select("name", "entry", "action").iter_rows()]


def _list_named(typed: str, names: list[str]) -> str | None:
    wanted = unicodedata.normalize("NFC", typed.strip())
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in names else alike[0] if len(alike) == 1 else None
