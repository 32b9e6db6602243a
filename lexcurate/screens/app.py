"""The app, which only wires the model to the screens."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input

from lexcurate.core.display import printable
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.keymap import ACTIONS
from lexcurate.screens.main.last_position import Bookmark
from lexcurate.screens.main.screen import ReviewScreen
from lexcurate.screens.state.watching import WatchingWorkbench
from lexcurate.screens.widgets.keyboard import EDITING_KEYS, caught_up

POLL_SECONDS = 1.5


class LexcurateApp(App[None]):
    """Tools are imported when they open, to keep them out of the time to the first paint."""

    TITLE = "lexcurate"
    CSS_PATH: ClassVar = ["lexcurate.tcss", "pages/pages.tcss"]
    BINDINGS: ClassVar[list[BindingType]] = [*EDITING_KEYS]

    def __init__(self, layout: Layout, settings: Settings) -> None:
        super().__init__()
        self.bench = WatchingWorkbench(layout, settings)
        self._bookmark = Bookmark(self, self.bench)

    def on_mount(self) -> None:
        self._bookmark.open()
        self.set_interval(POLL_SECONDS, self._poll_soon)

    def get_default_screen(self) -> Screen[None]:
        return ReviewScreen(self.bench, self.size.width)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, ReviewScreen):
            for action in ACTIONS:
                yield SystemCommand(action.title, action.shown_keys, partial(screen.run_action, action.run))
        yield SystemCommand("Choose a theme", "", self.action_change_theme)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "edit_text" or isinstance(self.focused, Input)

    async def action_edit_text(self, action: str) -> None:
        if box := self.focused:
            await caught_up(box)
            await box.run_action(action)

    async def action_overview(self) -> None:
        if self._ready_for_a_tool():
            from lexcurate.screens.pages.overview import OverviewScreen

            await self.push_screen(OverviewScreen(self.bench))

    async def action_try_sentence(self) -> None:
        if self._ready_for_a_tool():
            from lexcurate.screens.pages.sentence import SentenceScreen

            await self.push_screen(SentenceScreen(self.bench))

    async def action_look_up(self) -> None:
        if self._ready_for_a_tool():
            from lexcurate.screens.pages.lookup import LookupScreen

            await self.bench.steps.finish()  # It starts from the entry that the keys before it lead to.
            await self.push_screen(LookupScreen(self.bench))

    def _ready_for_a_tool(self) -> bool:
        if self.bench.review is None:
            self.notify("There is no ranking to inspect yet.", severity="warning")
            return False
        self.clear_notifications()  # They would cover it.
        return True

    def _poll_soon(self) -> None:
        # In a worker, as a slow disk would otherwise hold up the keys.
        if not any(worker.group == "poll" and not worker.is_finished for worker in self.workers):
            self.run_worker(self.poll(), group="poll")

    async def poll(self) -> None:
        await self._bookmark.save()
        if offer := await self.bench.poll():
            self.bench.say(offer)
            self.notify(printable(offer), title="The inputs have changed", markup=False, timeout=10)

    async def action_quit(self) -> None:
        # In a worker, so that a long export can still be cancelled.
        self.run_worker(self._quit_when_saved(), group="quit", exclusive=True)

    async def _quit_when_saved(self) -> None:
        """If something could not be saved, stay, so that the user hears of it."""
        if await self.bench.finish():
            self.exit()

    async def on_unmount(self) -> None:
        await self.bench.close()
        await self._bookmark.save()
