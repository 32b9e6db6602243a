"""The settings in lexcurate.toml: load them, and change them without disturbing the user's comments."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.files import write_atomically
from lexcurate.core.layout import LISTS_FOLDER, Layout
from lexcurate.core.projects import project_in
from lexcurate.core.settings import Settings
from lexcurate.core.workspace_file import FORMAT_VERSION, read_text, read_workspace_file

_WIDEST_ARRAY = 100
"""In characters. A longer array has a line for each item."""


class Setup(NamedTuple):
    """What `init` and the set-up screen store."""

    settings: Mapping[str, Any]
    inputs: Mapping[str, list[str]]
    """The locations of those inputs that are to be stored."""
    files: Mapping[str, Mapping[str, Mapping[str, Any]]]
    """As in `Settings.files`. Each replaces the table of its name."""
    superseded: Mapping[str, list[str]]
    """The settings under each [lists.NAME] that are removed, as they would override `files`."""


def load_settings(layout: Layout) -> Settings:
    """Return the workspace's settings, overridden by those that are saved in a separate state folder."""
    paths = [layout.root / layout.settings_file.name]
    if layout.state != layout.root:
        paths.append(layout.settings_file)

    project = None if (layout.root / LISTS_FOLDER).is_dir() else project_in(layout.root)
    settings = Settings(format=project.export_format if project else None)
    for path in paths:
        values = read_workspace_file(path).settings
        try:
            settings = settings.overlaid(values)
        except LexcurateError as error:
            raise error_at(path, None, str(error)) from None
    return settings.with_paths_from(layout.root)


def save_settings(layout: Layout, changes: Mapping[str, Any]) -> None:
    """Store the changes in the settings file. None removes a setting."""
    document = _load_document(layout)
    document.setdefault("version", 1)
    _change_settings(document, changes)
    write_atomically(layout.settings_file, document.as_string())


def save_setup(layout: Layout, setup: Setup) -> None:
    """Store where the inputs are and how they are read. Whatever is the same as before keeps its text."""
    document = _load_document(layout)
    if document.get("version") != FORMAT_VERSION:
        document["version"] = FORMAT_VERSION
    _change_settings(document, setup.settings)

    for name, locations in setup.inputs.items():
        stored = _table_at(document, "inputs")
        if [stored.get(name)] != locations:  # One location may have been typed without its brackets.
            _set(stored, name, locations)
    for kind, tables in setup.files.items():
        for name, values in tables.items():
            _replace_values(_table_at(document, "files", kind, name), values)
    for list_name, names in setup.superseded.items():
        for name in names:
            _remove(document.get("lists", {}).get(list_name, {}), name)

    layout.root.mkdir(parents=True, exist_ok=True)
    write_atomically(layout.settings_file, document.as_string())


def _load_document(layout: Layout) -> Any:
    import tomlkit  # Slow to import, and most commands do not save.

    load_settings(layout)  # A file that cannot be read must not be written over.
    return tomlkit.parse(read_text(layout.settings_file))


def _change_settings(document: Any, changes: Mapping[str, Any]) -> None:
    values = Settings().updated(changes).as_dict()
    for name, value in changes.items():
        if value is None:
            _remove(document, name)
        else:
            _set(document, name, values[name])


def _table_at(document: Any, *names: str) -> Any:
    """Return a table such as [files.lists."city.csv"], which is added if the document lacks it."""
    import tomlkit
    from tomlkit.items import InlineTable

    for depth, name in enumerate(names, 1):
        if name not in document:
            is_inline = isinstance(document, InlineTable)
            document[name] = tomlkit.inline_table() if is_inline else tomlkit.table(depth < len(names))
        document = document[name]
    return document


def _replace_values(table: Any, values: Mapping[str, Any]) -> None:
    for name in [name for name in table if name.replace("-", "_") not in values]:
        del table[name]
    for name, value in values.items():
        _set(table, name, value)


def _set(table: Any, name: str, value: Any) -> None:
    import tomlkit

    if "_" in name:
        table.pop(name.replace("_", "-"), None)  # The user may have spelled it like the flag.
    if name in table and table[name] == value:
        return
    is_long = isinstance(value, list) and len(repr(value)) > _WIDEST_ARRAY
    table[name] = tomlkit.array(tomlkit.item(value).as_string()).multiline(True) if is_long else value


def _remove(table: Any, name: str) -> None:
    for spelling in {name, name.replace("_", "-")}:
        table.pop(spelling, None)
