"""Whether the export in a folder is this workspace's own, and so may be replaced.

A manifest cannot name its workspace: it holds no path, and two clones must write the same one. So an export is known by
where it lies, by the cache's memory of writing it, or by its lists.
"""

from contextlib import suppress
from pathlib import Path

from lexcurate.algorithms.arrays import distinct
from lexcurate.checks.shipped.export import checked_export
from lexcurate.core.display import some_of
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.files import write_atomically
from lexcurate.core.layout import Layout, is_workspace
from lexcurate.exports.manifest import ListedKeys, Manifest, read_manifest
from lexcurate.exports.memory_plan import require_room_to_compare
from lexcurate.ranking.selection import Selection
from lexcurate.storage.cache import Cache, digest

_LEAST_SHARE_STILL_LISTED = 0.5
"""Of an exported list's entries, for a list of the same name to be taken for the same list."""
_WRITTEN = "exports-written"
"""A file in the cache, with a line for each of the last exports."""
_MOST_REMEMBERED = 200


def refuse_others_export(layout: Layout, folder: Path, selection: Selection, keys: dict[str, ListedKeys]) -> None:
    """Raise an error if a folder holds another workspace's export. `keys` are those of the selection's lists."""
    try:
        manifest = read_manifest(folder)
    except LexcurateError:
        return  # Replacing it either mends it or says why not.
    if manifest is None or _lies_in_workspace(layout, folder) or _mark(layout, manifest) in _marks_written(layout):
        return
    names = manifest.get("lists")
    if not isinstance(names, dict) or not names:
        return

    new_digests = {of_list["digest"] for of_list in keys.values()}
    shared = [
        name
        for name in names
        if _keys_digest(manifest, name) in new_digests or _is_still_listed(layout, folder, manifest, selection, name)
    ]
    if 2 * len(shared) <= min(len(names), len(selection.lists)):
        problem = f"holds an export of other lists ({some_of(list(names))}), so it seems to be another workspace's."
        raise error_at(folder, None, f"{problem} Choose another folder, or delete that export first.")


def remember_writing(layout: Layout, manifest: Manifest) -> None:
    """Note that this workspace wrote an export, so that it may replace it whatever becomes of its lists."""
    marks = [*_marks_written(layout), _mark(layout, manifest)]
    write_atomically(layout.cache / _WRITTEN, "\n".join(marks[-_MOST_REMEMBERED:]))


def _marks_written(layout: Layout) -> list[str]:
    with suppress(OSError, ValueError):
        return (layout.cache / _WRITTEN).read_text(encoding="ascii").split()
    return []


def _mark(layout: Layout, manifest: Manifest) -> str:
    # Folders of lists that lie side by side share one cache, but not their exports.
    lists = [] if is_workspace(layout.root, layout.state) else layout.lists
    return digest([manifest["files"], manifest.get("inputs"), lists])


def _lies_in_workspace(layout: Layout, folder: Path) -> bool:
    """Return whether a folder is inside the workspace, and not inside another one that lies within that."""
    root = layout.root.resolve()
    if not (folder.is_relative_to(root) and is_workspace(root, layout.state)):
        return False
    between = [parent for parent in folder.parents if root in parent.parents]
    return not any(map(is_workspace, between))


def _keys_digest(manifest: Manifest, name: str) -> str | None:
    with suppress(LookupError, TypeError):  # An early manifest has none, and an edited one may have anything.
        return str(manifest["listed"][name]["digest"])
    return None


def _is_still_listed(layout: Layout, folder: Path, manifest: Manifest, selection: Selection, name: str) -> bool:
    """Return whether the workspace has a list of that name, with enough of the exported list's entries."""
    if name not in selection.lists:
        return False
    try:
        export = checked_export(folder, manifest, Cache(layout.cache))
        require_room_to_compare(selection, manifest["kept"], export.file_bytes, target_bytes=0)
        exported_keys = distinct(export.phrases(name, selection.settings)["entry_key"].to_numpy())
    except LexcurateError:
        return True  # It is damaged, interrupted or too large to read back, so the name has to do.
    found, _ = selection.lists[name].store.rows_with(exported_keys)
    return len(distinct(found)) >= _LEAST_SHARE_STILL_LISTED * len(exported_keys)
