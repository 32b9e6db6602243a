"""The steps of writing an export: its files, its side files and its manifest."""

from pathlib import Path
from typing import Any, cast

from lexcurate.core.evidence_report import without_quotations
from lexcurate.core.files import sha256
from lexcurate.core.settings import NOT_IN_MANIFEST
from lexcurate.core.version import VERSION
from lexcurate.exports.caps.apply import CappedLexicon
from lexcurate.exports.caps.speech_lexicon import SpeechLexicon
from lexcurate.exports.contents import Plan, capped_contents, plain_contents
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.formats.shipment import Shipment
from lexcurate.exports.manifest import FORMAT_VERSION, MAKER, Contents, ListedKeys, Manifest
from lexcurate.exports.replace_folder import replace_export
from lexcurate.exports.side_files import HOMOPHONES, IDS, PHRASES, SPELLINGS, ids_warnings
from lexcurate.exports.targets.base import TargetLists
from lexcurate.exports.targets.speech import best_first
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import evidence_report


def export(plan: Plan, out: Path, format: str, decisions: str, listed: dict[str, ListedKeys]) -> Manifest:
    """Replace the export in the folder `out`, and return its manifest.

    `format` names the plan's format. `decisions` is the digest of the decisions that its selection was made under.
    """
    selection = plan.selection
    record = plan.record

    def write_files(folder: Path) -> Manifest:
        if isinstance(record, PlainFormat):
            contents = _write_plain(selection, record, folder)
        else:
            contents = _write_for_target(cast(CappedLexicon, plan.capped), folder)
        contents["warnings"] += ids_warnings(folder, format)
        labels = record.list_names(selection.lists) if record.list_names else {}
        if renamed := {label: name for name, label in labels.items() if label != name}:
            contents["renamed"] = renamed

        origin = _describe_origin(selection, format, decisions)
        report = without_quotations(evidence_report(selection))
        files = {path.name: sha256(path) for path in sorted(folder.iterdir())}
        return cast(Manifest, {**origin, **contents, **report, "listed": listed, "files": files})

    return replace_export(out, write_files)


def _write_plain(selection: Selection, record: PlainFormat, folder: Path) -> Contents:
    shipment = Shipment(selection)
    record.write(shipment, folder)

    contents = plain_contents(selection)
    contents["warnings"] += shipment.held_back_warnings() + shipment.warnings
    if shipment.left_out:
        contents["left_out"] = shipment.left_out
        contents["left_out_counts"] = shipment.left_out_counts()
    return contents


def _write_for_target(lexicon: CappedLexicon, folder: Path) -> Contents:
    target = lexicon.target
    lists = lexicon.target_lists()
    target.write(lists, folder)
    if not target.holds_all_ids(lists):
        for name, entries in lists.items():
            IDS.append(folder, name, entries["entry"], entries["ids"])
    if isinstance(lexicon, SpeechLexicon):
        _write_mapping_back(lexicon, lists, folder)
    return capped_contents(lexicon, lists)


def _write_mapping_back(lexicon: SpeechLexicon, lists: TargetLists, folder: Path) -> None:
    """Write the side files that lead from what a recogniser hears to the entries."""
    phrases = best_first(lists)
    PHRASES.write(folder, phrases)
    for name in lists:
        spellings = lexicon.spellings(name).group_by("entry", maintain_order=True).agg("source")
        SPELLINGS.append(folder, name, spellings["entry"], spellings["source"])

    homophones = lexicon.homophones()
    if len(homophones):
        HOMOPHONES.write(folder, homophones)
    unexported = homophones.join(phrases, ["list", "entry"], "anti", maintain_order="left")
    unexported = unexported.unique(["list", "entry"], keep="first", maintain_order=True)
    for (name,), entries in unexported.group_by("list", maintain_order=True):
        IDS.append(folder, name, entries["entry"], entries["ids"])


def _describe_origin(selection: Selection, format: str, decisions: str) -> dict[str, Any]:
    """Return the fields of a manifest that say what its export was made from."""
    settings = {name: value for name, value in selection.settings.as_dict().items() if name not in NOT_IN_MANIFEST}
    return {
        "version": FORMAT_VERSION,
        "made_by": f"{MAKER} {VERSION}",
        "format": format,
        "settings": settings,
        "inputs": selection.evidence.inputs,
        "decisions": decisions,
    }
