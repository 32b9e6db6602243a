"""What the targets for speech share: their phrases as one table, and the caps that a user can set on them."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexcurate.core.settings import Settings
from lexcurate.exports.side_files import PHRASES
from lexcurate.exports.targets.base import Cost, ExportedPhrase, TargetLists, phrase_table

NO_LIST = ""
"""The list of a phrase that was read from a file for all the lists."""


def best_first(lists: TargetLists) -> pl.DataFrame:
    """Return a row for each phrase of all the lists, with an entry's phrases together and the best entry first.

    The columns are `list`, `entry`, `phrase`, `written`, `bin`, `gain`, `mentions` and `strength`.
    """
    tables = [table.with_columns(list=pl.lit(name)).with_row_index("position") for name, table in lists.items()]
    # The accepted entries all have the same gain, and there the lists take turns.
    entries = pl.concat(tables).sort(-pl.col("gain"), "position", "list")
    entries = entries.with_columns(phrase=pl.concat_list("text", "synonyms"))
    phrases = entries.select("list", "entry", "phrase", "written", "bin", "gain", "mentions", "strength")
    return phrases.explode("phrase", "written", empty_as_null=False)


def held(phrases: Iterable[str], list_name: str = NO_LIST) -> pl.DataFrame:
    """Return what `Target.read` gives for the phrases in a file. The reader finds their entries in phrases.tsv."""
    return phrase_table(ExportedPhrase(list_name, None, phrase, phrase) for phrase in phrases)


def trust_side_file(folder: Path) -> pl.DataFrame:
    """Return the phrases of phrases.tsv, as the `Target.read` of a format whose own files are not parsed."""
    return held(PHRASES.read(folder)["phrase"])


def user_costs(settings: Settings) -> list[Cost]:
    """Return the caps of `max_phrases` and `max_bytes`, for a file that has just a phrase on each line."""
    caps = [("phrases", settings.max_phrases, len), ("bytes", settings.max_bytes, _bytes_in_lines)]
    return [Cost(unit, most, measure) for unit, most, measure in caps if most]


def _bytes_in_lines(phrases: pl.DataFrame) -> int:
    return int(phrases["phrase"].str.len_bytes().cast(pl.Int64).sum()) + len(phrases)
