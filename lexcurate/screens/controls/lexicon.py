"""The dialogs and reports about the lexicon as a whole, and the help."""

from pathlib import Path
from typing import Any

from lexcurate.core.display import counted, printable
from lexcurate.screens.controls.base import Controls


class LexiconControls(Controls):
    async def action_help(self) -> None:
        from lexcurate.screens.dialogs.reading import HelpDialog

        await self.app.push_screen(HelpDialog())

    async def action_warnings(self) -> None:
        from lexcurate.screens.dialogs.reading import WarningsDialog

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
        from lexcurate.screens.reports.perplexity import PerplexityScreen

        self.app.clear_notifications()  # They would cover the report.
        await self.app.push_screen(PerplexityScreen(self._bench))

    async def action_evaluate(self) -> None:
        if self._bench.review is None:
            self.notify("There is no ranking to evaluate yet.", severity="warning")
            return
        from lexcurate.screens.reports.evaluation import EvaluationScreen

        self.app.clear_notifications()
        await self.app.push_screen(EvaluationScreen(self._bench))
