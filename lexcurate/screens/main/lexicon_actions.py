"""The main screen's keys that act on the lexicon as a whole, and those that open a page or the help.

Each dialog and page is imported when it opens, for start-up time.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from lexcurate.core.display import counted, printable
from lexcurate.screens.drawing.expected import long_figures
from lexcurate.screens.main.actions import EntryActions
from lexcurate.screens.state.app_state import AppState

if TYPE_CHECKING:  # For start-up time: these need NumPy.
    from lexcurate.exports.manifest import Manifest

_WARNING_SECONDS = 15


class LexiconActions(EntryActions):
    """With its base, all of `MainScreen` that needs none of its widgets."""

    def __init__(self, state: AppState, classes: str) -> None:
        super().__init__(state, classes)
        state.messages.on_warning = self._show_warning

    # The lexicon as a whole

    def action_rank(self) -> None:
        self.state.messages.say("")
        self.state.messages.dismiss_failure()
        self.state.request_ranking(reread=True)

    async def action_budget(self) -> None:
        from lexcurate.screens.dialogs.budget import BudgetDialog

        await self.app.push_screen(BudgetDialog(self.state))

    async def action_export(self) -> None:
        if self.state.review is None:
            self._warn_of_no_ranking("export")
            return
        from lexcurate.screens.dialogs.export import ExportDialog

        await self.app.push_screen(ExportDialog(self.state, self._announce_export))

    def _announce_export(self, folder: Path, manifest: Manifest) -> None:
        entries = counted(manifest["kept"], "kept entry", "kept entries")
        files = counted(len(manifest["files"]), "file")
        self.state.messages.say(f"Exported {entries} to {folder}")
        account = f"{entries}, in {files} in {folder}: {long_figures(manifest)}"
        self.notify(printable(account), title="Exported", markup=False)

        # Enter does not wait for the dialog's preview, so the user may not have seen these.
        on_show = self.state.review.ranking.warnings if self.state.review else []
        warnings = [warning for warning in manifest["warnings"] if warning not in on_show]
        if warnings:
            others = f" manifest.json has {counted(len(warnings) - 1, 'more warning')}." if len(warnings) > 1 else ""
            self._show_warning(warnings[0] + others)

    async def action_enrich(self) -> None:
        if await self._review_after_earlier_keys() is None:
            self._warn_of_no_ranking("enrich")
            return
        from lexcurate.screens.dialogs.enrich import EnrichDialog

        await self.app.push_screen(EnrichDialog(self.state))

    # Pages and help

    async def action_perplexity(self) -> None:
        if self._prepare_for_page("check"):
            from lexcurate.screens.pages.perplexity import PerplexityPage

            await self.app.push_screen(PerplexityPage(self.state))

    async def action_evaluate(self) -> None:
        if self._prepare_for_page("evaluate"):
            from lexcurate.screens.pages.evaluation import EvaluationPage

            await self.app.push_screen(EvaluationPage(self.state))

    async def action_overview(self) -> None:
        if self._prepare_for_page("inspect"):
            from lexcurate.screens.pages.overview import OverviewPage

            await self.app.push_screen(OverviewPage(self.state))

    async def action_try_sentence(self) -> None:
        if self._prepare_for_page("inspect"):
            from lexcurate.screens.pages.sentence import SentencePage

            await self.app.push_screen(SentencePage(self.state))

    async def action_look_up(self) -> None:
        if self._prepare_for_page("inspect"):
            from lexcurate.screens.pages.lookup import LookupPage

            await self.state.steps.finish()  # The page starts from the entry that the earlier keys lead to.
            await self.app.push_screen(LookupPage(self.state))

    async def action_warnings(self) -> None:
        from lexcurate.screens.dialogs.help import WarningsDialog

        await self.app.push_screen(WarningsDialog(self.state))

    async def action_help(self) -> None:
        from lexcurate.screens.dialogs.help import HelpDialog

        await self.app.push_screen(HelpDialog())

    def announce_check(self) -> None:
        from lexcurate.screens.pages import perplexity

        perplexity.announce_check(self.app, self.state)

    def announce_evaluation(self) -> None:
        from lexcurate.screens.pages import evaluation

        evaluation.announce_evaluation(self.app, self.state)

    # What the actions share

    def _prepare_for_page(self, verb: str) -> bool:
        """Return whether a page can open. If so, clear the notifications, which would cover it."""
        if self.state.review is None:
            self._warn_of_no_ranking(verb)
            return False
        self.app.clear_notifications()
        return True

    def _show_warning(self, warning: str) -> None:
        self.notify(printable(warning), severity="warning", timeout=_WARNING_SECONDS, markup=False)

    def _warn_of_no_ranking(self, verb: str) -> None:
        self.notify(f"There is no ranking to {verb} yet.", severity="warning")
