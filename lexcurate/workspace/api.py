"""The public Python API. Whatever is here must keep working in every later release."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.layout import PathLike, locate
from lexcurate.core.progress import silent
from lexcurate.decisions.sheet import COLUMNS
from lexcurate.exports.formats.parquet import ranking_batches
from lexcurate.ranking.summary import list_counts, warnings
from lexcurate.review import audit
from lexcurate.review.queues import registry as queues
from lexcurate.workspace.jobs.queue import public_queue
from lexcurate.workspace.session import Session
from lexcurate.workspace.validate import checked_changes, checked_edit, one_decision


class Workspace:
    """A folder of lists, with the evidence and decisions beside it.

    `path` is a workspace or a folder of lists. The other folders and the settings are those of the command line:
    `size`, `per_list`, `method`, `seed` and so on. Every method computes what it needs and reuses the cache. Bad input
    raises `LexcurateError`.
    """

    @system_errors_explained()
    def __init__(
        self,
        path: PathLike,
        *,
        logs: PathLike | None = None,
        clicks: PathLike | None = None,
        kg: PathLike | None = None,
        labelled: PathLike | None = None,
        state: PathLike | None = None,
        progress: Callable[[str, float], None] | None = None,
        **settings: Any,
    ) -> None:
        layout = locate(path, logs=logs, clicks=clicks, kg=kg, labelled=labelled, state=state)
        self._session = Session.open(layout, settings)
        self._progress = progress or silent

    @system_errors_explained()
    def select(self) -> pl.DataFrame:
        """Rank, and give a row for each list: `list`, `total`, `kept`, `seen`, `harmful`, `accepted`, `rejected`."""
        selection = self._session.select(self._progress)
        return pl.DataFrame([list_counts(selection, name) for name in selection.lists])

    @system_errors_explained()
    def warnings(self) -> list[str]:
        """What `lexcurate select` would warn of, such as a list that never matches."""
        return warnings(self._session.select(self._progress))

    @system_errors_explained()
    def ranking(self, list: str | None = None) -> pl.DataFrame:
        """Every entry of one list, or of all, with the columns of the parquet export."""
        selection = self._session.select(self._progress)
        return pl.concat(ranking_batches(selection, [*selection.lists] if list is None else [list]))

    @system_errors_explained()
    def queue(self, kind: str = "unsure", *, list: str | None = None, limit: int = 20) -> pl.DataFrame:
        """The entries to review next, with the columns of `ranking` and a `reason`."""
        queues.check_request(kind, limit)
        return public_queue(self._session, self._session.select(self._progress), kind, list, limit)

    @system_errors_explained()
    def audit(self, list: str | None = None) -> dict[str, Any]:
        """The precision that the answers to the audit queue imply, with the fields of `lexcurate audit --json`."""
        return audit.report(self._session.select(self._progress), list)

    def decide(self, list: str, entry: str, decision: str) -> None:
        """Record "accept", "reject" or "clear" for one entry."""
        self.decide_many(one_decision(list, entry, decision))

    @system_errors_explained()
    def decide_many(self, decisions: pl.DataFrame) -> None:
        """Record all the rows of a frame with `list`, `entry` and `decision`, or none of them. Nulls are skipped."""
        if missing := [column for column in COLUMNS if column not in decisions.columns]:
            raise LexcurateError(f"The decisions have no column {missing[0]!r}.")
        table = decisions.select(pl.col(COLUMNS).cast(pl.String)).drop_nulls("decision").fill_null("")
        self._session.decisions.record(checked_changes(self._session, table), origin="api")

    @system_errors_explained()
    def edit(self, list: str, entry: str, action: str, value: str | None = None) -> None:
        """Record "add"; or "respell", "move", "merge", "synonym" or "note" with its value."""
        self._session.decisions.record(checked_edit(self._session, list, entry, action, value), origin="api")

    @system_errors_explained()
    def export(self, out: PathLike, *, format: str = "txt", bins: str | Sequence[int] | None = None) -> dict[str, Any]:
        """Write the lexicon to a folder, and give its manifest. `bins` is "auto", "none" or the ranks to cut at."""
        settings = self._session.settings.overridden({"bins": bins})
        return Session(self._session.layout, settings).export(out, format, self._progress)

    @system_errors_explained()
    def evaluate(
        self, *, sweep: bool = True, budgets: str | Sequence[int | str] | None = None, tolerance: float = 0.5
    ) -> dict[str, Any]:
        """Train a slot tagger with each lexicon, and give the fields of `lexcurate evaluate --json`."""
        from lexcurate.workspace.jobs.evaluate import evaluate  # Needs Numba, which ranking does not.

        return evaluate(self._session, self._progress, sweep=sweep, budgets=budgets, tolerance=tolerance)

    @system_errors_explained()
    def perplexity(
        self, lexicon: PathLike, *, text: PathLike | None = None, base: PathLike | None = None
    ) -> dict[str, Any]:
        """The language model's verdict on a folder of lists, with the fields of `lexcurate perplexity --json`."""
        from lexcurate.workspace.jobs.perplexity import check_folder  # Needs Numba, which ranking does not.

        places = [None if place is None else Path(place) for place in (text, base)]
        return check_folder(self._session, Path(lexicon), places[0], places[1], self._progress)
