"""manifest.json: what an export was made from, and which files in its folder are its own."""

import hashlib
import json
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

import polars as pl

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.evidence_report import EvidenceReport
from lexcurate.core.expected import Expectation
from lexcurate.core.files import digests_with_either_line_end, write_atomically
from lexcurate.core.git_merges import first_marker_line, has_conflict, sides_of
from lexcurate.core.settings import Settings
from lexcurate.core.since_shipped import SinceShipped
from lexcurate.decisions.records import HIDES_SYNONYM, UNDO

NAME = "manifest.json"
FORMAT_VERSION = 1
MAKER = "lexcurate"
_NOT_IN_THE_DIGEST = ("clear", "unsynonym", UNDO, "note")
"""The first three take another record back, which shows in that record's absence, and a note changes no list.
`checks.staleness` covers the cases in which they matter all the same. The removal of a synonym that no edit
added takes nothing back, so it is in the digest."""
HELD_BACK = "is harmful or rejected"
"""The `reason` in `left_out` for a synonym or spelling that the ranking holds back."""
_BRING_THEIR_OWN_SPELLING = ("add", "move")
_FOLDING_SETTINGS = ("case_sensitive", "accent_sensitive")
_NOT_OURS = "is not a manifest that lexcurate wrote. Move it, or choose another folder."


class UnmergedExport(LexcurateError):
    """An export in which git has left a conflict. Nothing can read it, but the next export can replace it."""

    remedy = "Do not merge it by hand: run `lexcurate export` into that folder again, and commit the result."

    def __init__(self, path: Path, line: int | None, sides: list[dict[str, str | None]]) -> None:
        self.path = path
        self.cause = str(error_at(path, line, "has a conflict from a git merge."))
        self.sides = sides
        """The `files` of each side's manifest."""
        super().__init__(f"{self.cause} {self.remedy}")


class ListCounts(Expectation):
    """One list's numbers of entries, the last rank of each of its bins, and what to expect of it."""

    total: int
    kept: int
    seen: int
    harmful: int
    accepted: int
    rejected: int
    bin_ends: list[int]


class PerplexityNote(TypedDict):
    """The outcome of the perplexity check that the app runs after an export, as in `PerplexityReport`."""

    verdict: str
    grade: str | None
    ratio: float | None
    low: float | None
    high: float | None
    random_ratio: float | None
    coverage: float | None
    optimistic: bool
    text: str


class ListedKeys(TypedDict):
    """What an export records of all of a list's keys, kept or not. `checks.shipped.listed` explains it."""

    digest: str
    filter: NotRequired[str]


class Contents(Expectation):
    """The fields of a manifest that are known before any file is written. Early manifests lack `Expectation`'s."""

    total: int
    kept: int
    lists: dict[str, ListCounts]
    warnings: list[str]
    left_out: NotRequired[list[dict[str, Any]]]
    """The first of the entries and synonyms that were refused or held back. `left_out_counts` counts them all."""
    left_out_counts: NotRequired[list[dict[str, Any]]]
    renamed: NotRequired[dict[str, str]]
    """The own name of each list that the format made take another, by that other."""
    since_shipped: NotRequired[SinceShipped]
    """Only in what a command or the app is told. Stored, it would make a manifest depend on the one before."""


class Manifest(Contents, EvidenceReport):
    """The content of manifest.json. It holds no time and no path of the machine, so the same inputs give the same.

    Early manifests lack the fields of `EvidenceReport`.
    """

    version: int
    made_by: str
    format: str
    settings: dict[str, Any]
    inputs: dict[str, str]
    """The SHA-256 of each input file, by a name such as "logs/june.txt"."""
    decisions: NotRequired[str]
    """`decisions_digest`. The earliest manifests lack it."""
    listed: NotRequired[dict[str, ListedKeys]]
    """By the list's name. Early manifests lack it."""
    files: dict[str, str | None]
    """The SHA-256 of each file of the export, by name. While it is `incomplete`, a file that is to go has None."""
    perplexity: NotRequired[PerplexityNote]
    incomplete: NotRequired[bool]
    """This is there only while the files of an earlier export are being replaced one by one."""


def decisions_digest(live: pl.DataFrame) -> str:
    """Return a digest of what the live records say, whoever said it and when.

    Deciding and then undoing leaves it as it was. Manifests store it, so its values must never change.
    """
    action = pl.col("action")
    # To the other actions, all the spellings of one identity are alike.
    subject = pl.when(action.is_in(_BRING_THEIR_OWN_SPELLING)).then("entry").otherwise("identity")
    records = live.filter(~action.is_in(_NOT_IN_THE_DIGEST) | HIDES_SYNONYM)
    statements = records.select("list", subject, action, pl.col("value").fill_null("")).unique()

    # Python's JSON, as the digest must outlast any release of Polars.
    text = json.dumps(statements.sort(statements.columns).rows())
    return hashlib.sha256(text.encode()).hexdigest()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_atomically(folder / NAME, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")


def require_manifest(folder: Path) -> Manifest:
    """Return the manifest of an export whose files cannot be read without one."""
    manifest = read_manifest(folder)
    if manifest is None:
        raise FileNotFoundError(f"{folder} has no manifest.")
    return manifest


def read_manifest(folder: Path) -> Manifest | None:
    """Return a folder's manifest, or None if it has none. One by another program or a newer release is an error.

    Only `version`, `made_by` and `files` are checked. A user may have damaged any of the other fields.
    """
    path = folder / NAME
    if not path.exists():
        return None

    content = path.read_bytes()
    try:
        return _checked(path, json.loads(content))
    except (ValueError, RecursionError):
        text = content.decode(errors="replace")
    line = first_marker_line(text)
    if line is None:
        raise error_at(path, None, _NOT_OURS)
    raise UnmergedExport(path, line, [files_named_in(path, side) for side in sides_of(text)])


def files_named_in(path: Path, lines: list[str]) -> dict[str, str | None]:
    """Return the `files` of one side of a merged manifest, which is checked as `read_manifest` checks a whole one.

    Git mixes the other side's changes in wherever they do not conflict, so a side need not be JSON. But
    `write_manifest` gives each field and each file a line of its own, and those are read one at a time.
    """
    fields: dict[str, Any] = {}
    is_among_files = False
    for line in lines:
        if line.startswith('  "files": {'):
            fields.setdefault("files", {})
            is_among_files = True
        elif line.startswith(('  "', "  }")):
            is_among_files = False
            fields |= _parse_member(line)
        elif is_among_files:
            fields["files"] |= _parse_member(line)
    return _checked(path, fields)["files"]


def refuse_unmerged_files(folder: Path, manifest: Manifest) -> None:
    """Raise `UnmergedExport` if a merge has left a conflict in a file of the export, whose lines would be misread."""
    for name, digest in manifest["files"].items():
        path = folder / Path(name).name
        # An entry that was added by hand may look like a marker.
        if path.is_file() and has_conflict(path) and digest not in digests_with_either_line_end(path):
            raise UnmergedExport(path, None, [manifest["files"]])


def _parse_member(line: str) -> dict[str, Any]:
    """Return the name and the value on a line of a JSON object, or nothing if the line does not hold both."""
    try:
        return dict(json.loads("{" + line.rstrip().removesuffix(",") + "}"))
    except (ValueError, RecursionError):
        return {}


def _checked(path: Path, manifest: Any) -> Manifest:
    try:
        is_ours = manifest["made_by"].startswith(MAKER) and isinstance(manifest["files"], dict)
        is_newer = manifest["version"] > FORMAT_VERSION
    except (LookupError, TypeError, AttributeError):
        raise error_at(path, None, _NOT_OURS) from None
    if not is_ours:
        raise error_at(path, None, _NOT_OURS)
    if is_newer:
        raise error_at(path, None, "was written by a newer release. Upgrade lexcurate.")
    return cast(Manifest, manifest)


def folding_settings(manifest: Manifest) -> Settings | None:
    """Return which lists minded case or accents when the export was made, or None if the manifest cannot tell."""
    if not isinstance(manifest.get("settings"), dict):
        return None
    try:
        return Settings().updated({name: manifest["settings"].get(name) for name in _FOLDING_SETTINGS})
    except LexcurateError:
        return None
