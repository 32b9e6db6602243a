"""What lists and their bins are called in exported files.

A list may have any name, but a target takes only some characters, and a file's name must not lead out of its folder.
"""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from lexcurate.sources.formats.own_exports.manifest import BIN_LABEL

_RESERVED = {"manifest"}
"""A list of this name would be written over the export's manifest.json."""
_ROOM_FOR_SUFFIX = 6
"""An identifier is cut this much short, so that adding a suffix never cuts it again just after an underscore."""
_NOT_IN_A_FILE_NAME = re.compile(r"[/\\]|^\.|^$")
_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]')
_DEVICES_OF_WINDOWS = {
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{port}{digit}" for port in ("com", "lpt") for digit in range(10)),
}
_IS_WINDOWS = sys.platform == "win32"
_CONTROLS = ("Cc", "Cf", "Zl", "Zp")
"""Unicode's categories for control characters, invisible ones such as overrides of direction, and line breaks."""
_JOINERS = str.maketrans("", "", "\u200c\u200d")
"""These are invisible, but a part of the spelling in Persian and in the Indic scripts."""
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
    wanted = {name: _cut_to_fit(unsafe_character.sub("_", tidy(name))[:longest]) or "_" for name in names}

    chosen = {}
    taken = _RESERVED | _DEVICES_OF_WINDOWS if _IS_WINDOWS else set(_RESERVED)
    # Names that need no change choose first, so that another list cannot displace them.
    for name in sorted(wanted, key=lambda name: (wanted[name] != name, name)):
        chosen[name] = _first_free_name(wanted[name], taken, allowed, longest)
        taken.add(_as_disks_compare(chosen[name]))
    return {name: chosen[name] for name in wanted}


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """Return each list's own name where a file can have it, and otherwise a safe name that no other list has.

    Of names that differ only in case, one keeps its own, as the export may be copied to a disk that ignores case.
    """
    safe = safe_names(names, allowed=r"\w -", longest=_LONGEST_STEM_BYTES // 4)
    own = {_as_disks_compare(name): name for name in sorted(safe) if _can_name_a_file(name)}
    taken = set(own)
    stems = {}
    for name in sorted(safe):
        is_own = own.get(_as_disks_compare(name)) == name
        stems[name] = name if is_own else _first_free_name(safe[name], taken, r"\w", _LONGEST_STEM_BYTES)
        taken.add(_as_disks_compare(stems[name]))
    return stems


def own_names(manifest: Mapping[str, Any], list_names: Callable[[Iterable[str]], dict[str, str]]) -> dict[str, str]:
    """Return the list that each name in an export's files stands for. `list_names` is the format's.

    The rules for names have changed, so what the manifest records goes before what they would give today.
    """
    lists = manifest["lists"]
    names = {name: name for name in lists} | {label: name for name, label in list_names(lists).items()}
    renamed = manifest.get("renamed")
    if isinstance(renamed, dict):
        names |= {label: name for label, name in renamed.items() if isinstance(name, str) and name in lists}
    return names


def text_file_parts(manifest: Mapping[str, Any]) -> dict[str, tuple[str, int | None]]:
    """Return the list and the bin of each file of a txt export, by the file's name."""
    names = own_names(manifest, file_stems)
    stems = {name: name.removesuffix(".txt") for name in manifest["files"] if name.endswith(".txt")}
    # A list may itself be called film.bin2, so only the files together tell whether there are bins.
    is_binned = any(stem not in names for stem in stems.values())
    parts = {}
    for file_name, stem in stems.items():
        label, bin = split_bin_label(stem) if is_binned else (stem, None)
        parts[file_name] = (names.get(label, label), bin)
    return parts


def _can_name_a_file(name: str) -> bool:
    if _IS_WINDOWS and (_NOT_ON_WINDOWS.search(name) or name.split(".")[0].lower() in _DEVICES_OF_WINDOWS):
        return False
    has_control = any(unicodedata.category(character) in _CONTROLS for character in name.translate(_JOINERS))
    return not has_control and not _NOT_IN_A_FILE_NAME.search(name) and len(name.encode()) <= _LONGEST_STEM_BYTES


def _as_disks_compare(name: str) -> str:
    """Return the form in which two names are the same on the usual disks of macOS and Windows."""
    return unicodedata.normalize("NFD", name.upper().casefold())


def _cut_to_fit(name: str) -> str:
    return name.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")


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
    while _as_disks_compare(name) in taken:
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
