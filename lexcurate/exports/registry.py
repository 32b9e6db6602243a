"""The formats that can be exported. A format's module is imported only when it is used."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import polars as pl

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.exports.caps.apply import ship
from lexcurate.exports.caps.left_out import describe_shipped
from lexcurate.exports.formats import parquet, txt
from lexcurate.exports.manifest import Manifest, describe_export
from lexcurate.exports.replace_folder import replace_export
from lexcurate.exports.targets.base import Caps, Target
from lexcurate.ranking.selection import Selection


def _write_xlsx(selection: Selection, folder: Path) -> None:
    import_module("lexcurate.exports.formats.xlsx").write(selection, folder)


WRITERS: dict[str, Callable[[Selection, Path], None]] = {
    "txt": txt.write,
    "parquet": parquet.write,
    "xlsx": _write_xlsx,
}
"""The formats that take a selection as it is."""
TARGETS = tuple(name for name, format in FORMATS.items() if format.is_target)
LIMITS: dict[str, Caps] = {}
"""The caps of the formats in WRITERS that have any. A target declares its own."""


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise LexcurateError(f"format must be one of {', '.join(FORMATS)}, not {format!r}.")


def target_of(format: str) -> Target:
    target: Target = import_module(f"lexcurate.exports.targets.{format.replace('-', '_')}").TARGET
    return target


def limits_of(format: str) -> Caps | None:
    return target_of(format).limits if format in TARGETS else LIMITS.get(format)


def export(selection: Selection, out: Path, format: str, decisions: str) -> Manifest:
    """`decisions` is the digest of those that the selection was made under."""

    def fill(folder: Path) -> Manifest:
        if format in TARGETS:
            return _export_to_target(selection, folder, format, decisions)
        WRITERS[format](selection, folder)
        return describe_export(selection, format, folder, decisions)

    return replace_export(out, fill)


def _export_to_target(selection: Selection, folder: Path, format: str, decisions: str) -> Manifest:
    shipped = ship(selection, target_of(format), folder)
    shipped.target.write(shipped.shipment(), folder)
    manifest = describe_export(selection, format, folder, decisions)
    for name, kept in shipped.kept.items():
        manifest["lists"][name] |= {"kept": kept, "bin_ends": shipped.bin_ends(name)}
    return manifest | {"kept": sum(shipped.kept.values())} | describe_shipped(shipped)


def read_kept(folder: Path, manifest: Manifest) -> pl.DataFrame | None:
    """`list`, `bin` and `entry`, under the lists' own names. None for a format that is read without its manifest."""
    format = manifest.get("format")
    if format == "xlsx":
        return import_module("lexcurate.exports.formats.xlsx").read_kept(folder)
    if format not in TARGETS:
        return None
    target = target_of(format)
    try:
        table = target.read(folder)
        names = target.list_names(manifest["lists"]) if target.list_names else {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError, pl.exceptions.PolarsError):
        raise error_at(folder, None, f"is not the {format} export that lexcurate wrote. Export it again.") from None
    return table.with_columns(pl.col("list").replace({theirs: ours for ours, theirs in names.items()}))
