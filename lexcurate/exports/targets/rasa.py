"""Rasa's lookup tables and synonyms: a YAML file for each list.

The files do not hold the ranks, so a table is read back in the order that it was written in, longest first.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import bin_label, safe_names
from lexcurate.exports.targets import phrase_files
from lexcurate.exports.targets.base import ExportedPhrase, Target, TargetLists


def _write(lists: TargetLists, folder: Path) -> None:
    for name, safe_name in safe_names(lists).items():
        phrase_files.write_lines(folder / f"{safe_name}.yml", _yaml_lines(safe_name, lists[name]))


def _yaml_lines(safe_name: str, entries: pl.DataFrame) -> Iterator[str]:
    yield "# Set use_word_boundaries: false to match entries that start or end with a symbol, or text without spaces."
    yield 'version: "3.1"'
    if entries.is_empty():
        yield "nlu: []"
        return

    yield "nlu:"
    for bin, phrases in phrase_files.phrases_by_bin(entries):
        # Rasa joins a table into one alternation, where the first that matches wins. Synonyms are in the table as
        # well, because Rasa maps only what it has extracted.
        longest_first = sorted(phrases["text"], key=len, reverse=True)
        yield from _block_lines("lookup", bin_label(safe_name, bin), longest_first)

        synonyms = phrases.filter(pl.col("text") != pl.col("entry"))
        by_entry = synonyms.group_by("entry", maintain_order=True).agg("text")
        for entry, texts in by_entry.select("entry", "text").iter_rows():
            yield from _block_lines("synonym", entry, texts)


def _block_lines(kind: str, name: str, examples: Iterable[str]) -> Iterator[str]:
    """Yield a block with its examples unescaped. Nothing is syntax in YAML's literal style, and Rasa escapes them."""
    yield f"- {kind}: {phrase_files.quote(name)}"
    yield "  examples: |"
    for example in examples:
        yield f"    - {example}"


def _read(folder: Path) -> pl.DataFrame:
    return phrase_files.read_files(folder.glob("*.yml"), _read_file)


def _read_file(path: Path) -> Iterator[ExportedPhrase]:
    blocks = phrase_files.read_yaml(path)["nlu"]
    synonym_blocks = [block for block in blocks if "synonym" in block]
    lookup_blocks = [block for block in blocks if "lookup" in block]

    entry_of = {text: block["synonym"] for block in synonym_blocks for text in _examples(block)}
    for block in lookup_blocks:
        names_first = sorted(_examples(block), key=lambda text: text in entry_of)
        for text in names_first:
            yield phrase_files.labelled_phrase(block["lookup"], entry_of.get(text, text), text)


def _examples(block: dict[str, str]) -> list[str]:
    return [line.removeprefix("- ") for line in block["examples"].splitlines()]


def _refusal(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.contains(r"\\[uU]"))
        .then(pl.lit(r"Rasa takes \u or \U for the start of a character code"))
        .otherwise(phrase_files.refuse_unprintable(text))
    )


TARGET = Target(
    write=_write,
    read=_read,
    refusal=_refusal,
    takes_synonyms=True,
    drops_clashes=True,
    list_names=safe_names,
)
