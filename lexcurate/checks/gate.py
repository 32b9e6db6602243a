"""The reasons for which an export must not ship. None rests on a score, so all machines agree on them."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexcurate.core.display import counted
from lexcurate.core.files import sha256
from lexcurate.exports.manifest import Manifest
from lexcurate.exports.registry import limits_of
from lexcurate.sources.folders import data_files, suffix

EXPORT_AGAIN = "Run `lexcurate export` again, and commit the result."
_USE_DECISIONS = f"Make changes with `lexcurate decide` or the app, not in the export. {EXPORT_AGAIN}"
_KEEP_LINE_ENDS = "Git may have converted them: put `* -text` in a .gitattributes beside it, and check it out again."
_NAMED = 5
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Problem:
    kind: str
    """One of manifest, edited, stale, rejected, conflict, limit and perplexity."""
    cause: str
    remedy: str


def edited_files(folder: Path, manifest: Manifest) -> Iterator[Problem]:
    if manifest.get("incomplete"):
        yield Problem("edited", "The export is incomplete: it was interrupted.", EXPORT_AGAIN)
        return
    for name, expected in manifest["files"].items():
        if not (folder / name).is_file():
            yield Problem("edited", f"{name} is missing from the export.", EXPORT_AGAIN)
        elif sha256(folder / name) != expected:
            yield _changed("edited", name, folder / name, expected, _USE_DECISIONS)
    endings = {".txt", *(suffix(Path(name)) for name in manifest["files"])}
    for path in data_files(folder):
        if path.name not in manifest["files"] and suffix(path) in endings:
            yield Problem("edited", f"{path.name} is not part of the export.", "Delete it, or move it elsewhere.")


def changed_inputs(then: Mapping[str, str], now: Mapping[str, str], places: Mapping[str, Path]) -> Iterator[Problem]:
    """`places` has the folder, or the one file, of each kind of input."""
    for name in sorted({*then, *now}):
        kind, _, file = name.partition("/")
        if name not in now:
            remedy = f"If it is kept elsewhere, pass --{kind}. " if file and kind != "gazetteers" else ""
            yield Problem("stale", f"{name} has gone since the export.", remedy + EXPORT_AGAIN)
        elif name not in then:
            yield Problem("stale", f"{name} is new since the export.", EXPORT_AGAIN)
        elif then[name] != now[name]:
            path = places[kind] / file if places[kind].is_dir() else places[kind]
            yield _changed("stale", name, path, then[name], EXPORT_AGAIN)


def rejected_entries(entries: pl.DataFrame) -> Iterator[Problem]:
    for name, count, some in _by_list(entries):
        cause = f"{name} holds {counted(count, 'rejected entry', 'rejected entries')}: {some}."
        yield Problem("rejected", cause, EXPORT_AGAIN)


def conflicts(entries: pl.DataFrame) -> Iterator[Problem]:
    for name, count, some in _by_list(entries):
        cause = f"{name} has {counted(count, 'unresolved conflict')}: {some}."
        yield Problem("conflict", cause, "Decide each again; `lexcurate queue --kind conflicts` lists them.")


def exceeded_limits(folder: Path, manifest: Manifest, entries: pl.DataFrame) -> Iterator[Problem]:
    if limits := limits_of(manifest["format"]):
        sizes = {name: (folder / name).stat().st_size for name in manifest["files"] if (folder / name).is_file()}
        for cause in limits.exceeded(entries, sizes):
            yield Problem("limit", cause, "Lower --size or --per-list, or reject what is too long, and export again.")


def high_perplexity(ratio: float | None, verdict: str, threshold: float) -> Iterator[Problem]:
    if ratio is None:  # A threshold that cannot be applied must not pass in silence.
        yield Problem("perplexity", verdict, "Or remove the threshold.")
    elif ratio > threshold:
        cause = f"The perplexity ratio is {ratio:.3f}, above the threshold of {threshold:g}."
        yield Problem("perplexity", cause, "See `lexcurate perplexity`, then review the lists or raise the budget.")


def _changed(kind: str, name: str, path: Path, expected: str, remedy: str) -> Problem:
    if expected in _digests_with_other_line_ends(path):
        return Problem(kind, f"{name} has changed since the export, in its line ends (CRLF) alone.", _KEEP_LINE_ENDS)
    return Problem(kind, f"{name} has changed since the export.", remedy)


def _digests_with_other_line_ends(path: Path) -> tuple[str, str]:
    unix, windows = hashlib.sha256(), hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            plain = (chunk + file.readline()).replace(b"\r\n", b"\n")
            unix.update(plain)
            windows.update(plain.replace(b"\n", b"\r\n"))
    return unix.hexdigest(), windows.hexdigest()


def _by_list(entries: pl.DataFrame) -> Iterable[tuple[str, int, str]]:
    for name, texts in entries.group_by("list").agg(pl.col("entry").unique().sort()).sort("list").iter_rows():
        more = f" and {len(texts) - _NAMED:,} more" if len(texts) > _NAMED else ""
        yield name, len(texts), ", ".join(map(repr, texts[:_NAMED])) + more
