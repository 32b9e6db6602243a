"""What the state tells the user, and how it tells the screens that something has changed."""

from collections.abc import Callable

from rich.cells import cell_len, set_cell_size

from lexcurate.core.error_log import log_unexpected
from lexcurate.core.errors import LexcurateError

Listener = Callable[[], None]

_BEFORE_LOG_PATH = " The traceback is in "
"""The words with which `core.error_log` names its file, in this process and in the worker."""
_WIDEST_SUMMARY = 100
"""In cells. Of the four lines that a failure gets at 80 columns, this leaves over two for naming the log file."""


class Messages:
    """The remark and the failure that are on show, and the listeners that redraw when anything in the state changes."""

    def __init__(self) -> None:
        self._wordings: tuple[str, ...] = ("",)
        """Those of the remark, the fullest first."""
        self.remark_role = "plain"
        """The role that the remark is drawn in."""
        self.on_warning: Callable[[str], object] = lambda warning: None
        """Shows a warning that must outlast the next key."""
        self.failure: str | None = None
        """What last went wrong, for the notice bar."""
        self.failure_count = 0
        """How many of the user's actions have failed. A rise tells a caller that something it waited for failed."""
        self.on_failure: Callable[[], None] = lambda: None
        """Called when one of them has failed."""
        self._listeners: list[Listener] = []

    def add_listener(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def remove_listener(self, listener: Listener) -> None:
        """Stop calling the listener, which may be gone already if the app is closing."""
        if listener in self._listeners:
            self._listeners.remove(listener)

    def clear_listeners(self) -> None:
        self._listeners.clear()

    def announce_change(self) -> None:
        """Call every listener. Each reads what it needs from the state, so none is told what changed."""
        for listener in self._listeners:
            listener()

    def say(self, remark: str, *shorter: str, role: str = "plain") -> None:
        """Put a remark in the status line. It may have ever shorter wordings, for a narrow screen."""
        self._wordings = (remark, *shorter)
        self.remark_role = role
        self.announce_change()

    @property
    def remark(self) -> str:
        """What the user's last action came to, for the status line. Setting it, unlike `say`, redraws nothing."""
        return self._wordings[0]

    @remark.setter
    def remark(self, remark: str) -> None:
        self._wordings = (remark,)
        self.remark_role = "plain"

    def remark_within(self, width: int) -> str:
        """Return the fullest wording of the remark that fits in so many cells, or else the shortest."""
        return next((wording for wording in self._wordings if cell_len(wording) <= width), self._wordings[-1])

    def fail(self, error: Exception) -> None:
        """Show in the notice bar why an action failed."""
        self.failure = explain_error(error)
        self.failure_count += 1
        self.on_failure()
        self.announce_change()

    def dismiss_failure(self) -> None:
        self.failure = None
        self.announce_change()


def explain_error(error: Exception) -> str:
    """Return a line that tells the user of an error. Call this once an error: it writes an unexpected one to a log."""
    if isinstance(error, LexcurateError):
        return _shorten_summary(str(error))  # An unexpected error of the worker's arrives as one of these.
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return f"{where}{error.strerror or error}."
    return _shorten_summary(log_unexpected(error))


def _shorten_summary(message: str) -> str:
    """Keep an error's own words, which the log has in full, from pushing the log's name off the screen."""
    summary, separator, log_path = message.rpartition(_BEFORE_LOG_PATH)
    if cell_len(summary) <= _WIDEST_SUMMARY:
        return message
    return f"{set_cell_size(summary, _WIDEST_SUMMARY - 1)}…{separator}{log_path}"
