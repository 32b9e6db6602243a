"""What the next ranking must do, and how the last one ended."""

from dataclasses import dataclass


@dataclass
class RankingStatus:
    """What is remembered between rankings. Requests pile up here, as any number of them cause one run."""

    must_reread: bool = True
    """Whether the next ranking reads the inputs again, rather than only the decisions."""
    has_edits: bool = False
    """Whether the next ranking folds in an edit, which takes long enough to deserve a progress bar."""
    stopped: bool = False
    """Whether the last ranking failed or was cancelled."""
    failure: str | None = None
    """The message of the last ranking that failed. Saving a decision clears any other failure from the screen, but
    this one stays until a ranking succeeds."""

    def begin(self) -> None:
        """Note that a ranking has taken on all that was asked for so far."""
        self.must_reread = False
        self.has_edits = False
        self.stopped = False

    def stop(self, *, was_rereading: bool) -> None:
        """Note that a ranking did not finish, and leave its reading of the inputs to the next."""
        self.stopped = True
        self.must_reread |= was_rereading

    def fail(self, explanation: str, *, is_unclear: bool) -> None:
        """Note why a ranking failed, with the key that may mend it."""
        advice = "Press F to set up the files." if is_unclear else "Press R to rank again."
        self.failure = f"{explanation} {advice}"
