"""Patterns for spaCy's entity ruler: a JSON Lines file for each list.

The patterns are strings and not lists of tokens, so that the user's own tokeniser splits them as it splits the text.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import bin_label, safe_names
from lexcurate.exports.targets import phrase_files
from lexcurate.exports.targets.base import ExportedPhrase, Target, TargetLists


def _write(lists: TargetLists, folder: Path) -> None:
    for name, safe_name in safe_names(lists).items():
        phrase_files.write_lines(folder / f"{safe_name}.jsonl", _pattern_lines(safe_name, lists[name]))


def _pattern_lines(safe_name: str, entries: pl.DataFrame) -> Iterator[str]:
    for bin, phrases in phrase_files.phrases_by_bin(entries):
        label = bin_label(safe_name, bin)
        for text, entry in phrases.select("text", "entry").iter_rows():
            yield json.dumps({"label": label, "pattern": text, "id": entry}, ensure_ascii=False)


def _read(folder: Path) -> pl.DataFrame:
    return phrase_files.read_files(folder.glob("*.jsonl"), _read_file)


def _read_file(path: Path) -> Iterator[ExportedPhrase]:
    for line in phrase_files.read_lines(path):
        pattern = json.loads(line)
        text = pattern["pattern"]
        yield phrase_files.labelled_phrase(pattern["label"], pattern.get("id", text), text)


def _refusal(text: pl.Expr) -> pl.Expr:
    # The ruler joins label and id with ||, and splits them at the last one when a pipeline is saved.
    return (
        pl.when(text.str.contains(r"^\||\|\|"))
        .then(pl.lit("spaCy takes || in an id, or | at its start, for the end of the label"))
        .otherwise(phrase_files.refuse_unprintable(text))
    )


TARGET = Target(
    write=_write,
    read=_read,
    refusal=_refusal,
    synonym_refusal=phrase_files.refuse_unprintable,  # A synonym is never an id.
    takes_synonyms=True,
    drops_clashes=True,
    list_names=safe_names,
)
