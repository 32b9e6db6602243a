"""The way into live search."""

from lexcurate.screens.controls.base import Controls


class SearchControls(Controls):
    async def action_enrich(self) -> None:
        if await self.settled() is None:
            self.notify("There is no ranking to enrich yet.", severity="warning")
            return
        from lexcurate.screens.dialogs.enrich import EnrichDialog

        await self.app.push_screen(EnrichDialog(self._bench))
