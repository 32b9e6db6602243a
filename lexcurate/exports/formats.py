"""The formats that can be exported."""

from collections.abc import Callable
from pathlib import Path

from lexcurate.core.errors import LexcurateError
from lexcurate.exports import parquet, txt
from lexcurate.exports.limits import Limits
from lexcurate.exports.manifest import Manifest, describe_export
from lexcurate.exports.replacing import replace_export
from lexcurate.ranking.selection import Selection

WRITERS: dict[str, Callable[[Selection, Path], None]] = {"txt": txt.write, "parquet": parquet.write}
LIMITS: dict[str, Limits] = {}
"""The caps of the formats whose targets have any. `check` applies them."""


def check_format(format: str) -> None:
    if format not in WRITERS:
        raise LexcurateError(f"format must be one of {', '.join(WRITERS)}, not {format!r}.")


def export(selection: Selection, out: Path, format: str, decisions: str) -> Manifest:
    """`decisions` is the digest of those that the selection was made under."""

    def fill(folder: Path) -> Manifest:
        WRITERS[format](selection, folder)
        return describe_export(selection, format, folder, decisions)

    return replace_export(out, fill)
