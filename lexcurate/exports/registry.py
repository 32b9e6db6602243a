"""The code behind each format's name, and the steps of writing an export and reading it back.

`core.catalogue.FORMATS` lists the formats. Each is a module of the same name in `formats/` or `targets/`, which is
imported only when it is used, so that no command pays for the libraries of the others.
"""

from importlib import import_module
from pathlib import Path

import polars as pl

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.exports.caps.apply import apply_caps
from lexcurate.exports.caps.left_out import describe_left_out
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.manifest import Manifest, describe_export
from lexcurate.exports.replace_folder import replace_export
from lexcurate.exports.targets.base import Caps, Target
from lexcurate.ranking.selection import Selection

_SIGNS_OF_DAMAGE = (
    OSError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    pl.exceptions.PolarsError,
)
"""What a target's `read` may raise on files that somebody has edited. So no reader has to validate them."""


def check_format(format: str) -> None:
    """Raise a `LexcurateError` if a user has asked for an unknown format."""
    if format not in FORMATS:
        raise LexcurateError(f"format must be one of {', '.join(FORMATS)}, not {format!r}.")


def load_format(format: str) -> PlainFormat | Target:
    """Import a format's module, and return the record that it declares."""
    module_name = format.replace("-", "_")
    if FORMATS[format].is_target:
        return import_module(f"lexcurate.exports.targets.{module_name}").TARGET
    return import_module(f"lexcurate.exports.formats.{module_name}").FORMAT


def caps_of(format: str) -> Caps | None:
    """Return a target's caps, or None for any other name."""
    record = load_format(format) if format in FORMATS else None
    return record.caps if isinstance(record, Target) else None


def export(selection: Selection, out: Path, format: str, decisions: str) -> Manifest:
    """Replace the export in the folder `out`, and return its manifest.

    `decisions` is the digest of the decisions that the selection was made under.
    """
    record = load_format(format)

    def write_files(folder: Path) -> Manifest:
        if isinstance(record, PlainFormat):
            record.write(selection, folder)
            return describe_export(selection, format, folder, decisions)

        lexicon = apply_caps(selection, record, folder)
        record.write(lexicon.target_lists(), folder)
        # The manifest gives the counts that were written, which may differ from the selection's.
        manifest = describe_export(selection, format, folder, decisions)
        manifest["kept"] = sum(lexicon.kept.values())
        for name, kept in lexicon.kept.items():
            manifest["lists"][name]["kept"] = kept
            manifest["lists"][name]["bin_ends"] = lexicon.bin_ends(name)
        return {**manifest, **describe_left_out(lexicon)}

    return replace_export(out, write_files)


def read_kept(folder: Path, manifest: Manifest) -> pl.DataFrame | None:
    """Return the `list`, `bin` and `entry` of an export's entries, under the lists' own names.

    The result is None if the manifest names no known format, or one whose folder is read the same way without it.
    """
    format = manifest.get("format")
    if not isinstance(format, str) or format not in FORMATS:
        return None

    record = load_format(format)
    if isinstance(record, PlainFormat):
        return None if record.readable_without_manifest else record.read(folder)

    try:
        entries = record.read(folder).select("list", "bin", "entry").unique(maintain_order=True)
        target_names = record.list_names(manifest["lists"]) if record.list_names else {}
    except _SIGNS_OF_DAMAGE:
        raise error_at(folder, None, f"is not the {format} export that lexcurate wrote. Export it again.") from None
    original_names = {target_name: name for name, target_name in target_names.items()}
    return entries.with_columns(pl.col("list").replace(original_names))
