"""Files that have a data file's name, but hold something else, such as a pointer to the data or a web page."""

import re
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.sources.file_names import suffix

_START_BYTES = 200
_STAND_INS = {
    rb"version https://git-lfs\.": "is a Git LFS pointer. Fetch the file itself with `git lfs pull`.",
    rb"[./]*(?:git/)?annex/objects/": "is a git-annex pointer. Fetch the file itself with `git annex get`.",
    rb"(?i:<!doctype html|<html[ >])": "is a web page. If it came from a download link, download the raw file instead.",
    rb"40[0-4]: [A-Za-z ]+\s*$": "is a web server's error, and not the file that was asked for. Download it again.",
    rb"\{\\rtf1": "is rich text (RTF). Save it as plain text.",
    rb"%PDF-1": "is a PDF document. Save its text as plain text.",
}
"""What to say of a file, by a pattern for its start."""
_ARCHIVE = b"PK\x03\x04"


def refuse_stand_in(path: Path) -> None:
    """Raise an error if the file starts as something does that only stands in for the data."""
    with path.open("rb") as file:
        start = file.read(_START_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip()
    for pattern, problem in _STAND_INS.items():
        if re.match(pattern, start):
            raise error_at(path, None, problem)
    if start.startswith(_ARCHIVE) and suffix(path) in (".csv", ".tsv", ".txt"):
        raise error_at(
            path, None, "is a workbook or an archive, and not text. If it is a workbook, rename it to .xlsx."
        )
