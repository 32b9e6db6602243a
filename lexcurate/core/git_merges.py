"""What a git merge leaves in a file, and the versions of the file that went into it.

    <<<<<<< ours
    ||||||| the common ancestor's, in the styles diff3 and zdiff3
    =======
    >>>>>>> theirs

A marker is seven characters long, or longer if git is told so or if one conflict lies inside another.
"""

import re
import subprocess
from pathlib import Path

_MARKER = re.compile(r"(?P<run>(?P<sign>[<|=>])(?P=sign){6,})(?: .*)?")
_CONFLICT_START = re.compile(rb"^<{7,}(?: |\r?$)", re.MULTILINE)
_CONFLICT_END = re.compile(rb"^>{7,}(?: |\r?$)", re.MULTILINE)
_BLOCK_BYTES = 1 << 20
_SIDES_AFTER = {"<": (0,), "|": (), "=": (1,), ">": (0, 1)}
"""Which of the two sides have the lines after each marker."""
_BEING_MERGED = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


def first_marker_line(text: str) -> int | None:
    """Return the number of the first line that is a conflict marker, if any is."""
    numbers = (number for number, line in enumerate(_lines(text), 1) if _MARKER.fullmatch(line))
    return next(numbers, None)


def has_conflict(path: Path) -> bool:
    """Return whether a file of any size has both the start and the end of a conflict."""
    has_start = has_end = False
    with path.open("rb") as file:
        # In blocks of whole lines, as the pages of a map would all count as the process's memory.
        while block := file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES):
            # `in` is many times quicker than the patterns, and nearly always settles it.
            has_start = has_start or (b"<" * 7 in block and bool(_CONFLICT_START.search(block)))
            has_end = has_end or (b">" * 7 in block and bool(_CONFLICT_END.search(block)))
    return has_start and has_end


def sides_of(text: str) -> tuple[list[str], list[str]]:
    """Return the lines that a text would have if every conflict went our way, and if every one went theirs.

    Somebody may have taken out some of the markers. Those that then make no whole conflict are just dropped.
    """
    sides: tuple[list[str], list[str]] = ([], [])
    lines = _lines(text)
    markers = [_MARKER.fullmatch(line) for line in lines]
    last_end = max((index for index, marker in enumerate(markers) if marker and marker["sign"] == ">"), default=-1)

    receivers: tuple[int, ...] = (0, 1)
    open_length = None
    for index, (line, marker) in enumerate(zip(lines, markers, strict=True)):
        if marker is None:
            for side in receivers:
                sides[side].append(line)
            continue
        if open_length is None and marker["sign"] == "<" and index < last_end:
            open_length = len(marker["run"])
        if len(marker["run"]) == open_length:
            receivers = _SIDES_AFTER[marker["sign"]]
            if marker["sign"] == ">":
                open_length = None
    return sides


def merged_versions(path: Path) -> list[str]:
    """Return a file's text on each side of the merge that is under way, or that the last commit made.

    Ours is "" if only their side has the file. There are none if their side lacks it, outside a repository, or without
    git.
    """
    for revision in _BEING_MERGED:
        if theirs := _text_at(revision, path):
            return [_text_at("HEAD", path), theirs]
    theirs = _text_at("HEAD^2", path)
    return [_text_at("HEAD^1", path), theirs] if theirs else []


def _text_at(revision: str, path: Path) -> str:
    """Return a file's text in a commit, or "" if there is no such commit or file."""
    command = ["git", "cat-file", "blob", f"{revision}:./{path.name}"]
    try:
        result = subprocess.run(command, cwd=path.parent, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError:
        return ""
    return result.stdout.decode(errors="replace")


def _lines(text: str) -> list[str]:
    # `splitlines` would also split at characters that a JSON string may hold.
    return [line.removesuffix("\r") for line in text.removeprefix("\ufeff").split("\n")]
