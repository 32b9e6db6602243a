"""Google Speech-to-Text: for each list, a PhraseSet. Together they fit in one request."""

from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import safe_names
from lexcurate.exports.side_files import PHRASES
from lexcurate.exports.targets.base import Caps, ExportedPhrase, Speech, Target, TargetLists, phrase_table
from lexcurate.exports.targets.boosts import bin_of, boost_of
from lexcurate.exports.targets.json_files import read_documents, write_document
from lexcurate.exports.targets.speech import best_first, refuse_wordless

_TOP_BOOST = 15.0
"""Google allows 20, but false matches grow with the boost."""
_EARLY_TOP_BOOST = 15.0
"""That of the exports that have no phrases.tsv, whose bins are told from their boosts."""


def _write(lists: TargetLists, folder: Path) -> None:
    for name, safe_name in safe_names(lists).items():
        if lists[name].is_empty():
            continue
        rows = best_first({name: lists[name]}).select("phrase", "bin", "strength").iter_rows()
        phrases = [{"value": phrase, "boost": boost_of(bin, _TOP_BOOST, strength)} for phrase, bin, strength in rows]
        write_document(folder / f"{safe_name}.json", {"phrases": phrases})


def _read(folder: Path) -> pl.DataFrame:
    is_early = not PHRASES.is_in(folder)
    phrases = []
    for safe_name, phrase_set in read_documents(folder):
        for phrase in phrase_set["phrases"]:
            bin = bin_of(phrase["boost"], _EARLY_TOP_BOOST) if is_early else None
            phrases.append(ExportedPhrase(safe_name, bin, phrase["value"], phrase["value"]))
    return phrase_table(phrases)


def _refusal(text: pl.Expr) -> pl.Expr:
    names_a_class = text.str.contains(r"(^|\s)\$[A-Za-z]|\$\{")  # As in $MONTH or ${my-class}.
    reason = pl.when(names_a_class).then(pl.lit("has a $ that Google reads as a class"))
    return pl.coalesce(refuse_wordless(text), reason)


TARGET = Target(
    write=_write,
    read=_read,
    caps=Caps(entries=5_000, entries_per_list=1_200, characters_per_entry=100, characters=100_000, lists=20),
    refusal=_refusal,
    list_names=safe_names,
    speech=Speech(in_words=False),
)
