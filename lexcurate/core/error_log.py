"""The log file that an unexpected error leaves behind, so that the user can report it.

The file is among the system's temporary files, because the workspace may be the very thing that failed, and some
commands have none.
"""

import platform
import tempfile
import traceback

from lexcurate.core.version import VERSION


def log_unexpected(error: BaseException) -> str:
    """Write the error's traceback to a new file, and return a one-line message that names that file."""
    detail = " ".join(str(error).split()).rstrip(".")
    summary = f"Unexpected {type(error).__name__}: {detail}." if detail else f"Unexpected {type(error).__name__}."
    return log_traceback(summary, "".join(traceback.format_exception(error)))


def log_traceback(summary: str, text: str) -> str:
    """Write a traceback to a new file, and return the summary with a sentence that names that file."""
    heading = f"lexcurate {VERSION}, Python {platform.python_version()}, {platform.platform()}"
    try:
        with tempfile.NamedTemporaryFile(prefix="lexcurate-error-", suffix=".log", delete=False) as file:
            file.write(f"{heading}\n\n{text}".encode(errors="backslashreplace"))
    except OSError as failure:
        return f"{summary} Its traceback could not be saved ({failure.strerror})."
    return f"{summary} The traceback is in {file.name}"
