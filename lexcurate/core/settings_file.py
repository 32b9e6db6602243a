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

    for list_name, names in setup.superseded.items():
        for name in names:
            _remove(document.get("lists", {}).get(list_name, {}), name)

    new_tables = []
    for name, locations in setup.inputs.items():
        if "inputs" in document and [document["inputs"].get(name)] != locations:  # One may lack its brackets.
            _set(document["inputs"], name, locations)
    if setup.inputs and "inputs" not in document:
        new_tables.append(_as_text(["inputs"], setup.inputs))
    for kind, tables in setup.files.items():
        for name, values in tables.items():
            if (table := _table_to_edit(document, ["files", kind, name])) is not None:
                _replace_values(table, values)
            else:
                new_tables.append(_as_text(["files", kind, name], values))

    # As text at the end, since tomlkit would put a new table between a comment and its table, or among dotted keys.
    text = "\n".join([document.as_string().rstrip("\n") + "\n", *new_tables])
    layout.root.mkdir(parents=True, exist_ok=True)
    write_atomically(layout.settings_file, text)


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


def _table_to_edit(document: Any, names: list[str]) -> Any:
    """Return the table at a path, or None if there is none. One is made only in braces, where no heading reaches."""
    from tomlkit import inline_table
    from tomlkit.items import InlineTable

    for name in names:
        if name not in document:
            if not isinstance(document, InlineTable):
                return None
            document[name] = inline_table()
        document = document[name]
    return document


def _as_text(names: list[str], values: Mapping[str, Any]) -> str:
    """Return a table with its heading."""
    import tomlkit

    table = tomlkit.document()
    _replace_values(table, values)
    heading = ".".join(tomlkit.key(name).as_string() for name in names)
    return f"[{heading}]\n{table.as_string()}"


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
