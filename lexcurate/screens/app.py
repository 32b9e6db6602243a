"""The app, which only wires the model to the screens."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from textual.app import App, SystemCommand
from textual.screen import Screen

from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.actions import ACTIONS
from lexcurate.screens.model.workbench import Workbench
from lexcurate.screens.review_screen import ReviewScreen


class LexcurateApp(App[None]):
    TITLE = "lexcurate"
    CSS_PATH = "lexcurate.tcss"

    def __init__(self, layout: Layout, settings: Settings) -> None:
        super().__init__()
        self.bench = Workbench(layout, settings)

    def get_default_screen(self) -> Screen[None]:
        return ReviewScreen(self.bench, self.size.width)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, ReviewScreen):
            for action in ACTIONS:
                yield SystemCommand(action.title, action.shown_keys, partial(screen.run_action, action.run))
        yield SystemCommand("Choose a theme", "", self.action_change_theme)

    async def action_quit(self) -> None:
        # In a worker, so that a long export can still be cancelled.
        self.run_worker(self._quit_when_saved(), group="quit", exclusive=True)

    async def _quit_when_saved(self) -> None:
        """If something could not be saved, stay, so that the user hears of it."""
        if await self.bench.finish():
            self.exit()

    async def on_unmount(self) -> None:
        await self.bench.close()
