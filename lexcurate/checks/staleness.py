"""The changes to the decision log that make an export stale, although they leave its digest as it was.

Stored manifests fix what the digest takes in. It leaves out notes, which a parquet export holds. It also leaves out
clearings and times, which settle whose verdict an entry has when several spellings share its key. These functions tell,
without ranking, whether either could matter.
"""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from lexcurate.decisions.records import UNDO, VERDICTS
from lexcurate.exports.formats import parquet
from lexcurate.exports.manifest import Manifest
from lexcurate.storage.files import scan_table
from lexcurate.text.keys import identity_in

NOTE_COLUMNS = ("list", "entry", "note")


def exported_notes(folder: Path, manifest: Manifest) -> pl.DataFrame | None:
    """Return `NOTE_COLUMNS` for the entries that have a note in the export, or None if its format holds no notes."""
    if parquet.NAME not in manifest["files"]:
        return None
    return scan_table(folder / parquet.NAME).select(NOTE_COLUMNS).drop_nulls("note").collect()


def notes_are_as_recorded(notes: pl.DataFrame, live: pl.DataFrame, case_sensitive: Collection[str]) -> bool:
    """Return whether the exported notes are just the live ones, each on the very entry that it was written about.

    If not, they may still be current: the ranking joins several reviewers' notes, passes a note to another spelling,
    and drops one whose entry has left its list.
    """
    identities = identity_in(notes["list"], notes["entry"], case_sensitive)
    exported = notes.select("list", identities, "note")
    recorded = live.filter(pl.col("action") == "note", pl.col("value") != "").select("list", "identity", "value")
    return set(exported.iter_rows()) == set(recorded.iter_rows())


def has_rival_verdicts(live: pl.DataFrame) -> bool:
    """Return whether two spellings of one key have been decided differently, or one decided and the other cleared."""
    verdicts = live.filter(pl.col("action").is_in([*VERDICTS, UNDO]))
    by_key = verdicts.group_by("list", "key").agg(
        spellings=pl.col("identity").n_unique(),
        actions=pl.col("action").n_unique(),
    )
    return not by_key.filter(pl.col("spellings") > 1, pl.col("actions") > 1).is_empty()
