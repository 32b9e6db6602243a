"""Where the user left the app, as a small file in the cache folder."""

import contextlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from lexcurate.core.files import write_atomically

VERSION = 1


@dataclass(frozen=True)
class Place:
    theme: str = ""
    list: str = ""
    queue: str = ""
    sort: str = "rank"
    reverse: bool = False
    search: str = ""
    entry: str = ""
    key: int = 0
    """Rows change with the inputs, and keys do not."""


def load_place(path: Path) -> Place:
    """The usual place, if the file is missing, damaged or of another version."""
    try:
        saved = json.loads(path.read_bytes())
        place = Place(**saved["place"])
        json.dumps(saved, ensure_ascii=False).encode()  # JSON can hold half a character, which Polars cannot.
        typed = all(type(value) is type(getattr(Place(), name)) for name, value in asdict(place).items())
        return place if saved["version"] == VERSION and typed and 0 <= place.key < 2**64 else Place()
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return Place()


def save_place(path: Path, place: Place) -> None:
    """It is only a convenience, so a full disk is no reason to interrupt the user."""
    with contextlib.suppress(OSError):
        if path.parent.is_dir():  # Ranking makes the folder, along with the file that hides it from git.
            write_atomically(path, json.dumps({"version": VERSION, "place": asdict(place)}) + "\n")
