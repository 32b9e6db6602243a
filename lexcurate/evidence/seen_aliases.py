"""The stage that finds which of a list's aliases the logs mention, and whose they are."""

from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, find
from lexcurate.evidence.aliases import ALIASED_COLUMNS, SYNONYM, ListAliases
from lexcurate.evidence.log_matcher import read_links
from lexcurate.evidence.mentions import Mentions
from lexcurate.evidence.written_forms import WrittenForms
from lexcurate.storage.files import read_table, write_table
from lexcurate.text.derived import UNUSUAL

SEEN_ALIASES = pl.Schema(
    {
        # These four are as in `aliases.ALIASES`.
        "key": pl.UInt64,
        "text": pl.String,
        "kind": pl.String,
        "synonym_key": pl.UInt64,
        "entry_key": pl.UInt64,
        # A synonym belongs to one spelling of its entry's key, which this is. What follows from the name belongs to
        # them all, and has null here.
        "entry": pl.String,
    }
)
"""Sorted by key. No alias has the key of its own entry."""
_FILE = "aliases.parquet"


def read_seen_aliases(folder: Path) -> pl.DataFrame:
    return read_table(folder / _FILE)


class MentionedKeys:
    """What the stage needs of the logs, which is the same for every list."""

    def __init__(self, mentions_folder: Path) -> None:
        self.folder = mentions_folder
        mentions = Mentions.load(mentions_folder)
        self.keys = mentions.keys[mentions.total("count") > 0]
        links = read_links(mentions_folder)
        self.links = links.filter(self.holds(links["key"]))

    def holds(self, keys: pl.Series) -> Array:
        return find(self.keys, keys.to_numpy()) >= 0


def build_seen_aliases(folder: Path, aliases: ListAliases, mentioned: MentionedKeys) -> None:
    """Write one list's `SEEN_ALIASES`."""
    links = mentioned.links.filter(~aliases.entries.holds(mentioned.links["key"].to_numpy()))
    reached = links["reached"].to_numpy()

    with_aliases = [aliases.entry_keys_of(mentioned.keys), aliases.entry_keys_of(reached)]
    entry_keys = distinct(np.concatenate([*with_aliases, reached]))
    entries = aliases.entries.with_keys(entry_keys, *ALIASED_COLUMNS)
    if entries.is_empty():
        write_table(SEEN_ALIASES.to_frame(), folder / _FILE)
        return

    listed = _aliases_of(entries, aliases)
    as_listed = listed.filter(mentioned.holds(listed["key"]))

    names = entries.select("key", text="entry", entry_key="key")
    reachable = pl.concat([listed, names], how="diagonal")
    reachable = pl.concat([reachable, aliases.stems_of(reachable)]).drop("text", "kind").rename({"key": "reached"})
    linked = links.join(reachable, "reached", maintain_order="left_right").with_columns(kind=pl.lit(UNUSUAL))
    if len(linked):
        linked = _in_commonest_form(linked, WrittenForms(mentioned.folder))

    seen = pl.concat([table.select(SEEN_ALIASES.names()) for table in (as_listed, linked)])
    seen = seen.filter(pl.col("key") != pl.col("entry_key")).sort("key", pl.col("kind") != SYNONYM, maintain_order=True)
    write_table(seen.unique(["key", "entry_key", "entry"], keep="first", maintain_order=True), folder / _FILE)


def _aliases_of(entries: pl.DataFrame, aliases: ListAliases) -> pl.DataFrame:
    listed = aliases.of(entries)
    owners = entries[listed["index"]]
    is_of_one_spelling = pl.col("synonym_key").is_not_null()
    listed = listed.with_columns(entry_key=owners["key"], entry=pl.when(is_of_one_spelling).then(owners["entry"]))
    return listed.select(SEEN_ALIASES.names())


def _in_commonest_form(aliases: pl.DataFrame, written_forms: WrittenForms) -> pl.DataFrame:
    forms = written_forms.of(aliases["key"].to_numpy(), aliases["text"])
    return aliases.with_columns(forms.unique("index", keep="first", maintain_order=True)["text"])
