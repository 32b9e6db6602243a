"""lexcurate.toml: read it, and change it without disturbing the user's comments."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.files import write_atomically
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings

FORMAT_VERSION = 1


def load_settings(layout: Layout) -> Settings:
    """Return the workspace's settings, overridden by those that are saved in a separate state folder."""
    paths = [layout.root / layout.settings_file.name]
    if layout.state != layout.root:
        paths.append(layout.settings_file)

    settings = Settings()
    for path in paths:
        try:
            settings = settings.overlaid(_read_values(path))
        except (LexcurateError, tomllib.TOMLDecodeError) as error:
            raise error_at(path, None, str(error)) from None
        except UnicodeError:
            raise error_at(path, None, "is not UTF-8 text. Save it again as UTF-8.") from None
    return settings.with_paths_from(layout.root)


def save_settings(layout: Layout, changes: Mapping[str, Any]) -> None:
    """Store the changes in the settings file. None removes a setting."""
    import tomlkit  # Slow to import, and only the app saves.

    load_settings(layout)  # A file that cannot be read must not be written over.
    values = Settings().updated(changes).as_dict()
    document = tomlkit.parse(_read_text(layout.settings_file))
    document.setdefault("version", FORMAT_VERSION)
    for name, value in changes.items():
        if "_" in name:
            document.pop(name.replace("_", "-"), None)  # The user may have spelled it like the flag.
        if value is None:
            document.pop(name, None)
        else:
            document[name] = values[name]
    write_atomically(layout.settings_file, tomlkit.dumps(document))


def _read_values(path: Path) -> dict[str, Any]:
    values = tomllib.loads(_read_text(path))
    version = values.pop("version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise LexcurateError("is in a newer format than this release reads. Upgrade lexcurate.")
    if "scheduler" in values:  # Whoever answers at that address can run code here, and this file comes with a clone.
        raise LexcurateError("cannot name a scheduler. Pass --scheduler instead.")
    return {name.replace("-", "_"): value for name, value in values.items()}


def _read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig") if path.exists() else ""
