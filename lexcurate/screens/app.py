"""The app, which only joins the state to the screens."""

from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual.app import App, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input
from textual.worker import WorkerFailed

from lexcurate.core.display import printable
from lexcurate.core.error_log import log_unexpected
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.keymap import ACTIONS
from lexcurate.screens.main.last_position import PositionKeeper
from lexcurate.screens.main.screen import MainScreen
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.keyboard import EDITING_KEYS, wait_for_typing

_POLL_SECONDS = 1.5
"""How often the workspace's files are looked at, and the user's position saved."""
_NOTIFICATION_SECONDS = 10


class AppCrashed(Exception):
    """An error that ended the app, as one line that names its log file."""

    def __rich__(self) -> Text:
        """Return what Textual prints on exit, rather than a traceback with every local variable."""
        return Text(f"lexcurate: {printable(str(self))}", no_wrap=True, overflow="ignore")


class LexcurateApp(App[None]):
    """The app for one workspace. After a crash, its `return_code` is 1."""

    TITLE = "lexcurate"
    CSS_PATH = "lexcurate.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*EDITING_KEYS]

    def __init__(self, layout: Layout, settings: Settings) -> None:
        super().__init__()
        self.state = AppState(layout, settings)
        self._position_keeper = PositionKeeper(self, self.state)
        self._has_crashed = False

    def get_default_screen(self) -> Screen[None]:
        return MainScreen(self.state, self.size.width)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Yield the commands of the palette."""
        if isinstance(screen, MainScreen):
            for action in ACTIONS:
                yield SystemCommand(action.title, action.shown_keys, partial(screen.run_action, action.call))
        yield SystemCommand("Choose a theme", "", self.action_change_theme)

    def on_mount(self) -> None:
        self._position_keeper.restore()
        self.set_interval(_POLL_SECONDS, self._start_poll)

    async def on_unmount(self) -> None:
        await self.state.close()
        await self._position_keeper.save()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave the editing keys to other widgets, unless a text box has the focus."""
        return action != "edit_text" or isinstance(self.focused, Input)

    async def action_edit_text(self, action: str) -> None:
        """Run an editing key's action in the text box, after the letters typed before it: see `EDITING_KEYS`."""
        if box := self.focused:
            await wait_for_typing(box)
            await box.run_action(action)

    async def action_quit(self) -> None:
        # In the background, so that a long export can still be cancelled.
        self.run_worker(self._quit_when_saved(), group="quit", exclusive=True)

    async def poll(self) -> None:
        """Save the user's position, and take in what other programs have done to the workspace."""
        await self._position_keeper.save()
        if offer := await self.state.poll_files():
            self.state.messages.say(offer)
            self.notify(printable(offer), title="The inputs have changed", markup=False, timeout=_NOTIFICATION_SECONDS)

    def _start_poll(self) -> None:
        # In the background, as a slow disk would otherwise hold up the keys.
        is_polling = any(worker.group == "poll" and not worker.is_finished for worker in self.workers)
        if not is_polling:
            self.run_worker(self.poll(), group="poll")

    async def _quit_when_saved(self) -> None:
        """Quit once everything is written. If something could not be, stay, so that the user hears of it."""
        if await self.state.finish_writing():
            self.exit()

    def _handle_exception(self, error: Exception) -> None:
        """Log an error that nothing caught, and have Textual exit with one line that names the log.

        Textual sends here the errors of every handler, timer and worker. It has no public hook for them.
        """
        if self._has_crashed:  # The app is closing already, and further errors follow from the first.
            return
        self._has_crashed = True

        cause = error.error if isinstance(error, WorkerFailed) else error
        crash = AppCrashed(log_unexpected(cause))
        crash.__cause__ = cause  # For tests, in which Textual raises it again.
        self.error_console.soft_wrap = True  # Else the line is cut at the terminal's edge, and the log's name with it.
        super()._handle_exception(crash)
