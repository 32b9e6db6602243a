"""The settings in lexcurate.toml: load them, and change them without disturbing the user's comments."""

from collections.abc import Mapping
from typing import Any

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.files import write_atomically
from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.core.workspace_file import read_text, read_workspace_file


def load_settings(layout: Layout) -> Settings:
    """Return the workspace's settings, overridden by those that are saved in a separate state folder."""
    paths = [layout.root / layout.settings_file.name]
    if layout.state != layout.root:
        paths.append(layout.settings_file)

    settings = Settings()
    for path in paths:
        values = read_workspace_file(path).settings
        try:
            settings = settings.overlaid(values)
        except LexcurateError as error:
            raise error_at(path, None, str(error)) from None
    return settings.with_paths_from(layout.root)


def save_settings(layout: Layout, changes: Mapping[str, Any]) -> None:
    """Store the changes in the settings file. None removes a setting."""
    import tomlkit  # Slow to import, and only the app saves.

    load_settings(layout)  # A file that cannot be read must not be written over.
    values = Settings().updated(changes).as_dict()
    document = tomlkit.parse(read_text(layout.settings_file))
    document.setdefault("version", 1)
    for name, value in changes.items():
        if "_" in name:
            document.pop(name.replace("_", "-"), None)  # The user may have spelled it like the flag.
        if value is None:
            document.pop(name, None)
        else:
            document[name] = values[name]
    write_atomically(layout.settings_file, tomlkit.dumps(document))
