"""Dialogflow: for each list, an EntityType as the REST API takes it."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import identifiers
from lexcurate.exports.targets.base import Caps, ExportedPhrase, Target, TargetLists, phrase_table
from lexcurate.exports.targets.json_files import read_documents, write_document


def _list_names(names: Iterable[str]) -> dict[str, str]:
    return identifiers(names, allowed="0-9A-Za-z", longest=30)


def _write(lists: TargetLists, folder: Path) -> None:
    for name, entity_type in _list_names(lists).items():
        if lists[name].is_empty():
            continue
        entries = lists[name].select("entry", "text", "synonyms").iter_rows()
        # Only synonyms are matched, so a value is also its own first synonym, and may hold what they may not.
        entities = [{"value": entry, "synonyms": [text, *synonyms]} for entry, text, synonyms in entries]
        document = {"displayName": entity_type, "kind": "KIND_MAP", "entities": entities}
        write_document(folder / f"{entity_type}.json", document)


def _read(folder: Path) -> pl.DataFrame:
    return phrase_table(
        ExportedPhrase(entity_type, None, entity["value"], text)
        for entity_type, document in read_documents(folder)
        for entity in document["entities"]
        for text in entity["synonyms"]
    )


def _refusal(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.contains(r"[()]"))
        .then(pl.lit("has parentheses, which Dialogflow refuses in a synonym"))
        .when(text.str.contains(r"(^|\s)@\w"))
        .then(pl.lit("has a word that starts with @, which Dialogflow reads as another entity type"))
    )


def _without_syntax(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(r"[\s()]+@*|^@+", " ").str.strip_chars(" ")


TARGET = Target(
    write=_write,
    read=_read,
    # An agent takes 1,000,000 values and synonyms, and an entry 200 synonyms. Each value is both.
    caps=Caps(entries_per_list=30_000, texts=500_000, characters_per_entry=512, synonyms_per_entry=199),
    refusal=_refusal,
    repair=_without_syntax,
    takes_synonyms=True,
    drops_clashes=True,
    list_names=_list_names,
)
