"""A GATE gazetteer: a .lst file for each list or bin, and lists.def, which gives each file its types."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

import polars as pl

from lexcurate.exports.list_names import bin_label, safe_names
from lexcurate.exports.targets import phrase_files
from lexcurate.exports.targets.base import ExportedPhrase, Target, TargetLists
from lexcurate.exports.targets.loading import Loading

_INDEX_NAME = "lists.def"
_PERCENT_CODE = "%[0-9A-F]{2}"
_UNSAFE_IN_A_FEATURE = re.compile(f"=|{phrase_files.UNPRINTABLE}|(?={_PERCENT_CODE})%")
"""The format has no escapes, and gatenlp fails on a second equals sign. So these are percent-encoded, as in a URL."""


def _write(lists: TargetLists, folder: Path) -> None:
    index_lines = []
    for name, safe_name in safe_names(lists).items():
        for bin, phrases in phrase_files.split_by_bin(phrase_files.list_phrases(lists[name])):
            file_name = f"{bin_label(safe_name, bin)}.lst"
            lines = (_phrase_line(*phrase) for phrase in phrases.select("text", "entry", "ids").iter_rows())
            phrase_files.write_lines(folder / file_name, lines)

            # The list is the major type, and the bin is the minor type.
            types = safe_name if bin is None else f"{safe_name}:bin{bin}"
            index_lines.append(f"{file_name}:{types}")
    phrase_files.write_lines(folder / _INDEX_NAME, index_lines)


def _phrase_line(text: str, entry: str, ids: list[str]) -> str:
    """Return a phrase and its features: `entry` unless the phrase is the name, and `ids` if there are any."""
    features = []
    if text != entry:
        features.append(f"entry={_encode(entry)}")
    if ids:
        features.append("ids=" + "|".join(_encode(id).replace("|", "%7C") for id in ids))
    if features and len(text) == 1:
        text += " "  # gatenlp drops the features of a single character, and trims a phrase only after that.
    return "\t".join([text, *features])


def _encode(value: str) -> str:
    return _UNSAFE_IN_A_FEATURE.sub(lambda character: quote(character[0]), value)


def _decode(value: str) -> str:
    return re.sub(f"(?:{_PERCENT_CODE})+", lambda codes: unquote(codes[0]), value)


def _read(folder: Path) -> pl.DataFrame:
    return phrase_files.read_files([folder / _INDEX_NAME], _read_gazetteer)


def _read_gazetteer(index: Path) -> Iterator[ExportedPhrase]:
    for index_line in phrase_files.read_lines(index):
        file_name, *types = index_line.split(":")
        leads_out_of_folder = Path(file_name).name != file_name
        if leads_out_of_folder or not types:
            raise ValueError(index_line)

        label = ".".join(types)
        for line in phrase_files.read_lines(index.parent / file_name):
            yield _read_phrase(label, line)


def _read_phrase(label: str, line: str) -> ExportedPhrase:
    padded_text, *fields = line.split("\t")
    text = padded_text.removesuffix(" ")
    features = dict(field.split("=") for field in fields)
    entry = _decode(features["entry"]) if "entry" in features else text
    ids = [_decode(id) for id in features["ids"].split("|")] if "ids" in features else []
    return phrase_files.labelled_phrase(label, entry, text, ids)


TARGET = Target(
    write=_write,
    read=_read,
    loading=Loading("gatenlp", microseconds=43, kilobytes=2.5),
    refusal=phrase_files.refuse_unprintable,
    repair=phrase_files.make_printable,
    variants=(phrase_files.lower_dotted_i,),
    takes_synonyms=True,
    takes_ids=True,
    drops_clashes=True,
    list_names=safe_names,
)
