"""sherpa-onnx: one file of hot words for all the lists, with a spoken form and its boost on each line, best first."""

import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from lexcurate.core.settings import Settings
from lexcurate.exports.manifest import Manifest, require_manifest
from lexcurate.exports.side_files import PHRASES
from lexcurate.exports.targets.alphabet import speech_for_model
from lexcurate.exports.targets.base import Caps, ExportedPhrase, Speech, Target, TargetLists, phrase_table
from lexcurate.exports.targets.boosts import bin_of, boost_of
from lexcurate.exports.targets.inner_phrases import find_inner_phrases
from lexcurate.exports.targets.speech import best_first, cap_on_phrases, held
from lexcurate.sources.formats.own_exports.speech import HOT_WORDS, phrases_in

_TOP_BOOST = 2.0
_EARLY_TOP_BOOST = 2.0
"""That of the exports that have no phrases.tsv, whose bins are told from their boosts."""
_NO_TOKENS = (
    "These phrases are in the lists' own case and letters, and one that the model cannot spell makes sherpa-onnx "
    "ignore them all. Pass --tokens with the model's tokens.txt."
)


def target(settings: Settings, language: str) -> Target:
    """Return the target, for the model whose tokens the settings name."""
    if settings.tokens:
        speech = speech_for_model(Path(settings.tokens), language, for_hot_words=True)
    else:
        find_inner = partial(find_inner_phrases, ends_mid_word=False)
        speech = Speech(remarks=lambda tried, unspelled: [_NO_TOKENS], find_inner=find_inner)
    caps = Caps(costs=cap_on_phrases(settings), bytes_per_file=settings.max_bytes)
    return Target(write=_write, read=_read, speech=speech, caps=caps)


def _write(lists: TargetLists, folder: Path) -> None:
    phrases = best_first(lists).select("phrase", "bin", "strength")
    with (folder / HOT_WORDS).open("x", encoding="utf-8", newline="") as file:
        for phrase, bin, strength in phrases.iter_rows():
            file.write(f"{phrase} :{boost_of(bin, _TOP_BOOST, strength)}\n")


def _read(folder: Path) -> pl.DataFrame:
    manifest = require_manifest(folder)
    if PHRASES.name not in manifest["files"]:
        return _read_early_export(folder, manifest)
    return held(phrases_in(folder / HOT_WORDS))


def _read_early_export(folder: Path, manifest: Manifest) -> pl.DataFrame:
    """Read an export that has the entries as they are written, list by list."""
    lines = (folder / HOT_WORDS).read_bytes().splitlines()
    entries = []
    for name, line in zip(_list_of_each_line(manifest), lines, strict=True):
        entry, _, boost = line.decode().rpartition(" :")
        entries.append(ExportedPhrase(name, bin_of(float(boost), _EARLY_TOP_BOOST), entry, entry))
    return phrase_table(entries)


def _list_of_each_line(manifest: Manifest) -> Iterator[str]:
    for name in sorted(manifest["lists"]):
        yield from itertools.repeat(name, manifest["lists"][name]["kept"])
