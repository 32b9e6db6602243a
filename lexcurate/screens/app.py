"""The app, which only joins the state to the screens."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual.app import App, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input
from textual.worker import WorkerFailed

from lexcurate.core.display import printable
from lexcurate.core.error_log import log_unexpected
from lexcurate.core.errors import LexcurateError, system_errors_explained
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.screens.keymap import ACTIONS
from lexcurate.screens.main.last_position import PositionKeeper
from lexcurate.screens.main.screen import MainScreen
from lexcurate.screens.state.app_state import AppState
from lexcurate.screens.widgets.keyboard import EDITING_KEYS, wait_for_typing
from lexcurate.workspace.draft import READING_FLAGS, Draft, Opening
from lexcurate.workspace.worker.unranked_client import UnrankedClient

if TYPE_CHECKING:
    from lexcurate.screens.state.setup import Setup

_POLL_SECONDS = 1.5
"""How often the workspace's files are looked at, and the user's position saved."""
_NOTIFICATION_SECONDS = 10


class AppCrashed(Exception):
    """An error that ended the app, as one line that names its log file."""

    def __rich__(self) -> Text:
        """Return what Textual prints on exit, rather than a traceback with every local variable."""
        return Text(f"lexcurate: {printable(str(self))}", no_wrap=True, overflow="ignore")


class LexcurateApp(App[None]):
    """The app for one workspace, which starts with a set-up if it has a `draft`. After a crash, `return_code` is 1."""

    TITLE = "lexcurate"
    CSS_PATH = "lexcurate.tcss"
    DEFAULT_MODE = "start"
    BINDINGS: ClassVar[list[BindingType]] = [*EDITING_KEYS]

    def __init__(
        self,
        layout: Layout,
        settings: Settings,
        opening: Opening | None = None,
        draft: Draft | None = None,
        unranked: UnrankedClient | None = None,
    ) -> None:
        super().__init__()
        self.state = self._new_state(layout, settings, unranked)
        self._position_keeper = PositionKeeper(self, self.state)
        self._opening = opening or Opening(layout.root, {"state": layout.state})
        self._has_crashed = False
        self._is_in_first_setup = draft is not None
        self._is_reopening = False
        self._mode_numbers = itertools.count(1)
        self.add_mode(self.DEFAULT_MODE, partial(self._setup_screen, draft) if draft else self._main_screen)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Yield the commands of the palette."""
        actions = ACTIONS if isinstance(screen, MainScreen) else getattr(screen, "ACTIONS", ())
        for action in actions:
            yield SystemCommand(action.title, action.shown_keys, partial(screen.run_action, action.call))
        yield SystemCommand("Choose a theme", "", self.action_change_theme)

    def on_mount(self) -> None:
        self._position_keeper.restore()
        self.set_interval(_POLL_SECONDS, self._start_poll)

    async def on_unmount(self) -> None:
        await self.state.close()
        if not self._is_in_first_setup:
            await self._position_keeper.save()

    def action_set_up(self, reason: str = "") -> None:
        """Open the set-up screen over the review. `reason` is the error that has led there."""
        if self._is_reopening or not isinstance(self.screen, MainScreen):
            return
        try:
            with system_errors_explained():
                draft = self._opening.draft()
        except LexcurateError as error:
            self.state.messages.fail(error)
        else:
            self.clear_notifications()
            self.push_screen(self._setup_screen(draft, reason))

    async def finish_setup(self, setup: Setup, report: dict[str, Any]) -> None:
        """Open the workspace as a set-up has saved it, with a new state and a new main screen."""
        stored = {*READING_FLAGS, *report["inputs"], *setup.changed_settings, *self.state.saved_settings}
        opening = self._opening.without(stored)
        if setup.has_other_lists:
            opening = replace(opening, path=setup.draft.layout.root)
        layout, settings = opening.locate()
        self._opening = opening
        self._is_reopening = True
        # Not here, since this runs in a step of the screen that is about to be removed.
        self.call_later(self._reopen, layout, settings)

    def settings_to_save(self) -> Mapping[str, Any]:
        """Return the settings that a set-up is to save, even if the user chooses none."""
        return {}

    async def _reopen(self, layout: Layout, settings: Settings) -> None:
        await self.state.finish_writing()
        await self.state.close()
        if not self._is_in_first_setup:
            await self._position_keeper.save()
        self.state = self._new_state(layout, settings)
        self._position_keeper = PositionKeeper(self, self.state)

        # A mode is a stack of screens, and Textual has no other way to replace the one at the bottom.
        old_mode = self.current_mode
        new_mode = f"after set-up {next(self._mode_numbers)}"
        self.add_mode(new_mode, self._main_screen)
        await self.switch_mode(new_mode)
        await self.remove_mode(old_mode)
        self._position_keeper.restore()
        self._is_in_first_setup = False
        self._is_reopening = False

    def _new_state(self, layout: Layout, settings: Settings, unranked: UnrankedClient | None = None) -> AppState:
        state = AppState(layout, settings, unranked)
        state.on_unclear_input = partial(self.call_later, self.action_set_up)
        return state

    def _main_screen(self) -> Screen[None]:
        return MainScreen(self.state, self.size.width)

    def _setup_screen(self, draft: Draft, reason: str = "") -> Screen[None]:
        from lexcurate.screens.setup.screen import SetupScreen  # For start-up time.
        from lexcurate.screens.state.setup import Setup

        setup = Setup(draft, self.state.given_settings, self.settings_to_save())
        return SetupScreen(setup, partial(self.finish_setup, setup), is_first=self._is_in_first_setup, reason=reason)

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
        if not is_polling and not self._is_in_first_setup:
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


class InitApp(LexcurateApp):
    """The set-up screen alone, for `init`. It ends with a `report` if the set-up was saved."""

    def __init__(self, draft: Draft, settings: Settings, changes: Mapping[str, Any]) -> None:
        super().__init__(draft.layout, settings, draft=draft)
        self._changes = changes
        self.report: dict[str, Any] | None = None

    def settings_to_save(self) -> Mapping[str, Any]:
        return self._changes

    async def finish_setup(self, setup: Setup, report: dict[str, Any]) -> None:
        self.report = report
        self.exit()
