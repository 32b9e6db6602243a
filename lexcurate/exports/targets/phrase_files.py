"""Text files of labelled phrases, for the targets that tag text by matching: spaCy, Rasa, hassil and GATE.

A *phrase* is an entry or one of its synonyms, and its *label* names its list and bin. In these targets a phrase can
stand for only one entry of a list. So a synonym *clashes*, and is left out, if an entry or an earlier synonym has the
same text.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.exports.list_names import split_bin_label
from lexcurate.exports.targets.base import READ_SCHEMA, ExportedPhrase, phrase_table

CLASH_REASON = "ignoring case, it is also an exported entry or an earlier synonym"

_UNPRINTABLE = r"[\p{Cc}\x{2028}\x{2029}\x{FEFF}\x{FFFE}\x{FFFF}]"
"""These characters end a line for one reader or another, or are forbidden in YAML."""


def refuse_unprintable(text: pl.Expr) -> pl.Expr:
    """Return the reason that a text cannot be written on one line, or null. This is a `Refusal`."""
    return pl.when(text.str.contains(_UNPRINTABLE)).then(pl.lit("it holds a control character or a line break"))


def mark_clashes(entries: pl.DataFrame) -> pl.DataFrame:
    """Return each `synonym` of a list's entries, with its entry's other columns and whether it `clashes`.

    The entries must be best first.
    """
    synonyms = entries.filter(pl.col("synonyms").list.len() > 0).rename({"synonyms": "synonym"}).explode("synonym")
    lowercase = pl.col("synonym").str.to_lowercase()
    is_an_entry = lowercase.is_in(entries["entry"].str.to_lowercase().implode())
    return synonyms.with_columns(clashes=is_an_entry | ~lowercase.is_first_distinct())


def phrases_by_bin(entries: pl.DataFrame) -> Iterator[tuple[int | None, pl.DataFrame]]:
    """Yield each bin of a list with its phrases: the entries first, and then the synonyms that do not clash.

    A phrase has its `text`, and the columns of the entry that it stands for, less `synonyms`. An empty list has one
    empty bin, so that its label is still written.
    """
    of_entries = entries.drop("synonyms").with_columns(text="entry")
    of_synonyms = mark_clashes(entries).filter(~pl.col("clashes")).rename({"synonym": "text"})
    phrases = pl.concat([of_entries, of_synonyms.select(of_entries.columns)])
    if phrases.is_empty():
        yield None, phrases
        return

    for phrases_of_bin in phrases.partition_by("bin", maintain_order=True):
        yield phrases_of_bin["bin"][0], phrases_of_bin


def quote(text: str) -> str:
    """Return the text as a JSON string, which is also a YAML string if the text is printable."""
    return json.dumps(text, ensure_ascii=False)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write a new file in UTF-8, with the same line ends on every system."""
    with path.open("x", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)


def read_lines(path: Path) -> list[str]:
    """Return a file's lines, without the empty ones."""
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_yaml(path: Path) -> Any:
    """Return a YAML file's contents with every scalar as text, so that an entry such as 007 stays as it is."""
    import yaml  # Imported here to save start-up time, as writing does not need it.

    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        return yaml.load(path.read_bytes(), loader)
    except yaml.YAMLError as error:
        raise ValueError(path) from error


def labelled_phrase(label: str, entry: str, text: str, ids: Sequence[str] = ()) -> ExportedPhrase:
    """Return the phrase that a file holds under a label."""
    name, bin = split_bin_label(label)
    return ExportedPhrase(name, bin, entry, text, ids)


def read_files(paths: Iterable[Path], read_file: Callable[[Path], Iterable[ExportedPhrase]]) -> pl.DataFrame:
    """Return the phrases of several files in `READ_SCHEMA`, or raise an error that names a file which is damaged."""
    tables = [READ_SCHEMA.to_frame()]
    for path in sorted(paths):
        try:
            tables.append(phrase_table(read_file(path)))
        except (AttributeError, LookupError, TypeError, ValueError):
            raise error_at(path, None, "is not as lexcurate wrote it. Export it again.") from None
    return pl.concat(tables)
