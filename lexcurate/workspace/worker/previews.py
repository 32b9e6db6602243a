"""What an export would hold under other settings, for the app's dialogs."""

import contextlib
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexcurate.core.progress import Progress, progress_between
from lexcurate.core.settings_file import load_settings
from lexcurate.exports.contents import Plan
from lexcurate.exports.manifest import Contents
from lexcurate.exports.registry import load_format
from lexcurate.ranking.pipeline import RankingPipeline
from lexcurate.ranking.selection import Selection
from lexcurate.workspace.jobs.export import compare_with_shipped
from lexcurate.workspace.session import Session


class PreviewServer:
    """The worker's end. It holds on to the last selection, so that another budget finds its sample already drawn."""

    def __init__(self) -> None:
        self._selection: Selection | None = None

    def run(
        self, session: Session, on_show: dict[str, Any], format: str, out: str | None, progress: Progress
    ) -> Contents:
        """Rank the evidence of the selection `on_show` under the session's settings, and fit that to a format.

        An export, too, takes the inputs as the app has read them. It then finds this ranking in the cache. Given the
        folder `out` of that export, the answer also says what has changed since the shipped one.
        """
        shown = Selection.from_json(on_show, self._selection)
        _mark_as_used(shown)

        pipeline = RankingPipeline(session.settings, session.cache)
        with session.executor() as executor:
            stores = pipeline.stores(shown.evidence, executor, progress_between(progress, 0, 0.6))
        records = session.decisions.log.live()
        selection = pipeline.select(shown.evidence, stores, records, progress_between(progress, 0.6, 0.7))
        self._selection = Selection.from_json(selection.to_json(), self._selection)

        progress("Fitting it to the format", 0.7)
        plan = Plan(self._selection, load_format(format, session.settings, selection.evidence.language))
        contents = plan.preview()
        if out is not None:
            progress("Comparing with the shipped export", 0.85)
            # The app's questions leave `out` unset, as no cut depends on it.
            session = session.with_settings(replace(session.settings, out=load_settings(session.layout).out))
            if comparison := compare_with_shipped(session, plan, format, Path(out)):
                contents["since_shipped"] = comparison.report(contents)
        return contents


def _mark_as_used(selection: Selection) -> None:
    """Keep the rankings that are only tried from pushing the one that the app shows out of the cache."""
    for ranked in selection.lists.values():
        for folder in (ranked.folder, ranked.store.folder):
            with contextlib.suppress(OSError):
                os.utime(folder)
