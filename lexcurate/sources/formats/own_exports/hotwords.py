"""sherpa-onnx's hot words and keywords: a phrase on each line, and perhaps `:boost`, `#threshold` and `@label`."""

import itertools
import re
from pathlib import Path

import polars as pl

from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import stem
from lexcurate.sources.formats.base import Batches, Format
from lexcurate.sources.formats.own_exports.manifest import Export, export_of
from lexcurate.sources.formats.text_files import first_lines
from lexcurate.sources.lines import read_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.roles import simplify_name

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]{1,20})?"
_MARKS = rf"((?:[ \t]+(?::-?{_NUMBER}|#0\.[0-9]+|@\S+))+)$"
"""All that follows the phrase. A threshold is below 1, which tells it from "Track #1"."""
_BOOST_AT_END = re.compile(rf"\S :-?{_NUMBER}(?: #0\.[0-9]+)?(?: @\S+)?$")
_USUAL_NAMES = ("hotword", "keyword")
_START_OF_A_WORD = "▁"
"""A file that has been cut into a model's tokens has this where the text had a space."""


def _is_hot_words(path: Path, options: ReadOptions) -> bool:
    """Return whether half the first lines have boosts. As each is optional, one will do in a file of a usual name."""
    lines = first_lines(path, options)
    boosted = [text for text in lines if " :" in text and _BOOST_AT_END.search(text)]
    if not boosted or any("\t" in text for text in lines):
        return False
    has_usual_name = any(name in simplify_name(stem(path)) for name in _USUAL_NAMES)
    return has_usual_name or 2 * len(boosted) >= len(lines)


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    export = export_of(path)
    counts = _counts_by_list(path, export, options, report) if export else {}
    names = pl.Series(list(counts), dtype=pl.String)
    ends = pl.Series(list(itertools.accumulate(counts.values())), dtype=pl.Int64)

    phrases_read = 0
    for lines in _read_filled_lines(path, options):
        rows = _split_marks(lines) if export else _as_written(_split_marks(lines))
        if rows["marks"].str.contains(r"[ \t]#").any():
            report.warn("has thresholds, as in #0.35, which are not used.")

        list_names = pl.repeat(None, len(rows), dtype=pl.String, eager=True)
        if counts:
            numbers = pl.int_range(phrases_read, phrases_read + len(rows), eager=True)
            list_names = names.gather(ends.search_sorted(numbers, "right").clip(upper_bound=len(names) - 1))
        phrases_read += len(rows)

        if rows["weight"].is_null().all():
            rows = rows.drop("weight")
        yield rows.drop("marks").with_columns(type=list_names)


def _read_filled_lines(path: Path, options: ReadOptions) -> Batches:
    for batch in read_lines(path, options.encoding, is_input=True):
        yield batch.with_columns(pl.col("text").str.strip_chars()).filter(pl.col("text") != "")


def _counts_by_list(path: Path, export: Export, options: ReadOptions, report: ReadReport) -> dict[str, int]:
    """Return how many lines each list has, in the file's order. Only the manifest tells where one list ends."""
    counts = {name: count for name, count in sorted(export.kept.items()) if count > 0}
    if len(counts) < 2 or sum(counts.values()) == sum(map(len, _read_filled_lines(path, options))):
        return counts
    report.warn("has gained or lost lines since it was exported, so its lists cannot be told apart. It is read as one.")
    return {}


def _split_marks(lines: pl.DataFrame) -> pl.DataFrame:
    """Return `line`, `entry` and `marks`, and the boost as `weight`. A boost below 0 is no weight."""
    text = pl.col("text")
    rows = lines.select("line", entry=text.str.replace(_MARKS, ""), marks=text.str.extract(_MARKS))
    return rows.with_columns(weight=pl.col("marks").str.extract(rf"[ \t]:({_NUMBER})").cast(pl.Float64))


def _as_written(rows: pl.DataFrame) -> pl.DataFrame:
    """Return each phrase as text, where it is in tokens: its label, or else its word pieces or characters joined."""
    phrase = pl.col("entry")
    label = pl.col("marks").str.extract(r"[ \t]@(\S+)").str.replace_all("_", " ", literal=True)
    is_in_tokens = phrase.str.contains(rf"{_START_OF_A_WORD}|^\p{{Han}}(?: \p{{Han}})+$")
    joined = phrase.str.replace_all(" ", "", literal=True).str.replace_all(_START_OF_A_WORD, " ", literal=True)
    return rows.with_columns(entry=pl.coalesce(label, pl.when(is_in_tokens).then(joined), phrase))


HOT_WORDS = Format("hotwords", "hot words", {".txt"}, _is_hot_words, read_lists=_read_lists)
