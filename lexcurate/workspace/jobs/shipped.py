"""Compare a ranking with the shipped export, for the queues `new` and `changed`."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import find
from lexcurate.checks.shipped.changes import find_changes, find_lost, rows_in
from lexcurate.checks.shipped.export import ShippedExport, find_shipped
from lexcurate.checks.shipped.listed import find_arrivals
from lexcurate.core.format_settings import FORMAT_SETTINGS
from lexcurate.core.layout import Layout
from lexcurate.core.progress import Progress
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import load_settings
from lexcurate.exports.contents import Plan
from lexcurate.exports.formats import parquet
from lexcurate.exports.manifest import decisions_digest
from lexcurate.exports.registry import load_format
from lexcurate.ranking.selection import Selection
from lexcurate.review.queues import registry
from lexcurate.review.queues.compared import ARRIVALS, CHANGES, Cause, ComparedSelection
from lexcurate.review.queues.reasons import MATCHES
from lexcurate.review.scan import report_progress
from lexcurate.review.table.view import View, ViewSpec, build_view
from lexcurate.workspace.session import Session

_UNCERTAIN = (
    "{}: nothing here records which entries the shipped export left out, so `new` shows all that would now enter it."
)


def compared_queue(
    session: Session, selection: Selection, kind: str, name: str | None, limit: int, progress: Progress
) -> pl.DataFrame:
    """Return the front of `new` or `changed`, with the ranking's public columns, `reason` and `synonym_of`."""
    names = selection.names(name)
    shipped = find_shipped(session.layout, session.settings.out)
    if shipped is None:
        folder = session.layout.export_folder(session.settings.out)
        session.warn_of_files([f"There is no export in {folder} to compare with. Set `out` if it is elsewhere."])
        return _public_queue(selection, kind, names, limit).drop("priority")

    comparison = _Comparison(session, selection, shipped, progress)
    tables = [_public_queue(comparison.for_queue(kind, names), kind, names, limit)]
    if kind == "changed":
        is_whole_workspace = name is None and not session.layout.is_partial
        lost_lists = shipped.manifest["lists"].keys() - set(names) if is_whole_workspace else set()
        tables += [comparison.lost_entries(name) for name in [*names, *sorted(lost_lists)]]
    return registry.front(pl.concat(tables, how="diagonal_relaxed"), limit).drop("priority")


def build_compared_view(selection: Selection, spec: ViewSpec, layout: Layout) -> View:
    """Return the app's view of `new` or `changed`. This may rank for another use, so it is for a worker."""
    # An export may have saved another `out` since this selection was made.
    shipped = find_shipped(layout, load_settings(layout).out)
    if shipped and spec.queue:
        comparison = _Comparison(Session(layout, selection.settings), selection, shipped, report_progress)
        selection = comparison.for_queue(spec.queue, [spec.list])
    return build_view(selection, spec)


def _public_queue(selection: Selection, kind: str, names: list[str], limit: int) -> pl.DataFrame:
    table = registry.queue(selection, kind, names, limit)
    return parquet.public_columns(selection, table).with_columns(table.select("reason", "synonym_of", "priority"))


class _Comparison:
    """A selection beside the shipped export. The rows in what it returns are those of that selection."""

    def __init__(self, session: Session, selection: Selection, shipped: ShippedExport, progress: Progress) -> None:
        self._session = session
        self._selection = selection
        self._shipped = shipped
        self._progress = progress

    def for_queue(self, kind: str, names: list[str]) -> ComparedSelection:
        own_fields = {field.name: getattr(self._selection, field.name) for field in fields(Selection)}
        if kind == "new":
            return ComparedSelection(**own_fields, arrivals={name: self._arrivals(name) for name in names})
        return ComparedSelection(**own_fields, changes={name: self._changes(name) for name in names})

    def lost_entries(self, name: str) -> pl.DataFrame:
        """Return the lines of `changed` for the entries that a list no longer has. They are in no ranking."""
        return find_lost(self._plan, self._shipped, name).with_columns(
            list=pl.lit(name),
            kept=False,
            reason=pl.format("Left: no longer in the list; {}", MATCHES),
            priority=1 + pl.col("count") / (1 + pl.col("count")),
        )

    @cached_property
    def _plan(self) -> Plan:
        """The export that would be made now, in the format and with the cut of the shipped one."""
        settings = self._shipped.cut_like(self._with_shipped_format_settings(self._session.settings))
        selection = self._session.recut(self._selection, settings, self._progress)
        return Plan(selection, load_format(self._shipped.format, settings, selection.evidence.language))

    def _with_shipped_format_settings(self, settings: Settings) -> Settings:
        """Return the settings, with the shipped export's preset, caps and tokens where they have none of their own."""
        shipped = self._shipped.settings.with_paths_from(self._session.layout.root)
        unset = [name for name in FORMAT_SETTINGS if getattr(settings, name) is None]
        return replace(settings, **{name: getattr(shipped, name) for name in unset})

    def _arrivals(self, name: str) -> pl.DataFrame:
        rows = find_arrivals(self._shipped, self._selection, name)
        are_certain = rows is not None
        if rows is None:
            # Most of what the export lacks was simply left out. What would ship now is worth a look, new or not.
            entered = self._changes(name).filter("entered")["row"].to_numpy()
            rows = np.sort(entered[entered < self._selection.lists[name].total])
            self._session.warn_of_files([_UNCERTAIN.format(name)])
        return pl.DataFrame({"row": rows}).with_columns(is_certain=are_certain).cast(ARRIVALS)

    def _changes(self, name: str) -> pl.DataFrame:
        selection = self._plan.selection
        self._progress("Comparing with the shipped export", 0.9)
        changes = find_changes(self._plan, self._shipped, name)

        arrivals = find_arrivals(self._shipped, selection, name)
        if arrivals is not None:
            has_arrived = pl.Series(find(arrivals, changes["row"].to_numpy()) >= 0)
            cause = pl.when(has_arrived, cause=Cause.ROSE).then(Cause.ARRIVED).otherwise("cause")
            changes = changes.with_columns(cause=cause)

        settings = selection.settings.for_manifest(self._session.layout.root)
        decisions = decisions_digest(self._session.decisions.log.live())
        inputs = selection.evidence.inputs | self._session.format_inputs(selection.settings)
        differences = self._shipped.differences(settings, inputs, decisions)
        changes = rows_in(self._selection.lists[name], changes, selection.lists[name])
        return changes.with_columns(differences=int(differences)).select(CHANGES.names()).cast(CHANGES)
