"""The one error that users are meant to read, and the messages that several packages give."""

import difflib
import errno
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_MOST_ERRORS_TOLD = 3
_KEPT_AT_EACH_END = 1500

NO_ROOM = {
    errno.ENOSPC: "Free some space on that disk, and try again.",
    errno.EDQUOT: "Free some of your quota on that disk, and try again.",
    errno.EFBIG: "Raise the limit on the size of a file (ulimit -f), or use another disk.",
}
"""The system's errors for a write that finds no room, and what to do about each."""


class LexcurateError(Exception):
    """Bad input or usage. The message is one line that names the cause and what to do about it."""

    def __init__(self, message: str = "") -> None:
        # Many messages quote what the user gave, which can be as long as a file. The cause and advice are at the ends.
        if len(message) > 2 * _KEPT_AT_EACH_END:
            message = f"{message[: _KEPT_AT_EACH_END - 1]}…{message[-_KEPT_AT_EACH_END:]}"
        super().__init__(message)


class UnclearInput(LexcurateError):
    """A file that can be read in more than one way, so that a setting must choose. The app then shows its set-up."""


def unclear_at(path: Path, line: int | None, problem: str) -> UnclearInput:
    """Return `error_at` as an `UnclearInput`. The problem shows the readings, and names the setting."""
    return UnclearInput(*error_at(path, line, problem).args)


def error_at(path: Path, line: int | None, problem: str) -> LexcurateError:
    """Return an error whose message starts with the file, and with the line if there is one."""
    location = f"{path}, line {line}" if line else str(path)
    return LexcurateError(f"{location}: {problem}")


def combined(errors: Sequence[LexcurateError]) -> LexcurateError:
    """Return one error that tells of the first few. It is an `UnclearInput` if any of them is."""
    messages = list(dict.fromkeys(map(str, errors)))
    message = " Also, ".join(messages[:_MOST_ERRORS_TOLD])
    if len(messages) > _MOST_ERRORS_TOLD:
        message += f" Other files with errors: {len(messages) - _MOST_ERRORS_TOLD:,}."
    is_unclear = any(isinstance(error, UnclearInput) for error in errors)
    return UnclearInput(message) if is_unclear else LexcurateError(message)


def no_such_list(name: str, names: list[str]) -> LexcurateError:
    """Return the error for an unknown list. The message offers the closest name, or else all of them."""
    advice = suggestion(name, names) or f" The lists: {', '.join(names)}."
    return LexcurateError(f"There is no list {name!r}.{advice}")


def suggestion(given: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the closest known name, with a space before it, or "" if none is close."""
    closest = difflib.get_close_matches(given, list(known), n=1)
    return f" Did you mean {closest[0]!r}?" if closest else ""


@contextmanager
def system_errors_explained() -> Iterator[None]:
    """Turn a full disk, a missing permission and the like into a `LexcurateError`."""
    try:
        yield
    except BrokenPipeError:
        raise  # The reader of our output has had enough, which is no error.
    except OSError as error:
        if error.errno in NO_ROOM:
            # Each file that lexcurate opens itself is named by `core.files.writing` or `filling`.
            problem = f"Cannot write {error.filename2 or error.filename or 'the output'}: {error.strerror}."
            raise LexcurateError(f"{problem} {NO_ROOM[error.errno]}") from error
        location = f"{error.filename}: " if error.filename else ""
        raise LexcurateError(f"{location}{error.strerror or error}.") from error
