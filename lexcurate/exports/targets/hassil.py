"""Slot lists for Home Assistant's sentence matcher, hassil: a YAML file for each list."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.targets import phrase_files as labelled
from lexcurate.exports.targets.base import Target, TargetLists, safe_names

_MAKES_A_TEMPLATE = re.compile(r"[(){}<>\[\]|@]")
_SYNTAX = re.compile(r"[(){}<>\[\]|@;\\]")
_PUNCTUATION = ".。,，?¿？؟!¡！;；:：…—–―"
"""What hassil removes from the edges of words before it matches."""
_PUNCTUATION_OR_OTHER = re.compile(f"([{_PUNCTUATION}]+)|[^{_PUNCTUATION}]+")


def write(shipment: TargetLists, folder: Path) -> None:
    for name, safe in safe_names(shipment).items():
        labelled.write_lines(folder / f"{safe}.yaml", _lines(safe, shipment[name]))


def _lines(name: str, entries: pl.DataFrame) -> Iterator[str]:
    yield "lists:"
    for bin, phrases in labelled.phrases_by_bin(entries):
        yield f"  {labelled.quoted(labelled.label(name, bin))}:"
        yield "    values:" if len(phrases) else "    values: []"
        for text, entry in phrases.iter_rows():
            yield f"      - in: {labelled.quoted(_literal(text))}"
            yield f"        out: {labelled.quoted(entry)}"


def _literal(text: str) -> str:
    """Only a template loses its backslashes, so other text must not be escaped."""
    return _PUNCTUATION_OR_OTHER.sub(_escaped, text) if _MAKES_A_TEMPLATE.search(text) else text


def _escaped(run: re.Match[str]) -> str:
    # hassil strips punctuation from what was said, but not from a template, which could then never match.
    escaped = _SYNTAX.sub(r"\\\g<0>", run[0])
    return f"[{escaped}]" if run[1] else escaped


def read(folder: Path) -> pl.DataFrame:
    return labelled.read_files(folder.glob("*.yaml"), _entries)


def _entries(path: Path) -> Iterator[labelled.Row]:
    for label, slots in labelled.read_yaml(path)["lists"].items():
        for entry in dict.fromkeys(value["out"] for value in slots["values"]):
            yield labelled.labelled_row(label, entry)


def refusal(text: pl.Expr) -> pl.Expr:
    reason = "it is all punctuation, which hassil ignores"
    bare = text.str.contains(rf"^[\s{_PUNCTUATION}]*$")
    return pl.when(bare).then(pl.lit(reason)).otherwise(labelled.unprintable(text))


TARGET = Target(write, read, refusal=refusal, takes_synonyms=True, drops_clashes=True, list_names=safe_names)
