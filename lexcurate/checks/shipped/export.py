"""The shipped export: where it is, what it was made from, and the keys that it holds."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import polars as pl

from lexcurate.algorithms.arrays import Keys, distinct
from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.files import write_atomically
from lexcurate.core.layout import Layout
from lexcurate.core.setting_values import CUT_SETTINGS
from lexcurate.core.settings import NOT_IN_MANIFEST, Settings
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.manifest import NAME, Manifest, read_manifest, refuse_unmerged_files
from lexcurate.exports.reader import read_phrases
from lexcurate.exports.registry import load_format
from lexcurate.exports.targets.base import READ_SCHEMA
from lexcurate.review.queues.compared import Difference
from lexcurate.sources.folders import is_export
from lexcurate.storage.cache import Cache, digest
from lexcurate.storage.files import read_table, write_table
from lexcurate.text.keys import Folding
from lexcurate.text.matcher import folding_of
from lexcurate.text.tokens import keys_under

_LAST_EXPORT = "last-export"
"""A file in the cache, with the folder that was last exported to."""
MOST_ENTRIES = 5_000_000
"""An export is read back whole, so a larger one would take too much memory."""
_SETTINGS_OF_THE_CUT = ("use", "lean", "min_fit", "method", "seed")
_EXPORT_AGAIN = "Run `lexcurate export` to replace it."


@dataclass(frozen=True)
class ShippedExport:
    """An export whose manifest has all that a comparison needs."""

    folder: Path
    manifest: Manifest
    settings: Settings
    """Those that it was made under."""
    cache: Cache

    @property
    def format(self) -> str:
        return self.manifest["format"]

    @property
    def file_bytes(self) -> int:
        """The size of those of its files that are still there."""
        paths = [self.folder / Path(name).name for name in self.manifest["files"]]
        return sum(path.stat().st_size for path in paths if path.is_file())

    def cut_like(self, settings: Settings) -> Settings:
        """Return the settings, with this export's cut wherever they leave it to the default.

        An export's format and flags are not saved in the workspace. Without them, most of it would seem to change.
        """
        defaults = Settings()
        unset = [name for name in _SETTINGS_OF_THE_CUT if getattr(settings, name) == getattr(defaults, name)]
        if settings.size is None and settings.per_list is None:
            unset += ["size", "per_list"]

        lists = {name: dict(table) for name, table in settings.lists.items()}
        for list_name, table in self.settings.lists.items():
            own_cut = {name: table[name] for name in CUT_SETTINGS if name in table and name in unset}
            if own_cut:
                lists[list_name] = own_cut | lists.get(list_name, {})
        taken_over = {name: getattr(self.settings, name) for name in unset}
        return replace(settings, **taken_over, lists=lists).for_format(self.format)

    def differences(self, settings: Settings, inputs: dict[str, str], decisions: str) -> Difference:
        """Return what an export made now would be made from that this one was not.

        The settings are `for_manifest`, and `decisions` is their digest.
        """
        found = Difference(0)
        if self.manifest.get("decisions") != decisions:
            found |= Difference.DECISIONS
        for name in self.manifest["inputs"].keys() | inputs.keys():
            if self.manifest["inputs"].get(name) != inputs.get(name):
                found |= Difference.LISTS if name.startswith("gazetteers") else Difference.EVIDENCE

        # Bins change no entry's being kept.
        ignored = dict.fromkeys(("bins", *NOT_IN_MANIFEST))
        if settings.as_dict() | ignored != self.settings.for_format(self.format).as_dict() | ignored:
            found |= Difference.SETTINGS
        return found

    def phrases(self, name: str, settings: Settings) -> pl.DataFrame:
        """Return the `entry`, its `entry_key` and the `key` of each phrase of a list, as the settings would fold it."""
        if name not in self.manifest["lists"]:
            return _with_keys(READ_SCHEMA.to_frame(), folding_of(name, settings))

        foldings = {name: folding_of(name, settings) for name in self.manifest["lists"]}

        def build(folder: Path) -> None:
            by_list = self._read().partition_by("list", as_dict=True)
            for name, folding in foldings.items():
                phrases = by_list.get((name,), READ_SCHEMA.to_frame())
                write_table(_with_keys(phrases, folding), folder / f"{digest(name)}.parquet")

        inputs = [self.format, self._fingerprints(), {name: asdict(folding) for name, folding in foldings.items()}]
        return read_table(self.cache.result("shipped", "all", inputs, build) / f"{digest(name)}.parquet")

    def listed_keys(self, name: str, settings: Settings) -> Keys | None:
        """Return the sorted keys of all that a list had, or None unless the export's own files hold it all."""
        counts = self.manifest["lists"].get(name)
        if counts is None or counts.get("kept") == counts.get("total"):
            return distinct(self.phrases(name, settings)["entry_key"].to_numpy())

        record = load_format(self.format)
        is_short_enough = isinstance(counts.get("total"), int) and counts["total"] <= MOST_ENTRIES
        if not (isinstance(record, PlainFormat) and record.scan_all and is_short_enough):
            return None
        try:
            entries = record.scan_all(self.folder).filter(list=name).drop_nulls().collect()["entry"]
        except (OSError, pl.exceptions.PolarsError):
            raise error_at(self.folder, None, f"is not as lexcurate wrote it. {_EXPORT_AGAIN}") from None
        return distinct(keys_under(folding_of(name, settings), entries))

    def _fingerprints(self) -> dict[str, str]:
        """Return the digests of the files as they are now. A merge or an editor may have changed them."""
        paths = [self.folder / Path(name).name for name in self.manifest["files"]]
        for path in paths:
            if not path.is_file():
                raise error_at(path, None, "is missing from the export. Run `lexcurate export` again.")
        return {path.name: self.cache.fingerprint(path) for path in paths}

    def _read(self) -> pl.DataFrame:
        if self.manifest["kept"] > MOST_ENTRIES:
            raise error_at(self.folder, None, f"has over {MOST_ENTRIES:,} entries, which is too many to compare.")
        phrases = read_phrases(self.folder, self.manifest)
        return READ_SCHEMA.to_frame() if phrases is None else phrases


def _with_keys(phrases: pl.DataFrame, folding: Folding) -> pl.DataFrame:
    return phrases.select("entry").with_columns(
        entry_key=keys_under(folding, phrases["entry"]), key=keys_under(folding, phrases["text"])
    )


def find_shipped(layout: Layout, out: str | None, destination: Path | None = None) -> ShippedExport | None:
    """Return the export in `shipped_folder`, if there is one. One that cannot be compared with is an error."""
    folder = shipped_folder(layout, out, destination)
    manifest = read_manifest(folder) if folder else None
    return checked_export(folder, manifest, Cache(layout.cache)) if folder and manifest else None


def shipped_folder(layout: Layout, out: str | None, destination: Path | None = None) -> Path | None:
    """Return the folder that the setting `out` names, if it holds an export.

    If `out` is not set and its default has no export, nothing says which one ships. An export is then compared with the
    one at its `destination`, as one elsewhere may be for another system. A queue takes the last one made here.
    """
    folders = [layout.export_folder(out)]
    if out is None:
        folders += filter(None, [destination or _last_export(layout)])
    return next(filter(is_export, folders), None)


def remember_last_export(layout: Layout, folder: Path) -> None:
    """Note where an export went, relative to the workspace, so that a copy of both stands on its own."""
    state = layout.state.resolve()
    path = folder.relative_to(state) if folder.is_relative_to(state) else folder
    write_atomically(layout.cache / _LAST_EXPORT, os.fsencode(path).hex())


def _last_export(layout: Layout) -> Path | None:
    try:
        return layout.state / os.fsdecode(bytes.fromhex((layout.cache / _LAST_EXPORT).read_text()))
    except (OSError, ValueError):
        return None


def checked_export(folder: Path, manifest: Manifest, cache: Cache) -> ShippedExport:
    """Return the export in a folder, or raise an error if it cannot be compared with."""
    if manifest.get("incomplete"):
        raise error_at(folder, None, f"is an export that was interrupted. {_EXPORT_AGAIN}")
    refuse_unmerged_files(folder, manifest)

    damaged = error_at(folder / NAME, None, f"is not as lexcurate wrote it. {_EXPORT_AGAIN}")
    needed_fields = {"format": str, "settings": dict, "inputs": dict, "lists": dict, "kept": int}
    if not all(isinstance(manifest.get(name), kind) for name, kind in needed_fields.items()):
        raise damaged
    if manifest["format"] not in FORMATS or not all(isinstance(counts, dict) for counts in manifest["lists"].values()):
        raise damaged
    try:
        return ShippedExport(folder, manifest, Settings().updated(manifest["settings"]), cache)
    except LexcurateError:
        raise damaged from None
