"""The steps of writing an export: its files, its side files and its manifest."""

from pathlib import Path

from lexcurate.core.files import sha256
from lexcurate.core.settings import NOT_IN_MANIFEST
from lexcurate.core.version import VERSION
from lexcurate.exports.caps.apply import apply_caps
from lexcurate.exports.caps.left_out import describe_left_out
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.formats.shipment import Shipment
from lexcurate.exports.manifest import FORMAT_VERSION, MAKER, ListCounts, Manifest
from lexcurate.exports.registry import load_format
from lexcurate.exports.replace_folder import replace_export
from lexcurate.exports.side_files import IDS, ids_warnings
from lexcurate.exports.targets.base import Target
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import list_totals, warnings


def export(selection: Selection, out: Path, format: str, decisions: str) -> Manifest:
    """Replace the export in the folder `out`, and return its manifest.

    `decisions` is the digest of the decisions that the selection was made under.
    """
    record = load_format(format)

    def write_files(folder: Path) -> Manifest:
        if isinstance(record, PlainFormat):
            manifest = _write_plain(selection, record, folder, format, decisions)
        else:
            manifest = _write_for_target(selection, record, folder, format, decisions)
        manifest["warnings"] += ids_warnings(folder, format)
        return manifest

    return replace_export(out, write_files)


def _write_plain(selection: Selection, record: PlainFormat, folder: Path, format: str, decisions: str) -> Manifest:
    shipment = Shipment(selection)
    record.write(shipment, folder)

    manifest = _describe_export(selection, format, folder, decisions)
    manifest["warnings"] += shipment.held_back_warnings() + shipment.warnings
    if shipment.left_out:
        manifest["left_out"] = shipment.left_out
        manifest["left_out_counts"] = shipment.left_out_counts()
    return manifest


def _write_for_target(selection: Selection, target: Target, folder: Path, format: str, decisions: str) -> Manifest:
    lexicon = apply_caps(selection, target, folder)
    lists = lexicon.target_lists()
    target.write(lists, folder)
    if not target.holds_all_ids(lists):
        for name, entries in lists.items():
            IDS.append(folder, name, entries["entry"], entries["ids"])

    # The manifest gives the counts that were written, which may differ from the selection's.
    manifest = _describe_export(selection, format, folder, decisions)
    manifest["kept"] = sum(lexicon.kept.values())
    for name, kept in lexicon.kept.items():
        manifest["lists"][name]["kept"] = kept
        manifest["lists"][name]["bin_ends"] = lexicon.bin_ends(name)
    return {**manifest, **describe_left_out(lexicon)}


def _describe_export(selection: Selection, format: str, folder: Path, decisions: str) -> Manifest:
    """Return the manifest for the files that have just been written to `folder`. `decisions` is their digest."""
    settings = {name: value for name, value in selection.settings.as_dict().items() if name not in NOT_IN_MANIFEST}
    lists = {name: _describe_list(selection, name) for name in selection.lists}
    return {
        "version": FORMAT_VERSION,
        "made_by": f"{MAKER} {VERSION}",
        "format": format,
        "settings": settings,
        "inputs": selection.evidence.inputs,
        "decisions": decisions,
        "total": sum(counts["total"] for counts in lists.values()),
        "kept": sum(selection.kept.values()),
        "lists": lists,
        "files": {path.name: sha256(path) for path in sorted(folder.iterdir())},
        "warnings": warnings(selection),
    }


def _describe_list(selection: Selection, name: str) -> ListCounts:
    counts = list_totals(selection, name)
    return {
        "total": counts["total"],
        "kept": counts["kept"],
        "seen": counts["seen"],
        "harmful": counts["harmful"],
        "accepted": counts["accepted"],
        "rejected": counts["rejected"],
        "bin_ends": selection.bin_ends(name),
    }
