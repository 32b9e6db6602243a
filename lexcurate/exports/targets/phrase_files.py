"""Text files of labelled phrases, for the targets that tag text by matching: spaCy, Rasa, hassil and GATE.

A *phrase* is a text that stands for an entry, and its *label* names its list and bin.
"""

import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.exports.list_names import bin_label, split_bin_label
from lexcurate.exports.targets.base import READ_SCHEMA, ExportedPhrase, phrase_table

UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
"""These characters end a line for one reader or another, or are forbidden in YAML."""


def refuse_unprintable(text: pl.Expr) -> pl.Expr:
    """Return the reason that a text cannot be written on one line, or null. This is a `Refusal`."""
    return pl.when(text.str.contains(UNPRINTABLE)).then(pl.lit("it holds a control character or a line break"))


def make_printable(text: pl.Expr) -> pl.Expr:
    """Return the text with a space for what `refuse_unprintable` objects to. This is a `Rewrite`."""
    without_byte_order_marks = text.str.replace_all("\ufeff", "", literal=True)
    return without_byte_order_marks.str.replace_all(rf" *(?:{UNPRINTABLE} *)+", " ").str.strip_chars(" ")


def lower_dotted_i(text: pl.Expr) -> pl.Expr:
    """Return a text with İ in lower case, and null for any other. This is a `Rewrite`.

    Lower-casing turns İ into two characters, so a target that compares them one by one would miss the result.
    """
    return pl.when(text.str.contains("İ", literal=True)).then(text.str.to_lowercase())


def list_phrases(entries: pl.DataFrame) -> pl.DataFrame:
    """Return the `text` of each phrase, with its entry's other columns. The entries' first phrases come first."""
    first_phrases = entries.drop("synonyms")
    with_synonyms = entries.filter(pl.col("synonyms").list.len() > 0)
    others = with_synonyms.drop("text").rename({"synonyms": "text"}).explode("text")
    return pl.concat([first_phrases, others.select(first_phrases.columns)])


def split_by_bin(phrases: pl.DataFrame) -> Iterator[tuple[int | None, pl.DataFrame]]:
    """Yield each bin of a list with its phrases. An empty list has one empty bin, so that it still gets a label."""
    if phrases.is_empty():
        yield None, phrases
        return

    for phrases_of_bin in phrases.partition_by("bin", maintain_order=True):
        yield phrases_of_bin["bin"][0], phrases_of_bin


def whole_list_and_bins(safe_name: str, phrases: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """Yield the label and the phrases of a whole list, and then of each bin if it has bins.

    This is for the targets in which the user refers to a list by its name, which must work with bins or without.
    """
    yield safe_name, phrases
    for bin, phrases_of_bin in split_by_bin(phrases):
        if bin is not None:
            yield bin_label(safe_name, bin), phrases_of_bin


def finest_labels(labels: Collection[str]) -> list[str]:
    """Return the labels less those of whole lists whose bins are there too, so that each phrase is read once."""
    binned_lists = {name for name, bin in map(split_bin_label, labels) if bin is not None}
    return [label for label in labels if label not in binned_lists]


def quote(value: object) -> str:
    """Return a value as one line of printable JSON, which is also YAML."""
    line = json.dumps(value, ensure_ascii=False)
    if line.isprintable():
        return line
    return re.sub(UNPRINTABLE, lambda character: f"\\u{ord(character[0]):04x}", line)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write a new file in UTF-8, with the same line ends on every system."""
    with path.open("x", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)


def read_lines(path: Path) -> list[str]:
    """Return a file's lines, without the empty ones."""
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_yaml(path: Path) -> Any:
    """Return a YAML file's contents with every scalar as text, so that an entry such as 007 stays as it is."""
    # Imported here to save start-up time, as writing does not need it.
    from lexcurate.sources.formats.yaml_files import load_yaml

    try:
        return load_yaml(path, "utf-8", largest=math.inf)
    except LexcurateError as error:  # Its advice is for a user's own file, whereas an export is to be written again.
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
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise error_at(path, None, "is not as lexcurate wrote it. Export it again.") from None
    return pl.concat(tables)
