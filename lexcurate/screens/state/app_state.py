"""The root of the app's state. It exists before the first paint, and gains a review when a ranking arrives."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexcurate.core.errors import UnclearInput
from lexcurate.core.format_settings import FORMAT_SETTINGS
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.core.settings_file import save_settings
from lexcurate.screens.state.file_watch import FileWatch, Snapshot
from lexcurate.screens.state.jobs import JobRunner, ReportJob
from lexcurate.screens.state.last_ranking import RankingJson, load_last_ranking, save_last_ranking
from lexcurate.screens.state.messages import Messages, explain_error
from lexcurate.screens.state.preview import Preview
from lexcurate.screens.state.ranking_status import RankingStatus
from lexcurate.screens.state.table.first_look import FirstLook
from lexcurate.screens.state.task_queue import RepeatedTask, TaskQueue
from lexcurate.workspace.worker.unranked_client import UnrankedClient

if TYPE_CHECKING:  # For start-up time: see `_import_review`.
    from lexcurate.exports.manifest import Manifest
    from lexcurate.screens.state.review import Review

OnExported = Callable[[Path, "Manifest"], None]
"""Takes the folder of a finished export, and its manifest."""


class AppState:
    """The settings, the worker processes and the review, and the work that passes between them."""

    def __init__(self, layout: Layout, settings: Settings, unranked: UnrankedClient | None = None) -> None:
        self.layout = layout
        self.given_settings = settings
        """As the user has set them, without the app's default for the bins."""
        self.saved_settings: set[str] = set()
        """The names of the settings that the app has saved, and that no flag overrides any longer."""
        self.on_unclear_input: Callable[[str], object] = lambda message: None
        """Called when a ranking fails because a file can be read in more than one way."""
        self.messages = Messages()
        self.review: Review | None = None
        self.steps = TaskQueue(self._fail_step)
        """The user's actions, each of which is taken once those before it are done."""

        # A check can take a minute and an evaluation longer, so each has a worker of its own. Re-ranking then never
        # waits for either, nor an export's check for an evaluation.
        on_change = self.messages.announce_change
        self.main_worker = JobRunner(layout, on_change)
        self._check_worker = JobRunner(layout, on_change)
        self._evaluation_worker = JobRunner(layout, on_change)
        self.missing = ReportJob("missing", self.main_worker, on_change)
        self.perplexity = ReportJob("perplexity", self._check_worker, on_change)
        self.evaluation = ReportJob("evaluate", self._evaluation_worker, on_change)
        self.preview = Preview(layout, on_change)
        self.first_look = FirstLook(layout, unranked, on_change)

        self.ranking_status = RankingStatus()
        self._rankings = RepeatedTask(self._rank, self._fail_ranking)
        self._exports = TaskQueue(self.messages.fail)
        self._file_watch = FileWatch(layout, settings.paths().values())
        self._outside_changes = 0
        """How often the inputs have been read again, or other people's decisions taken in."""

    @property
    def settings(self) -> Settings:
        """The settings of the table."""
        return self.given_settings.with_default_bins()

    def export_settings(self, format: str, changes: Mapping[str, Any] | None = None) -> Settings:
        """Return the settings that an export in a format is made under, with changes to that format's own."""
        settings = self.settings.updated(changes or {}).with_paths_from(self.layout.root)
        return replace(settings, bins=self.given_settings.for_format(format).with_default_bins().bins)

    @property
    def busy(self) -> bool:
        """Whether the table may yet change with no further key. Reports do not count."""
        review_is_busy = self.review is not None and self.review.busy
        return self.steps.busy or self._rankings.busy or self._exports.busy or review_is_busy

    @property
    def can_cancel(self) -> bool:
        """Whether there is work that has a progress bar, or is about to get one."""
        stage = self.main_worker.stage
        if stage and stage.done is not None:
            return True
        return self._rankings.busy and (self.ranking_status.must_reread or not self.review)

    def request_ranking(self, *, reread: bool) -> None:
        """Rank in the background: from the inputs if `reread`, and otherwise only with the latest decisions."""
        if reread:
            self.ranking_status.must_reread = True
            self._outside_changes += 1
        self._rankings.request()

    def cancel(self) -> None:
        """Stop ranking and exporting."""
        self.ranking_status.stopped |= self._rankings.busy
        self._rankings.cancel()
        self._exports.cancel()
        self.messages.say("Cancelled. Press R to rank again.")

    def set_budget(self, budget: Mapping[str, str | None]) -> None:
        """Apply and save new values of the settings that shape the cut, as the user typed them."""

        async def step() -> None:
            earlier = self.settings
            self.given_settings = self.given_settings.updated(budget)
            self.saved_settings.update(budget)
            # Another use may mean scoring every entry again, which deserves a progress bar as an edit does.
            self.ranking_status.has_edits |= earlier.for_ranking() != self.settings.for_ranking()
            if self.review:
                await self.review.apply_budget()
            self.request_ranking(reread=False)  # Only the worker can say what to expect of the new cut.
            await asyncio.to_thread(save_settings, self.layout, budget)
            self.messages.say(f"Saved the settings in {self.layout.settings_file.name}.")

        self.steps.add(step)

    def export(self, out: str, format: str, on_done: OnExported, changes: Mapping[str, Any] | None = None) -> None:
        """Export in the background, start the export's perplexity check, and remember where and how it ships."""

        async def work() -> None:
            await self.steps.finish()  # Every key pressed before this one counts.
            folder = self.layout.export_folder(out)
            # Once there is a shipped export, one to another folder is only a trial.
            shipped = self.layout.export_folder(self.settings.out)
            ships = folder == shipped or (self.settings.out is None and not shipped.exists())
            subject = self._report_subject()
            settings = self.export_settings(format, changes)
            manifest = await self.main_worker.run("export", settings, out=str(folder), format=format)

            self.messages.failure = None
            on_done(folder, manifest)
            self.perplexity.run(subject, settings, out=str(folder))
            if ships and (changes or (self.settings.out, self.settings.format_or(None)) != (out, format)):
                to_save = {"out": out, "format": format, **(changes or {})}
                self.given_settings = self.given_settings.updated(to_save).with_paths_from(self.layout.root)
                self.saved_settings.update(changes or {})
                await asyncio.to_thread(save_settings, self.layout, to_save)

        self._exports.add(work)

    def run_report(self, job: ReportJob, *, again: bool, **arguments: Any) -> None:
        """Run a job once the earlier keys have acted. Unless `again`, a result that still holds is kept instead."""

        async def step() -> None:
            subject = self._report_subject()
            if again or not job.is_for(subject):
                job.run(subject, self.settings, **arguments)

        self.steps.add(step)

    async def poll_files(self) -> str | None:
        """Take in other people's decisions. If there is news of changed inputs, return an offer to refresh."""
        baseline = self._file_watch.baseline
        if baseline is None:
            return None
        snapshot = await self._file_watch.take_snapshot()
        # A decision of the app's own keeps it busy until a ranking has set a new baseline.
        if self.busy or baseline is not self._file_watch.baseline:
            return None

        if self.review and snapshot.decisions != baseline.decisions:
            self._outside_changes += 1
            self.request_ranking(reread=False)
        return self._file_watch.offer_refresh(snapshot)

    async def finish_steps(self) -> bool:
        """Wait for the keys pressed so far to act, and return whether they all succeeded."""
        failures_before = self.messages.failure_count
        await self.steps.finish()
        return self.messages.failure_count == failures_before

    async def finish_writing(self) -> bool:
        """Wait for the decisions and exports that were asked for, and return whether they all succeeded."""
        failures_before = self.messages.failure_count
        while self.steps.busy or self._exports.busy:
            await self.steps.finish()
            await self._exports.finish()
        return self.messages.failure_count == failures_before

    async def close(self) -> None:
        """Let the keys pressed so far act, and then stop all other work and every worker."""
        self.messages.clear_listeners()
        if self.review and self.review.views.is_loading_slowly:
            self.review.views.cancel()
        await self.steps.finish()

        for queue in (self._rankings, self._exports):
            queue.cancel()
            await queue.finish()
        await self.steps.finish()  # A ranking may have arrived while the others were being finished.

        if self.review:
            await self.review.close()
        for job in (self.perplexity, self.evaluation, self.missing, self.preview, self.first_look):
            await job.close()
        for worker in (self._check_worker, self._evaluation_worker, self.main_worker):
            await worker.close()

    @property
    def _batches_saved(self) -> int:
        return self.review.changes.batches_saved if self.review else 0

    def _report_subject(self) -> object:
        """Return a value that changes whenever the selection may have."""
        of_the_export = dict.fromkeys(("out", "format", *FORMAT_SETTINGS))
        return self._outside_changes, self._batches_saved, self.settings.updated(of_the_export)

    def _rank_after_save(self, edited: bool) -> None:
        """Start re-ranking, as a decision or an edit has reached the disk."""
        self.ranking_status.has_edits |= edited
        if self.messages.failure != self.ranking_status.failure:
            self.messages.failure = None
        self.request_ranking(reread=False)

    async def _rank(self) -> None:
        # The snapshot comes before the worker reads, so that a change made while it works is noticed afterwards.
        snapshot = await self._file_watch.take_snapshot()
        files = self._file_watch.set_baseline(snapshot, reread=self.ranking_status.must_reread)
        settings = self.settings
        is_on_show = await self._show_last_ranking(files)
        if self.review is None:
            self.first_look.begin(settings, self.main_worker.share_done, _import_review)

        batches_included = self._batches_saved
        answer = await self._run_rank_job(only_confirming=is_on_show)
        review = await self._show_ranking(answer, batches_included)
        await self.first_look.close()
        await review.queries.prepare(review.selection)
        await asyncio.to_thread(save_last_ranking, self.layout, settings, files, answer)

    async def _run_rank_job(self, *, only_confirming: bool) -> RankingJson:
        """Return the worker's ranking. Confirming the one that is on show needs no progress bar."""
        status = self.ranking_status
        reread = status.must_reread
        show_progress = status.has_edits or (reread and not only_confirming)
        status.begin()
        try:
            return await self.main_worker.run("rank", self.settings, show_progress=show_progress, reread=reread)
        except BaseException as error:
            status.stop(was_rereading=reread)
            if isinstance(error, Exception):  # After a mere cancellation, the unranked rows stay.
                await self.first_look.close()
            self.messages.announce_change()
            raise

    async def _show_last_ranking(self, files: Snapshot) -> bool:
        """At start-up, show the ranking kept from last time if it still holds. Return whether it was shown."""
        if self.review:
            return False
        answer = await asyncio.to_thread(load_last_ranking, self.layout, self.settings, files)
        if answer:
            with contextlib.suppress(Exception):  # Part of the cache has gone, and the worker will make it again.
                await self._show_ranking(answer, batches_included=0)
        return self.review is not None

    async def _show_ranking(self, answer: RankingJson, batches_included: int) -> Review:
        if self.review:
            await self.review.adopt(answer, batches_included)
        else:
            review_class = await asyncio.to_thread(_import_review)
            review = await review_class.open(
                answer, self.layout, lambda: self.settings, self.steps, self.messages, self._rank_after_save
            )
            await review.take_over(self.first_look)
            self.review = review
            self.messages.remark = "Ranked. Press n for the decisions that are worth most."

        if self.messages.failure == self.ranking_status.failure:
            self.messages.failure = None
        self.messages.announce_change()
        return self.review

    def _fail_step(self, error: Exception) -> None:
        if self.review:
            self.review.views.cancel()  # The step that would have shown another view was dropped.
        self.messages.fail(error)

    def _fail_ranking(self, error: Exception) -> None:
        is_unclear = isinstance(error, UnclearInput)
        self.ranking_status.fail(explain_error(error), is_unclear=is_unclear)
        self.messages.failure = self.ranking_status.failure
        self.messages.announce_change()
        if is_unclear:
            self.on_unclear_input(str(error))


def _import_review() -> type[Review]:
    """Load NumPy and Polars, in a thread beside the worker's start. They would double the time to the first paint."""
    from lexcurate.screens.state.review import Review

    return Review
