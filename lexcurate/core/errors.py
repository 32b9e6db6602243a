"""The one error that is meant for users to read."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class LexcurateError(Exception):
    """Bad input or usage. The message is one line that names the cause and what to do about it."""


def error_at(path: Path, line: int | None, problem: str) -> LexcurateError:
    where = f"{path}, line {line}" if line else str(path)
    return LexcurateError(f"{where}: {problem}")


def suggestion(given: str, known: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the closest known name; or nothing."""
    close = difflib.get_close_matches(given, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


@contextmanager
def system_errors_explained() -> Iterator[None]:
    """Turn a full disk, a missing permission and the like into a message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise LexcurateError(f"{where}{error.strerror or error}.") from error


def no_such_list(name: str, names: list[str]) -> LexcurateError:
    return LexcurateError(
        f"There is no list {name!r}.{suggestion(name, names) or ' The lists: ' + ', '.join(names) + '.'}"
    )
