"""What lists and their bins are called in exported files.

A list may have any name, but a target takes only some characters, and a file's name must not lead out of its folder.
"""

import re
from collections.abc import Callable, Iterable

from lexcurate.sources.formats.own_exports.manifest import BIN_LABEL

_RESERVED = {"manifest"}
"""A list of this name would be written over the export's manifest.json."""
_ROOM_FOR_SUFFIX = 6
"""An identifier is cut this much short, so that adding a suffix never cuts it again just after an underscore."""
_NOT_IN_A_FILE_NAME = re.compile(r"[/\\\x00-\x1f]|^\.|^$")
_LONGEST_STEM_BYTES = 240
"""Most disks allow 255 bytes in a file's name, of which its bin and its suffix need some."""


def bin_label(name: str, bin: int | None) -> str:
    """Return "film.bin2" for a bin of a list, or "film" for a list that is not binned."""
    return name if bin is None else f"{name}.bin{bin}"


def split_bin_label(label: str) -> tuple[str, int | None]:
    """Return the list and the bin of a `bin_label`. A safe name has no full stop, so it is never taken for a bin."""
    if match := BIN_LABEL.fullmatch(label):
        return match["name"], int(match["bin"])
    return label, None


def safe_names(
    names: Iterable[str], allowed: str = r"\w-", longest: int = 100, tidy: Callable[[str], str] = str
) -> dict[str, str]:
    """Return a name for each list that is safe for a file, and distinct from the others even where case is ignored.

    `allowed` is the inside of a regular expression's character class. Any other character becomes an underscore, after
    `tidy` has been applied. Names that would clash get a suffix.
    """
    unsafe_character = re.compile(rf"[^{allowed}]|[/\\]|^\.")
    wanted = {name: unsafe_character.sub("_", tidy(name))[:longest] or "_" for name in names}

    chosen = {}
    taken = set(_RESERVED)
    # Names that need no change choose first, so that another list cannot displace them.
    for name in sorted(wanted, key=lambda name: (wanted[name] != name, name)):
        chosen[name] = _first_free_name(wanted[name], taken, allowed, longest)
        taken.add(chosen[name].casefold())
    return {name: chosen[name] for name in wanted}


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """Return each list's own name where a file can have it, and otherwise a safe name that no other list has."""
    safe = safe_names(names, allowed=r"\w -", longest=_LONGEST_STEM_BYTES // 4)
    own = {name for name in safe if _can_name_a_file(name)}
    taken = {name.casefold() for name in own}
    stems = {}
    for name in sorted(safe):
        stems[name] = name if name in own else _first_free_name(safe[name], taken, r"\w", _LONGEST_STEM_BYTES)
        taken.add(stems[name].casefold())
    return stems


def _can_name_a_file(name: str) -> bool:
    return not _NOT_IN_A_FILE_NAME.search(name) and len(name.encode()) <= _LONGEST_STEM_BYTES


def identifiers(names: Iterable[str], allowed: str, longest: int) -> dict[str, str]:
    """Return `safe_names` that start with a letter, and have single underscores between runs of `allowed`."""

    def tidy(name: str) -> str:
        identifier = "_".join(re.findall(f"[{allowed}]+", name))
        if not identifier[:1].isalpha():
            identifier = f"list_{identifier}"
        return identifier[: longest - _ROOM_FOR_SUFFIX].rstrip("_")

    return safe_names(names, f"{allowed}_", longest, tidy)


def _first_free_name(wanted: str, taken: set[str], allowed: str, longest: int) -> str:
    """Return the first of "film", "film_2", "film_3" and so on that is not taken."""
    name = wanted
    number = 1
    while name.casefold() in taken:
        number += 1
        suffix = _suffix(number, allowed)
        name = wanted[: longest - len(suffix)] + suffix
    return name


def _suffix(number: int, allowed: str) -> str:
    """Return "_2", or "_c" for a target that allows no digits."""
    if re.match(f"[{allowed}]", "0"):
        return f"_{number}"
    letters = (chr(ord("a") + int(digit)) for digit in str(number))
    return "_" + "".join(letters)
