"""The reasons for which an export must not ship. None rests on the ranking's scores, so all machines agree on them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

import polars as pl

from lexcurate.core.display import counted
from lexcurate.core.files import digests_with_either_line_end, sha256
from lexcurate.core.settings import Settings
from lexcurate.exports.manifest import Manifest
from lexcurate.exports.registry import caps_of
from lexcurate.exports.side_files import PHRASES, SIDE_FILES
from lexcurate.sources.file_names import suffix
from lexcurate.sources.folders import data_files

EXPORT_AGAIN = "Run `lexcurate export` again, and commit the result."
_USE_DECISIONS = f"Make changes with `lexcurate decide` or the app, not in the export. {EXPORT_AGAIN}"
_KEEP_LINE_ENDS = "Git may have converted them: put `* -text` in a .gitattributes beside it, and check it out again."
_ENTRIES_NAMED = 5

ProblemKind = Literal["manifest", "edited", "stale", "rejected", "conflict", "limit", "perplexity"]


class Problem(TypedDict):
    """One reason not to ship, and what to do about it."""

    kind: ProblemKind
    cause: str
    remedy: str


class CheckReport(TypedDict):
    """What `lexcurate check --json` prints. `ratio` is None unless perplexity was measured."""

    ok: bool
    problems: list[Problem]
    ratio: float | None
    warnings: list[str]


def problem(kind: ProblemKind, cause: str, remedy: str = EXPORT_AGAIN) -> Problem:
    return {"kind": kind, "cause": cause, "remedy": remedy}


def edited_files(folder: Path, manifest: Manifest) -> Iterator[Problem]:
    """Yield a problem for each file of the export that is changed or missing, and for each list that is extra."""
    if manifest.get("incomplete"):
        yield problem("edited", "The export is incomplete: it was interrupted.")
        return

    for name, expected_digest in manifest["files"].items():
        path = folder / name
        if not path.is_file():
            yield problem("edited", f"{name} is missing from the export.")
        elif sha256(path) != expected_digest:
            yield _changed_file("edited", name, path, expected_digest, _USE_DECISIONS)

    list_files = manifest["files"].keys() - {side_file.name for side_file in SIDE_FILES}
    list_suffixes = {".txt", *(suffix(Path(name)) for name in list_files)}
    for path in data_files(folder):
        if path.name not in manifest["files"] and suffix(path) in list_suffixes:
            yield problem("edited", f"{path.name} is not part of the export.", "Delete it, or move it elsewhere.")


def changed_inputs(then: Mapping[str, str], now: Mapping[str, str], paths: Mapping[str, Path]) -> Iterator[Problem]:
    """Yield a problem for each input file that has gone, is new or has changed since the export.

    `then` and `now` give the SHA-256 of each file by a name such as "logs/june.txt". `paths` has the files that there
    are now.
    """
    for name in sorted({*then, *now}):
        kind, _, file = name.partition("/")
        if name not in now:
            has_a_flag = bool(file) and kind != "gazetteers"
            hint = f"If it is kept elsewhere, pass --{kind}. " if has_a_flag else ""
            yield problem("stale", f"{name} has gone since the export.", hint + EXPORT_AGAIN)
        elif name not in then:
            yield problem("stale", f"{name} is new since the export.")
        elif then[name] != now[name]:
            yield _changed_file("stale", name, paths[name], then[name], EXPORT_AGAIN)


def rejected_entries(entries: pl.DataFrame) -> Iterator[Problem]:
    """Yield a problem for each list in a table of the `list` and `entry` of exported entries that are rejected."""
    for name, total, examples in _summaries_by_list(entries):
        yield problem("rejected", f"{name} holds {counted(total, 'rejected entry', 'rejected entries')}: {examples}.")


def rejected_aliases(phrases: pl.DataFrame) -> Iterator[Problem]:
    """Yield a problem for each list in a table of the `list` and `text` of exported aliases that are rejected."""
    for name, total, examples in _summaries_by_list(phrases.select("list", entry="text")):
        aliases = counted(total, "rejected synonym or spelling", "rejected synonyms or spellings")
        yield problem("rejected", f"{name} holds {aliases}: {examples}.")


def conflicts(entries: pl.DataFrame) -> Iterator[Problem]:
    """Yield a problem for each list in a table of the `list` and `entry` of entries that reviewers disagree on."""
    for name, total, examples in _summaries_by_list(entries):
        cause = f"{name} has {counted(total, 'unresolved conflict')}: {examples}."
        yield problem("conflict", cause, "Decide each again; `lexcurate queue --kind conflicts` lists them.")


def exceeded_caps(folder: Path, manifest: Manifest, entries: pl.DataFrame) -> Iterator[Problem]:
    """Yield a problem for each cap of the export's format that its entries or its files exceed."""
    caps = caps_of(manifest["format"], Settings().updated(manifest["settings"]))
    if caps is None:
        return
    file_sizes = {name: (folder / name).stat().st_size for name in manifest["files"] if (folder / name).is_file()}
    for side_file in SIDE_FILES:  # The target does not load these.
        if side_file.is_in(folder):
            file_sizes.pop(side_file.name, None)

    if PHRASES.name in manifest["files"] and PHRASES.is_in(folder):
        phrases = PHRASES.read(folder).with_columns(pl.col("bin").cast(pl.Int64, strict=False))
        causes = caps.exceeded_by_phrases(phrases, file_sizes)
    else:
        causes = caps.exceeded(entries, file_sizes)
    for cause in causes:
        yield problem("limit", cause, "Lower --size or --per-list, or reject what is too long, and export again.")


def high_perplexity(ratio: float | None, verdict: str, threshold: float) -> Iterator[Problem]:
    """Yield a problem if the ratio is above the threshold, or could not be measured."""
    if ratio is None:  # A threshold that cannot be applied must not pass in silence.
        yield problem("perplexity", verdict, "Or remove the threshold.")
    elif ratio > threshold:
        cause = f"The perplexity ratio is {ratio:.3f}, above the threshold of {threshold:g}."
        yield problem("perplexity", cause, "See `lexcurate perplexity`, then review the lists or raise the budget.")


def _changed_file(kind: ProblemKind, name: str, path: Path, expected_digest: str | None, remedy: str) -> Problem:
    if expected_digest in digests_with_either_line_end(path):
        return problem(kind, f"{name} has changed since the export, in its line ends (CRLF) alone.", _KEEP_LINE_ENDS)
    return problem(kind, f"{name} has changed since the export.", remedy)


class _ListSummary(NamedTuple):
    name: str
    total: int
    examples: str


def _summaries_by_list(entries: pl.DataFrame) -> Iterator[_ListSummary]:
    by_list = entries.group_by("list").agg(pl.col("entry").unique().sort()).sort("list")
    for name, texts in by_list.iter_rows():
        examples = ", ".join(repr(text) for text in texts[:_ENTRIES_NAMED])
        if len(texts) > _ENTRIES_NAMED:
            examples += f" and {len(texts) - _ENTRIES_NAMED:,} more"
        yield _ListSummary(name, len(texts), examples)
