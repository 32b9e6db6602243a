"""Alexa: the `types` of an interaction model's `languageModel`, with a custom slot type for each list."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import identifiers
from lexcurate.exports.targets.base import Caps, ExportedPhrase, Target, TargetLists, phrase_table
from lexcurate.exports.targets.json_files import read_documents, write_document


def _list_names(names: Iterable[str]) -> dict[str, str]:
    return identifiers(names, allowed="A-Za-z", longest=100)


def _write(lists: TargetLists, folder: Path) -> None:
    slot_types = []
    for name, slot_type in _list_names(lists).items():
        if lists[name].is_empty():
            continue
        entries = lists[name].select("entry", "synonyms", _slot_value_id())
        values = [_slot_value(entry, synonyms, id) for entry, synonyms, id in entries.iter_rows()]
        slot_types.append({"name": slot_type, "values": values})
    write_document(folder / "types.json", {"types": slot_types}, compact=True)


def _slot_value_id() -> pl.Expr:
    """Return each entry's id, or null if Alexa has no place for it: a value has one id, unique in its slot type."""
    ids = pl.col("ids")
    id = pl.when(ids.list.len() == 1).then(ids.list.first())
    is_plain = id.str.contains(r"^[!-~]{1,100}$")  # To be safe. Amazon documents only that an id is unique.
    return pl.when(is_plain & id.is_first_distinct()).then(id)


def _slot_value(entry: str, synonyms: list[str], id: str | None) -> dict[str, object]:
    name = {"value": entry, "synonyms": synonyms} if synonyms else {"value": entry}
    return {"name": name} if id is None else {"id": id, "name": name}


def _read(folder: Path) -> pl.DataFrame:
    phrases = []
    for _, document in read_documents(folder):
        for slot_type in document["types"]:
            for value in slot_type["values"]:
                entry = value["name"]["value"]
                texts = [entry, *value["name"].get("synonyms", [])]
                ids = [value["id"]] if "id" in value else []
                phrases += [ExportedPhrase(slot_type["name"], None, entry, text, ids) for text in texts]
    return phrase_table(phrases)


TARGET = Target(
    write=_write,
    read=_read,
    # The caps on texts and bytes come from users' reports, and not from Amazon's documentation.
    caps=Caps(texts=50_000, characters_per_entry=140, bytes_per_file=1_000_000),
    takes_synonyms=True,
    distinct_in_case=True,
    list_names=_list_names,
)
