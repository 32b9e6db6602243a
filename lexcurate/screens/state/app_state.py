"""The root of the app's state. It exists before the first paint, and gains a review when a ranking arrives."""

import asyncio
import importlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import save_settings
from lexcurate.screens.state.jobs import Jobs, Report, explained
from lexcurate.screens.state.task_queue import InOrder, Repeated

if TYPE_CHECKING:
    from lexcurate.screens.state.review import Review


class AppState:
    def __init__(self, layout: Layout, settings: Settings) -> None:
        self.layout = layout
        self.settings = replace(settings, bins=settings.bins or "auto")
        self.review: Review | None = None
        self.failure: str | None = None
        self.failures = 0
        self.remark = ""
        """What the user's last action came to."""
        self.listeners: list[Callable[[], None]] = []
        self.steps = InOrder(self._step_failed)
        self.jobs = Jobs(layout, self.changed)
        # A check can take a minute, so it has a worker of its own, and re-ranking never waits for it.
        self.checks = Jobs(layout, self.changed)
        self.perplexity = Report("perplexity", self.checks, self.changed)
        # An evaluation takes longer still, and an export's check must not wait for it.
        self._taggers = Jobs(layout, self.changed)
        self.evaluation = Report("evaluate", self._taggers, self.changed)
        self.missing = Report("missing", self.jobs, self.changed)
        self._reports = [self.perplexity, self.evaluation, self.missing]
        self._readings = 0
        self._ranking = Repeated(self._rank, self._ranking_failed)
        self._exports = InOrder(self.fail)
        self._reread = True
        self._edited = False
        self.ranking_stopped = False
        """Whether the last ranking failed or was cancelled."""
        self._failure_is_of_ranking = False

    @property
    def busy(self) -> bool:
        reading = self.review is not None and self.review.busy
        return self.steps.busy or self._ranking.busy or self._exports.busy or reading

    @property
    def can_cancel(self) -> bool:
        """Whether there is work that has a progress bar, or is about to get one."""
        stage = self.jobs.stage
        return bool(stage and stage.done is not None) or (self._ranking.busy and (self._reread or not self.review))

    def changed(self) -> None:
        for listener in self.listeners:
            listener()

    def say(self, remark: str) -> None:
        self.remark = remark
        self.changed()

    def fail(self, error: Exception) -> None:
        self.failure, self._failure_is_of_ranking = explained(error), False
        self.failures += 1
        self.changed()

    def dismiss_failure(self) -> None:
        self.failure = None
        self.changed()

    def saved(self, remark: str, *, edited: bool = False) -> None:
        """A decision has reached the disk. Folding in an edit takes long enough to deserve a progress bar."""
        self._edited |= edited
        if not self._failure_is_of_ranking:
            self.failure = None
        self.rank(reread=False)
        self.say(remark)

    def rank(self, *, reread: bool) -> None:
        self._reread |= reread
        self._readings += reread
        self._ranking.request()

    def cancel(self) -> None:
        self.ranking_stopped |= self._ranking.busy
        self._ranking.cancel()
        self._exports.cancel()
        self.say("Cancelled. Press R to rank again.")

    def set_budget(self, budget: Mapping[str, Any]) -> None:
        async def step() -> None:
            self.settings = self.settings.updated(budget)
            if self.review:
                await self.review.rebudget()
            await asyncio.to_thread(save_settings, self.layout, budget)
            self.say(f"Saved the budget in {self.layout.settings_file.name}.")

        self.steps.add(step)

    def export(self, out: str, format: str, on_done: Callable[[Path, dict[str, Any]], None]) -> None:
        async def work() -> None:
            await self.steps.finish()  # Every key pressed before this one counts.
            folder = self.layout.export_folder(out)
            subject, settings = self._subject(), self.settings
            manifest = await self.jobs.run("export", settings, out=str(folder), format=format)
            self.failure = None
            on_done(folder, manifest)
            self.perplexity.run(subject, settings, out=str(folder))
            if folder != self.layout.export_folder(self.settings.out):
                self.settings = self.settings.updated({"out": out})
                await asyncio.to_thread(save_settings, self.layout, {"out": out})

        self._exports.add(work)

    def run_report(self, report: Report, *, again: bool, **arguments: Any) -> None:
        """On the selection as it stands once the keys before this one have acted."""

        async def step() -> None:
            if again or not report.is_for(self._subject()):
                report.run(self._subject(), self.settings, **arguments)

        self.steps.add(step)

    async def saved_so_far(self) -> bool:
        """Wait for the keys pressed so far to act, and tell whether they all did."""
        failures = self.failures
        await self.steps.finish()
        return self.failures == failures

    async def finish(self) -> bool:
        """Wait for the decisions and exports that were asked for, and tell whether they all succeeded."""
        failures = self.failures
        while self.steps.busy or self._exports.busy:
            await self.steps.finish()
            await self._exports.finish()
        return self.failures == failures

    async def close(self) -> None:
        self.listeners.clear()
        if self.review and self.review.is_opening_slowly:
            self.review.stay()
        await self.steps.finish()
        for tasks in (self._ranking, self._exports):
            tasks.cancel()
            await tasks.finish()
        await self.steps.finish()  # A ranking may have arrived while the others were being finished.
        if self.review:
            await self.review.close()
        for report in self._reports:
            await report.close()
        await self.checks.close()
        await self._taggers.close()
        await self.jobs.close()

    def _subject(self) -> object:
        """It changes whenever the selection may have."""
        return self._readings, self.review.deciding.saved if self.review else 0, replace(self.settings, out=None)

    async def _rank(self, *, confirming: bool = False) -> dict[str, Any]:
        """If it is only `confirming` a ranking that is on screen, it needs no progress bar."""
        reread, self._reread, self.ranking_stopped = self._reread, False, False
        quiet, self._edited = not ((reread and not confirming) or self._edited), False
        included = self.review.deciding.saved if self.review else 0
        loading = asyncio.create_task(self._review_module())
        try:
            answer: dict[str, Any] = await self.jobs.run("rank", self.settings, quiet=quiet, reread=reread)
        except BaseException:
            self.ranking_stopped = True
            self.changed()
            self._reread |= reread
            raise
        await loading
        await self._adopt(answer, included)
        if self.review:
            await self.review.inspector.prepare(self.review.overview.selection)
        return answer

    @staticmethod
    async def _review_module() -> ModuleType:
        """Polars and NumPy load here, beside the worker's start, as they would double the time to the first paint."""
        return await asyncio.to_thread(importlib.import_module, "lexcurate.screens.state.review")

    async def _adopt(self, answer: dict[str, Any], included: int) -> None:
        review: Review = self.review or (await self._review_module()).Review(self)
        await review.adopt(answer, included)
        if self.review is None:
            self.review, self.remark = review, "Ranked. Press 1 for the most harmful entries, or Q for all queues."
        if self._failure_is_of_ranking:
            self.failure = None
        self.changed()

    def _step_failed(self, error: Exception) -> None:
        if self.review:
            self.review.stay()  # The step that would have shown another view was dropped.
        self.fail(error)

    def _ranking_failed(self, error: Exception) -> None:
        self.failure, self._failure_is_of_ranking = f"{explained(error)} Press R to rank again.", True
        self.changed()
