"""A file's table after one choice. Each function drops the settings that the choice makes meaningless."""

from lexcurate.core.setting_values import COLUMN_SETTINGS
from lexcurate.sources.survey.results import InputFile, Table
from lexcurate.sources.tables.roles import KINDS, Role

NO_COLUMN = "none"
COLUMNS = frozenset(name for names in COLUMN_SETTINGS.values() for name in names)
_HEADER = frozenset({"no_header", "header_line"})
_BUILT_ON = {
    "encoding": frozenset(),
    "read_as": COLUMNS | _HEADER | {"separator", "sheet", "ignore"},
    "separator": COLUMNS | _HEADER | {"ignore"},
    "sheet": COLUMNS | _HEADER,
}
"""For each setting that says how a file is opened, those that were chosen for what it then showed."""


def opened_with(table: Table, setting: str, value: str) -> Table:
    """Return the table with an encoding, a format, a separator or a sheet."""
    if table.get(setting) == value:
        return table
    return _without(table, _BUILT_ON[setting]) | {setting: value}


def without_columns(table: Table) -> Table:
    """Return a table that leaves the header and the columns to be found."""
    return _without(table, COLUMNS | _HEADER)


def for_another_kind(table: Table) -> Table:
    """Return what holds for a file whether it is a list or a log."""
    return {name: value for name, value in table.items() if name in ("encoding", "separator", "sheet")}


def with_column(table: Table, setting: str, column: str | int) -> Table:
    """Return the table with a column for one role, which no other role then has. A name implies a header."""
    if column == NO_COLUMN:
        return table | {setting: column}
    dropped = {name for name in COLUMNS if table.get(name) == column}
    if isinstance(column, str) and table.get("no_header"):
        dropped |= COLUMNS | _HEADER
    return _without(table, dropped) | {setting: column}


def with_header(file: InputFile, line: int | None) -> Table:
    """Return the table with the header on a line, or with none. Each role stays in its column."""
    table = without_columns(file.pinned)
    if line is None:
        return table | {"no_header": True} | _columns_by_number(file)
    if not file.survey.is_table:  # Plain lines have no header, but a table of one column does.
        return table | {"read_as": "tsv", "header_line": line}
    return table | {"no_header": False, "header_line": line} | _columns_by_number(file)


def with_role(file: InputFile, index: int, role: Role | None) -> Table | None:
    """Return the table in which a column has a role, or none. Return None if a required role would lose its column.

    A required role that is displaced moves to the column that `role` had.
    """
    survey = file.survey
    roles = {name: column for name, column in survey.roles.items() if column != index}
    for required in KINDS[file.kind].required_roles:
        if survey.roles.get(required.name) == index and required is not role:
            if role is None or role.name not in roles:
                return None
            roles[required.name] = roles[role.name]
    if role:
        roles[role.name] = index

    table = without_columns(file.pinned)
    for other in choosable_roles(file.kind):
        if other.name in roles:
            table[str(other.setting)] = survey.picks[roles[other.name]]
        elif other.name in survey.roles or file.pinned.get(str(other.setting)) == NO_COLUMN:
            table[str(other.setting)] = NO_COLUMN
    if not survey.header:
        table["no_header"] = True
    elif survey.header_line and "header_line" in file.pinned:
        table["header_line"] = survey.header_line
    return pin_header(table, file.kind, survey.header_line)


def pin_header(table: Table, kind: str, header_line: int) -> Table:
    """Return the table with the header's line, unless the names of the required columns give that away."""
    required = [table.get(role.setting or "") for role in KINDS[kind].required_roles]
    if header_line and not all(isinstance(column, str) for column in required):
        return table | {"header_line": header_line}
    return table


def choosable_roles(kind: str) -> list[Role]:
    """Return the roles that a setting can give to a column."""
    return [role for role in KINDS[kind].roles if role.setting] if kind in KINDS else []


def _columns_by_number(file: InputFile) -> Table:
    roles = file.survey.roles
    return {str(role.setting): roles[role.name] + 1 for role in choosable_roles(file.kind) if role.name in roles}


def _without(table: Table, names: frozenset[str] | set[str]) -> Table:
    return {name: value for name, value in table.items() if name not in names}
