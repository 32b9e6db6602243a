"""`lexcurate.Workspace`, the public Python API. Whatever is here must keep working in every later release.

Each method checks its arguments, and calls the same method of `Session` or function of `jobs` as its command.
"""

import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import polars as pl

from lexcurate.core.arguments import Parameters, Result, checks_arguments
from lexcurate.core.catalogue import DEFAULT_QUEUE
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.format_settings import ignored_flags
from lexcurate.core.layout import locate
from lexcurate.core.paths import PathLike, expand_home
from lexcurate.core.progress import silent
from lexcurate.search.options import SearchLimits
from lexcurate.workspace.jobs import audit, check, decide, diff, queue, ranking, select, synonyms
from lexcurate.workspace.session import Session

_ORIGIN = "api"
"""Stored with each decision, to say how it was made."""
_CALLER = 4
"""The `stacklevel` of a method's caller, beyond the two wrappers of `_public`."""


def _public(method: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make a wrong type of argument, a full disk and the like raise `LexcurateError`."""
    return system_errors_explained()(checks_arguments(method))


class Workspace:
    """A folder of lists, with the evidence and decisions beside it.

    `path` is a workspace, a project, a folder of lists or one list. `logs`, `clicks` and `kg` each take a file, a
    folder or a pattern, or several. The settings are those of the command line: `use`, `size`, `min_fit`, `method` and
    so on. `progress` is called with the name of a stage and the share done.

    Every method computes what it needs and reuses the cache. Bad input raises `LexcurateError`.
    """

    @_public
    def __init__(
        self,
        path: PathLike,
        *,
        logs: PathLike | Sequence[PathLike] | None = None,
        clicks: PathLike | Sequence[PathLike] | None = None,
        kg: PathLike | Sequence[PathLike] | None = None,
        labelled: PathLike | None = None,
        state: PathLike | None = None,
        progress: Callable[[str, float], None] | Literal[False] | None = None,
        **settings: Any,
    ) -> None:
        layout = locate(path, logs=logs, clicks=clicks, kg=kg, labelled=labelled, state=state)
        self._session = Session.open(layout, settings)
        self._keywords = settings
        self._progress = progress or silent

    # Rank.

    @_public
    def select(self) -> pl.DataFrame:
        """Rank, and return a row for each list.

        The columns are `list`, `total`, `kept`, `seen`, `harmful`, `accepted`, `rejected`, `use`, `least_fit`,
        `expected_precision` and `expected_coverage`.
        """
        return select.select(self._session, self._progress).counts()

    @_public
    def summary(self) -> dict[str, Any]:
        """Rank, and return the fields of `lexcurate select --json`.

        Among them, `set_aside`, `examples` and `scores` say what `mixed_logs`, `examples` and `scores` did.
        """
        return select.select(self._session, self._progress).report()

    @_public
    def warnings(self) -> list[str]:
        """Return what `lexcurate select` would warn of, such as a list that never matches."""
        return select.select(self._session, self._progress).warnings()

    @_public
    def ranking(self, list: str | None = None) -> pl.DataFrame:
        """Return every entry of one list, or of all, with the columns of the parquet export."""
        return ranking.ranking(self._session, self._progress, list)

    @_public
    def synonyms(self, list: str | None = None) -> pl.DataFrame:
        """Return every synonym, and each derived spelling that the logs mention, with its own evidence.

        The columns are `list`, `entry`, `synonym`, `derived`, `count`, `fit`, `decision` and `kept`.
        """
        return synonyms.synonyms(self._session, self._progress, list)

    @_public
    def vectors(self, list: str | None = None) -> pl.DataFrame:
        """Return `list`, `entry` and `vector` for the entries that have a CCA vector, by list and rank.

        The vectors have length 1, and all the lists share one space. `frame["vector"].to_numpy()` is the matrix.
        """
        return ranking.vectors(self._session, self._progress, list)

    @_public
    def neighbours(self, list: str, entry: str, *, limit: int = 10) -> pl.DataFrame:
        """Return the entries of a list that are used most like one of them, the closest first.

        The columns are those of `ranking`, and `similarity`, the cosine of the two vectors. An entry that has no
        vector has no neighbours.
        """
        return ranking.neighbours(self._session, self._progress, list, entry, limit)

    @_public
    def enrich(
        self,
        search_url: str,
        *,
        all: bool = False,
        list: str | None = None,
        refresh: bool = False,
        max_requests: int = SearchLimits.max_requests,
        rate: float = SearchLimits.rate,
        timeout: float = SearchLimits.timeout,
    ) -> dict[str, Any]:
        """Send entries to your SearXNG instance, store its URLs, and return the fields of `lexcurate enrich --json`.

        With `refresh`, the stored results that may be incomplete are searched for again first.
        """
        from lexcurate.workspace.jobs.enrich import enrich  # Needs an HTTP client, which is slow to import.

        limits = SearchLimits(int(max_requests), float(rate), float(timeout))
        return dict(enrich(self._session, self._progress, search_url, limits, every=all, name=list, refresh=refresh))

    # Review.

    @_public
    def queue(self, kind: str = DEFAULT_QUEUE, *, list: str | None = None, limit: float = 20) -> pl.DataFrame:
        """Return the entries to review next, with the columns of `ranking`, a `reason` and `synonym_of`.

        `limit` is a whole number, or `math.inf` for the whole queue.
        """
        return queue.queue(self._session, self._progress, kind, list, _whole_limit(limit))

    @_public
    def audit(self, list: str | None = None) -> dict[str, Any]:
        """Return the precision that the answers to the audit queue imply, as `lexcurate audit --json` does."""
        return dict(audit.audit(self._session, self._progress, list))

    @_public
    def decide(self, list: str | int, entry: str | float, decision: str, *, line: str | None = None) -> None:
        """Record "accept", "reject" or "clear" for one entry or synonym. A name such as 1984 may be a number.

        With a `line` of the logs, record "right", "wrong" or "clear" for the entry's match in that line.
        """
        changes = decide.typed_changes(self._session, str(list), str(entry), decision, line)
        decide.record(self._session, changes, _ORIGIN)

    @_public
    def decide_many(self, decisions: pl.DataFrame) -> None:
        """Record all the rows of a frame with `list`, `entry` and `decision`, or none of them. Nulls are skipped.

        Rows that disagree on an entry give a `UserWarning`, which says which of them stands.
        """
        decide.decide_from_frame(self._session, decisions, _ORIGIN, warnings.warn)

    @_public
    def edit(self, list: str, entry: str | float, action: str, value: str | float | None = None) -> None:
        """Record "add"; or "respell", "move", "merge", "synonym", "unsynonym" or "note" with its value."""
        decide.edit(self._session, list, str(entry), action, None if value is None else str(value), _ORIGIN)

    @_public
    def rename(self, old: str, new: str) -> int:
        """Carry the decisions on a list over to the name that its file has now, and return how many there were."""
        return decide.rename(self._session, old, new)

    # Export, and check the export.

    @_public
    def export(
        self, out: PathLike, *, format: str | None = None, bins: str | int | Sequence[int | str] | None = None
    ) -> dict[str, Any]:
        """Write the lexicon to a folder, and return its manifest.

        `format` is by default that of the settings, or else "txt". `bins` is "auto", "none" or the ranks to cut at.
        A keyword of the workspace that the format has no use for, such as `preset`, gives a `UserWarning`.
        """
        session = self._session.with_flags(bins=bins)
        format = session.settings.format_or(format)
        manifest = session.export(out, format, self._progress)
        for sentence in ignored_flags(format, session.settings.preset, self._keywords):
            warnings.warn(sentence, stacklevel=_CALLER)
        return dict(manifest)

    @_public
    def perplexity(
        self, lexicon: PathLike, *, text: PathLike | None = None, base: PathLike | None = None
    ) -> dict[str, Any]:
        """Return the language model's verdict on a folder of lists, as `lexcurate perplexity --json` does."""
        from lexcurate.workspace.jobs.perplexity import check_folder  # Needs Numba, which is slow to import.

        report = check_folder(self._session, expand_home(lexicon), _path(text), _path(base), self._progress)
        return dict(report)

    @_public
    def evaluate(
        self, *, sweep: bool = True, budgets: str | Sequence[int | str] | None = None, tolerance: float = 0.5
    ) -> dict[str, Any]:
        """Train a slot tagger with each lexicon, and return the fields of `lexcurate evaluate --json`."""
        from lexcurate.workspace.jobs.evaluate import evaluate  # Needs Numba, which is slow to import.

        return dict(evaluate(self._session, self._progress, sweep=sweep, budgets=budgets, tolerance=float(tolerance)))

    @_public
    def diff(self, old: PathLike, new: PathLike) -> dict[str, Any]:
        """Compare two exports on this workspace's logs, and return the fields of `lexcurate diff --json`."""
        return dict(diff.compare_in_session(self._session, expand_home(old), expand_home(new)))

    @_public
    def check(
        self, lexicon: PathLike, *, max_perplexity: float | None = None, text: PathLike | None = None
    ) -> dict[str, Any]:
        """Return whether an export is current and valid, in the fields of `lexcurate check --json`.

        An export that fails is no error: `ok` is then False, and `problems` says why.
        """
        session = self._session.with_flags(max_perplexity=max_perplexity)
        return dict(check.check_export(session, expand_home(lexicon), _path(text), self._progress))


def _path(given: PathLike | None) -> Path | None:
    return None if given is None else expand_home(given)


def _whole_limit(limit: float) -> int:
    if limit >= sys.maxsize:
        return sys.maxsize
    if not float(limit).is_integer():
        raise LexcurateError(f"limit must be a whole number, not {limit}.")
    return int(limit)
