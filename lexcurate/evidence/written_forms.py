"""How the logs write each key: "Zürich" 40 times, "ZURICH" twice.

The forms choose an entry's name among its spellings, and they go into the export, as a consumer may mind differences
that the match key ignores. A *plain* mention is written just as its loose match key is, such as "zurich". Most are, so
those are not stored: their number is what the stored forms leave of the key's count.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, find, find_all
from lexcurate.algorithms.phrases import Spans
from lexcurate.evidence.mentions import Mentions
from lexcurate.storage.column_table import ColumnTable, write_columns
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import read_table, write_table
from lexcurate.text.batch import TextBatch
from lexcurate.text.characters import APOSTROPHE, SPACELESS_SCRIPTS
from lexcurate.text.keys import match_key
from lexcurate.text.languages import ENGLISH
from lexcurate.text.spans import survivors

FORMS = pl.Schema({"key": pl.UInt64, "text": pl.String, "whole": pl.String, "count": pl.Int64})
"""`whole` is the text with the particle, ending or compound that it was part of, or null. A null `text` stands for all
the forms of a key after its commonest."""

_MOST_FORMS_OF_A_KEY = 100
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{SPACELESS_SCRIPTS}]]"
_LONGEST_ATTACHMENT = 40
_SHARD_FILE = "forms.parquet"
_FOLDER = "forms"


class WrittenForms:
    """The forms of all the mentioned keys, given the folder of their `Mentions`."""

    def __init__(self, mentions_folder: Path) -> None:
        self._table = ColumnTable(mentions_folder / _FOLDER)
        self._mentions = Mentions.load(mentions_folder)

    def are_all_plain(self, keys: Keys) -> Array:
        """Return whether the logs have nothing but plain mentions of each key, or none at all."""
        return find(self._table["key"], keys) < 0

    def of(self, keys: Keys, texts: pl.Series) -> pl.DataFrame:
        """Return the `index`, `text`, `whole` and `count` of the forms of some keys, given a text with each key."""
        indices, rows = find_all(self._table["key"], keys)
        stored = self._table.take(rows, ["text", "whole", "count"]).with_columns(index=indices)

        stored_counts = np.bincount(indices, self._table["count"][rows], len(keys)).astype(np.int64)
        plain_counts = self._mentions.total("count", keys) - stored_counts
        with_plain = np.flatnonzero(plain_counts > 0)
        plain_texts = match_key(texts.gather(with_plain)).str.extract_all(r"\S+").list.join(" ")
        plain = pl.DataFrame({"text": plain_texts, "count": plain_counts[with_plain], "index": with_plain})

        forms = pl.concat([stored.drop_nulls("text"), plain], how="diagonal")
        return forms.sort("index", "count", "text", descending=[False, True, False])


def save_written_forms(folder: Path, batch: TextBatch, line_counts: Array, matches: Spans, language: str) -> None:
    """Save the `FORMS` of one shard's mentions, given all of its matches in reading order."""
    mentions = matches.take(survivors(matches, "longest") & ~batch.is_plain(matches))
    _, firsts, form_of_mention = np.unique(batch.written_alike(mentions), return_index=True, return_inverse=True)
    counts = np.bincount(form_of_mention, line_counts[batch.text_of(mentions.start)], len(firsts))
    examples = mentions.take(firsts)

    texts = batch.written(examples)
    forms = pl.DataFrame({"key": examples.phrase, "text": texts, "count": counts.astype(np.int64)})
    forms = forms.with_columns(whole=_whole_words(batch, examples, texts, language))
    forms = forms.with_columns(pl.col("text", "whole").str.replace_all(r"[\x00- ]+", " "))
    write_table(_added_up(forms), folder / _SHARD_FILE)


def _whole_words(batch: TextBatch, spans: Spans, texts: pl.Series, language: str) -> pl.Series:
    """Return each span with the rest of the words that it is in, where a consumer's tokeniser would not split them.

    Tokenisers split off an elided article. Those for English also split at a hyphen, and before a possessive.
    """
    partial = np.flatnonzero(~batch.is_whole_words(spans))
    if not len(partial):
        return texts.clear(len(texts))
    starts, ends = batch.character_offsets(spans.take(partial))
    lines = batch.texts.gather(batch.text_of(spans.start[partial]))
    table = pl.DataFrame({"line": lines, "text": texts.gather(partial), "start": starts, "end": ends})

    joint = "" if language == ENGLISH else "[-‐‑–/:]?"
    window = pl.min_horizontal("start", _LONGEST_ATTACHMENT)
    before = pl.col("line").str.slice(pl.col("start") - window, window).str.extract(rf"(?:{_LETTER}{joint})*$", 0)
    after = pl.col("line").str.slice("end", _LONGEST_ATTACHMENT)
    after = after.str.extract(rf"^(?:{APOSTROPHE}?{joint}{_LETTER})*", 0)
    if language == ENGLISH:
        after = after.str.replace(r"(?i)['’]s$", "")
    whole = pl.concat_str(before, "text", after)
    is_spaceless = pl.col("text").str.contains(f"[{SPACELESS_SCRIPTS}]")
    wholes = table.select(pl.when((whole != pl.col("text")) & ~is_spaceless).then(whole)).to_series()
    return texts.clear(len(texts)).scatter(partial, wholes)


def merge_written_forms(folder: Path, shard_folders: Iterable[Path]) -> None:
    """Write the `WrittenForms` of all the shards."""
    shards = (read_table(shard_folder / _SHARD_FILE) for shard_folder in shard_folders)
    write_columns(folder / _FOLDER, sorted_parts(shards, "key", folder, _commonest), FORMS)


def _added_up(forms: pl.DataFrame) -> pl.DataFrame:
    return forms.group_by("key", "text", "whole").agg(pl.col("count").sum())


def _commonest(forms: pl.DataFrame) -> pl.DataFrame:
    forms = _added_up(forms).sort("key", "count", "text", "whole", descending=[False, True, False, False])
    is_kept = pl.col("key").shift(_MOST_FORMS_OF_A_KEY).ne_missing(pl.col("key"))
    return forms.with_columns(pl.when(is_kept).then(pl.col("text", "whole")))
