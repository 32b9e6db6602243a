"""Google Speech-to-Text: for each list, a PhraseSet. Together they fit in one request."""

from pathlib import Path

import polars as pl

from lexcurate.exports.targets.base import Caps, Target, TargetLists, read_rows, safe_names
from lexcurate.exports.targets.json_files import bin_of, boost_of, read_documents, write_json

_TOP_BOOST = 15.0  # Google allows 20, and false matches grow with the boost.


def _write(shipment: TargetLists, folder: Path) -> None:
    for name, stem in safe_names(shipment).items():
        rows = shipment[name]["entry", "bin"].iter_rows()
        if phrases := [{"value": entry, "boost": boost_of(bin, _TOP_BOOST)} for entry, bin in rows]:
            write_json(folder / f"{stem}.json", {"phrases": phrases})


def _read(folder: Path) -> pl.DataFrame:
    return read_rows(
        (name, phrase["value"], bin_of(phrase["boost"], _TOP_BOOST))
        for name, document in read_documents(folder)
        for phrase in document["phrases"]
    )


def _refusal(text: pl.Expr) -> pl.Expr:
    return pl.when(text.str.contains(r"(^|\s)\$[A-Za-z]|\$\{")).then(pl.lit("has a $ that Google reads as a class"))


TARGET = Target(
    _write,
    _read,
    Caps(entries=5_000, entries_per_list=1_200, characters_per_entry=100, characters=100_000, lists=20),
    refusal=_refusal,
    list_names=safe_names,
)
