"""Rasa's lookup tables and synonyms: a YAML file for each list."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.targets import phrase_files as labelled
from lexcurate.exports.targets.base import Target, TargetLists, safe_names

_HEAD = (
    "# Set use_word_boundaries: false to match entries that start or end with a symbol, or text without spaces.",
    'version: "3.1"',
)


def write(shipment: TargetLists, folder: Path) -> None:
    for name, safe in safe_names(shipment).items():
        body = ["nlu: []"] if shipment[name].is_empty() else ["nlu:", *_blocks(safe, shipment[name])]
        labelled.write_lines(folder / f"{safe}.yml", [*_HEAD, *body])


def _blocks(name: str, entries: pl.DataFrame) -> Iterator[str]:
    for bin, phrases in labelled.phrases_by_bin(entries):
        # Rasa joins a table into one alternation, where the first that matches wins. Synonyms are in the table as
        # well, because Rasa maps only what it has extracted.
        yield from _block("lookup", labelled.label(name, bin), sorted(phrases["text"], key=len, reverse=True))
        synonyms = phrases.filter(pl.col("text") != pl.col("entry")).group_by("entry", maintain_order=True).agg("text")
        for entry, texts in synonyms.iter_rows():
            yield from _block("synonym", entry, texts)


def _block(kind: str, name: str, examples: Iterable[str]) -> Iterator[str]:
    """Nothing is syntax inside a literal block, and Rasa escapes each example for its regular expression."""
    yield f"- {kind}: {labelled.quoted(name)}"
    yield "  examples: |"
    yield from (f"    - {example}" for example in examples)


def read(folder: Path) -> pl.DataFrame:
    """Longest first: the files do not hold the ranks."""
    return labelled.read_files(folder.glob("*.yml"), _entries)


def _entries(path: Path) -> Iterator[labelled.Row]:
    blocks = labelled.read_yaml(path)["nlu"]
    synonyms = {text for block in blocks if "synonym" in block for text in _examples(block)}
    for table in (block for block in blocks if "lookup" in block):
        yield from (labelled.labelled_row(table["lookup"], text) for text in _examples(table) if text not in synonyms)


def _examples(block: dict[str, str]) -> list[str]:
    return [line.removeprefix("- ") for line in block["examples"].splitlines()]


def refusal(text: pl.Expr) -> pl.Expr:
    reason = r"Rasa takes \u or \U for the start of a character code"
    return pl.when(text.str.contains(r"\\[uU]")).then(pl.lit(reason)).otherwise(labelled.unprintable(text))


TARGET = Target(write, read, refusal=refusal, takes_synonyms=True, drops_clashes=True, list_names=safe_names)
