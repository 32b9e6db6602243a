"""What the review screen's parts share.

Deciding, selecting and editing.

The dialogs and reports about the lexicon as a whole, and the help.

Choosing a queue.

The way into live search.
"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexcurate.core.catalogue import QUEUE_KINDS
from lexcurate.core.display import counted, printable
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.styled_lines import InkedScreen

if TYPE_CHECKING:
    from lexcurate.screens.state.review import Review


class Controls(InkedScreen):
    _bench: AppState

    async def settled(self) -> "Review | None":
        """The review once the earlier keys have acted, as a dialog is about what they leave. None if one failed."""
        return self._bench.review if await self._bench.saved_so_far() else None


class DecidingControls(Controls):
    async def action_decide(self, action: str) -> None:
        review = self._bench.review
        if review and review.selecting.in_use:
            review = await self.settled()
        if review and review.selecting.rows:
            from lexcurate.screens.dialogs.confirm import ConfirmDialog

            name, rows = review.table.sheet.spec.list, review.selecting.rows
            entries = await review.table.sheet.picked(sorted(rows))
            decide = partial(review.selecting.decide, entries, action)
            await self.app.push_screen(ConfirmDialog(action, name, entries, decide))
        elif review:
            review.verdicts.decide(action)

    def action_undo(self) -> None:
        if review := self._bench.review:
            review.verdicts.undo()

    def action_redo(self) -> None:
        if review := self._bench.review:
            review.verdicts.redo()

    def action_select(self, what: str) -> None:
        if review := self._bench.review:
            review.selecting.select(what)

    def action_extend(self, rows: int) -> None:
        if review := self._bench.review:
            review.selecting.extend(lambda table: table.cursor + rows)

    async def action_side_by_side(self) -> None:
        if (review := await self.settled()) and (entry := await review.current()):
            from lexcurate.screens.dialogs.overlap import OverlapDialog

            decide = partial(review.verdicts.decide_each, review.table.sheet)
            await self.app.push_screen(OverlapDialog(await review.verdicts.holders(entry), decide))

    async def action_edit(self, action: str) -> None:
        if not (review := await self.settled()):
            return
        from lexcurate.screens.dialogs.edit import EditDialog, MoveDialog

        name, entry = review.table.sheet.spec.list, await review.current()
        if action == "add":
            await self.app.push_screen(EditDialog(action, name, "", partial(review.editing.add, name)))
        elif entry is None:
            self._bench.say("There is no entry here to edit.")
        elif action != "move":
            start = await review.editing.suggestion(entry, action)
            await self.app.push_screen(
                EditDialog(action, entry.entry, start, partial(review.editing.edit, entry, action))
            )
        elif others := [other for other in review.overview.selection.lists if other != name]:
            await self.app.push_screen(MoveDialog(entry.entry, others, partial(review.editing.edit, entry, action)))
        else:
            self._bench.say("There is no other list to move it to.")


class LexiconControls(Controls):
    async def action_help(self) -> None:
        from lexcurate.screens.dialogs.help import HelpDialog

        await self.app.push_screen(HelpDialog())

    async def action_warnings(self) -> None:
        from lexcurate.screens.dialogs.help import WarningsDialog

        await self.app.push_screen(WarningsDialog(self._bench))

    async def action_budget(self) -> None:
        from lexcurate.screens.dialogs.budget import BudgetDialog

        await self.app.push_screen(BudgetDialog(self._bench))

    async def action_export(self) -> None:
        if self._bench.review is None:
            self.notify("There is no ranking to export yet.", severity="warning")
            return
        from lexcurate.screens.dialogs.export import ExportDialog

        await self.app.push_screen(ExportDialog(self._bench, self._exported))

    def _exported(self, folder: Path, manifest: dict[str, Any]) -> None:
        entries, files = (
            counted(manifest["kept"], "kept entry", "kept entries"),
            counted(len(manifest["files"]), "file"),
        )
        self._bench.say(f"Exported {entries} to {folder}")
        self.notify(printable(f"{entries}, in {files} in {folder}"), title="Exported", markup=False)

    async def action_perplexity(self) -> None:
        if self._bench.review is None:
            self.notify("There is no ranking to check yet.", severity="warning")
            return
        from lexcurate.screens.pages.perplexity import PerplexityScreen

        self.app.clear_notifications()  # They would cover the report.
        await self.app.push_screen(PerplexityScreen(self._bench))

    async def action_evaluate(self) -> None:
        if self._bench.review is None:
            self.notify("There is no ranking to evaluate yet.", severity="warning")
            return
        from lexcurate.screens.pages.evaluation import EvaluationScreen

        self.app.clear_notifications()
        await self.app.push_screen(EvaluationScreen(self._bench))


class QueueControls(Controls):
    async def action_queue(self, kind: str) -> None:
        """A queue's key leaves it again."""
        if review := self._bench.review:
            await self._open_queue(None if review.wanted.queue == kind else kind)

    async def action_queues(self) -> None:
        if review := self._bench.review:
            from lexcurate.screens.dialogs.queues import QueueMenu

            await self.app.push_screen(QueueMenu(review.wanted.queue, self._open_queue))

    async def _open_queue(self, kind: str | None) -> None:
        if kind != "missing":
            if review := self._bench.review:
                review.show(queue=kind, sort="rank", reverse=False)
                self._bench.say(QUEUE_KINDS[kind].hint if kind else "")
        elif review := await self.settled():
            from lexcurate.screens.dialogs.missing import MissingDialog

            await self.app.push_screen(MissingDialog(self._bench, review))


class SearchControls(Controls):
    async def action_enrich(self) -> None:
        if await self.settled() is None:
            self.notify("There is no ranking to enrich yet.", severity="warning")
            return
        from lexcurate.screens.dialogs.enrich import EnrichDialog

        await self.app.push_screen(EnrichDialog(self._bench))
