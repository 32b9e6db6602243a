"""Check an export against its workspace. It ranks only to settle a doubt, so a sound export passes quickly."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.checks import gate
from lexcurate.checks.gate import EXPORT_AGAIN, Problem
from lexcurate.checks.lexicon import Lexicon, as_table, read_export
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.progress import Progress
from lexcurate.core.settings import Settings
from lexcurate.decisions.conflicts import opinions
from lexcurate.exports.manifest import NAME, Manifest, decisions_digest, read_manifest
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.summary import list_counts
from lexcurate.text.keys import identity
from lexcurate.workspace.session import Session

_NEEDED = {"format": str, "settings": dict, "inputs": dict, "lists": dict}
_NO_DIGEST = "This manifest has no digest of the decisions, so only their numbers were compared. Export again."


def check_export(session: Session, folder: Path, text: Path | None, progress: Progress) -> dict[str, Any]:
    """Of the workspace's settings only the threshold counts. The others are the manifest's."""
    threshold = session.settings.max_perplexity
    if not folder.is_dir():
        raise error_at(folder, None, "is not a folder. Name the folder of an export.")
    if text is not None and threshold is None:
        raise LexcurateError("--text needs a threshold: pass --max-perplexity, or set max_perplexity.")
    try:
        manifest = _manifest(folder)
        settings = Settings().updated(manifest["settings"])
    except LexcurateError as error:
        return _report([Problem("manifest", str(error), EXPORT_AGAIN)], None, [])
    inspection = _Inspection(Session(session.layout, settings), folder, manifest, progress)
    problems, ratio = list(inspection.problems()), None
    if threshold is not None and inspection.lexicon is not None:
        found = inspection.perplexity(inspection.lexicon, text)
        ratio = found["ratio"]
        problems += gate.high_perplexity(ratio, found["verdict"], threshold)
    return _report(problems, ratio, inspection.warnings)


def _manifest(folder: Path) -> Manifest:
    if (manifest := read_manifest(folder)) is None:
        raise LexcurateError(f"{folder} has no {NAME}, so nothing says what it was made from.")
    for name, kind in _NEEDED.items():
        if not isinstance(manifest.get(name), kind):
            raise error_at(folder / NAME, None, f"has lost its {name!r}.")
    return manifest


def _report(problems: list[Problem], ratio: float | None, warnings: list[str]) -> dict[str, Any]:
    return {"ok": not problems, "problems": list(map(asdict, problems)), "ratio": ratio, "warnings": warnings}


@dataclass
class _Inspection:
    session: Session
    folder: Path
    manifest: Manifest
    progress: Progress
    warnings: list[str] = field(default_factory=list)

    def problems(self) -> Iterator[Problem]:
        yield from self._edits
        inputs = self.session.evidence_pipeline().inputs()
        layout = self.session.layout
        places = vars(layout) | {layout.searches.name: layout.searches}
        yield from gate.changed_inputs(self.manifest["inputs"], inputs, places)
        if self._decisions_changed():
            yield Problem("stale", "Decisions or edits have changed since the export.", EXPORT_AGAIN)
        if self.lexicon is not None:
            entries = as_table(self.lexicon)
            yield from gate.rejected_entries(self._rejected(entries))
            yield from gate.exceeded_limits(self.folder, self.manifest, entries)
        if self._opinions["conflict"].any():
            # A dispute over an entry that has left its list is in nobody's queue, and holds nothing up.
            yield from gate.conflicts(self._entries_where(pl.col("conflict")))

    def perplexity(self, lexicon: Lexicon, text: Path | None) -> dict[str, Any]:
        from lexcurate.workspace.jobs.perplexity import PerplexityCheck  # Needs Numba, which the rest does not.

        check = PerplexityCheck(self.session, self.session.evidence(self.progress), text)
        found = check.run(lexicon, self.progress, exported=False)
        self.warnings += found["warnings"]
        return found

    @cached_property
    def lexicon(self) -> Lexicon | None:
        """None if an edit, which is reported as such, has made it unreadable."""
        try:
            return read_export(self.folder, "utf-8")
        except LexcurateError:
            if self._edits:
                return None
            raise

    @cached_property
    def _edits(self) -> list[Problem]:
        return list(gate.edited_files(self.folder, self.manifest))

    @cached_property
    def _live(self) -> pl.DataFrame:
        return self.session.decisions.log.live()

    @cached_property
    def _opinions(self) -> pl.DataFrame:
        return opinions(self._live)

    @cached_property
    def _selection(self) -> Selection:
        return self.session.select(self.progress)

    def _decisions_changed(self) -> bool:
        if "decisions" in self.manifest:
            return bool(self.manifest["decisions"] != decisions_digest(self._live))
        self.warnings.append(_NO_DIGEST)
        then = self.manifest["lists"]
        now = {name: list_counts(self._selection, name) for name in self._selection.lists if name in then}
        return any(then[name].get(kind) != now[name][kind] for name in now for kind in ("accepted", "rejected"))

    def _rejected(self, entries: pl.DataFrame) -> pl.DataFrame:
        rejections = self._opinions.filter(decision="reject")
        suspects = entries.join(rejections, ["list", "key"], "semi")
        suspects = suspects.with_columns(identity=identity(suspects["entry"]))
        by_name = suspects.join(rejections, ["list", "identity"], "semi")
        if len(by_name) == len(suspects):
            return by_name
        # Whether a rejection passes to another spelling depends on what else the list holds.
        inherited = suspects.join(self._entries_where(pl.col("decision") == "reject"), ["list", "entry"], "semi")
        return pl.concat([by_name, inherited])

    def _entries_where(self, verdict: pl.Expr) -> pl.DataFrame:
        return pl.concat(
            self._selection.describe(name, ranked.verdicts.filter(verdict)["row"].to_numpy()).select("list", "entry")
            for name, ranked in self._selection.lists.items()
        )
