"""The `export` job: write an export, and say what got worse since the shipped one."""

from pathlib import Path
from typing import Any

from lexcurate.checks.shipped.export import ShippedExport, find_shipped, shipped_folder
from lexcurate.checks.shipped.report import Comparison
from lexcurate.core.errors import LexcurateError
from lexcurate.core.paths import PathLike
from lexcurate.core.progress import Progress
from lexcurate.exports.contents import Plan
from lexcurate.exports.manifest import UnmergedExport
from lexcurate.exports.memory_plan import require_room_to_compare
from lexcurate.workspace.session import Session

_NOT_COMPARED = "No entries were compared with the shipped export."


def export(
    session: Session, out: PathLike, format: str, progress: Progress, *, dry_run: bool = False, reread: bool = True
) -> dict[str, Any]:
    """Return the manifest, with `since_shipped` if there was a shipped export.

    A dry run writes no export, and returns only the manifest's `Contents`.
    """
    prepared = session.prepare_export(out, format, progress, reread=reread)
    progress("Comparing with the shipped export", 0.9)
    comparison = compare_with_shipped(session, prepared.plan, format, prepared.folder)
    contents = prepared.plan.preview() if dry_run else session.write_export(prepared, progress)
    if comparison:
        contents["since_shipped"] = comparison.report(contents)
    return dict(contents)


def compare_with_shipped(session: Session, plan: Plan, format: str, destination: Path) -> Comparison | None:
    """Return how a plan differs from the shipped export, or None if there is none.

    An export that cannot be read only gets a note, because exporting is the way to mend it.
    """
    folder = shipped_folder(session.layout, session.settings.out, destination)
    if folder is None:
        return None

    comparison = Comparison(plan, folder)
    try:
        shipped = find_shipped(session.layout, session.settings.out, destination)
        if shipped is None:  # Another process has just removed it.
            return None
        comparison.manifest = dict(shipped.manifest)
        if shipped.format != format:
            comparison.notes.append(f"The shipped export is in another format, {shipped.format}.")
        _check_memory_limit(plan, shipped)
        comparison.read_changes(shipped, with_lost_lists=not session.layout.is_partial)
    except UnmergedExport:
        comparison.notes.append(f"{_NOT_COMPARED} A git merge had left a conflict in it.")
    except (LexcurateError, OSError) as error:
        comparison.notes.append(f"{_NOT_COMPARED} {error}")
    return comparison


def _check_memory_limit(plan: Plan, shipped: ShippedExport) -> None:
    """Raise an error if the memory limit has no room for the shipped export, which is read back whole."""
    if plan.selection.settings.memory is None:
        return
    entry_count = shipped.manifest["kept"] + sum(ranks.last_rank for ranks in plan.shipped.values())
    target_bytes = plan.capped.held_bytes if plan.capped else 0
    require_room_to_compare(plan.selection, entry_count, shipped.file_bytes, target_bytes)
