"""Alexa: the `types` of an interaction model's `languageModel`, with a custom slot type for each list."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import identifiers
from lexcurate.exports.targets.base import Caps, ExportedPhrase, Target, TargetLists, phrase_table
from lexcurate.exports.targets.json_files import read_documents, write_document

_IDS = pl.col("ids")
_JOINED_IDS = _IDS.list.join("|")
_HAS_ID = (
    _JOINED_IDS.is_first_distinct()
    & _JOINED_IDS.str.contains(r"^[!-~]{1,100}$")  # To be safe. Amazon documents only that an id is unique.
    & (_JOINED_IDS.str.split("|") == _IDS)
)
"""Whether an entry's ids, joined with |, can be its value's one id, and be told apart again."""


def _list_names(names: Iterable[str]) -> dict[str, str]:
    return identifiers(names, allowed="A-Za-z", longest=100)


def _write(lists: TargetLists, folder: Path) -> None:
    slot_types = []
    for name, slot_type in _list_names(lists).items():
        if lists[name].is_empty():
            continue
        entries = lists[name].select("entry", "synonyms", id=pl.when(_HAS_ID).then(_JOINED_IDS))
        values = [_slot_value(entry, synonyms, id) for entry, synonyms, id in entries.iter_rows()]
        slot_types.append({"name": slot_type, "values": values})
    write_document(folder / "types.json", {"types": slot_types}, compact=True)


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
                ids = value["id"].split("|") if "id" in value else []
                phrases += [ExportedPhrase(slot_type["name"], None, entry, text, ids) for text in texts]
    return phrase_table(phrases)


TARGET = Target(
    write=_write,
    read=_read,
    # The caps on texts and bytes come from users' reports, and not from Amazon's documentation.
    caps=Caps(texts=50_000, characters_per_entry=140, bytes_per_file=1_000_000),
    takes_synonyms=True,
    takes_ids=True,
    refuses_ids=(_IDS.list.len() > 0) & ~_HAS_ID,
    distinct_in_case=True,
    list_names=_list_names,
)
