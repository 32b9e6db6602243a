"""The log file that an unexpected error leaves behind, so that the user can report it."""

import platform
import tempfile
import traceback

from lexcurate.core.version import VERSION


def log_unexpected(error: BaseException) -> str:
    """Write the error's traceback to a new file, and return a one-line message that names that file.

    The file is among the system's temporary files, because the workspace may be the very thing that failed, and some
    commands have none.
    """
    detail = " ".join(str(error).split()).rstrip(".")
    summary = f"Unexpected {type(error).__name__}: {detail}." if detail else f"Unexpected {type(error).__name__}."
    report = f"lexcurate {VERSION}, Python {platform.python_version()}, {platform.platform()}\n\n"
    report += "".join(traceback.format_exception(error))
    try:
        with tempfile.NamedTemporaryFile(prefix="lexcurate-error-", suffix=".log", delete=False) as file:
            file.write(report.encode(errors="backslashreplace"))
    except OSError as failure:
        return f"{summary} Its traceback could not be saved ({failure.strerror})."
    return f"{summary} The traceback is in {file.name}"
