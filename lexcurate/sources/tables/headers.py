"""Find a table's header, and the column for each role."""

import re
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.settings import Column, ReadOptions
from lexcurate.sources.folders import stem
from lexcurate.sources.tables.grid import GridRow
from lexcurate.sources.tables.roles import IDS, LIST, TYPE, InputKind, Role, ends_in_id, simplify_name

ColumnIndices = dict[str, int]
"""The index of each role's column, from 0, by the role's name."""

_MOST_TITLE_ROWS = 6
LEAVE_OUT = "none"
"""What the user picks to go without an optional column."""
_NUMBER = re.compile(r"[0-9.,\s]+")
_COLUMNS_IN_MESSAGE = 40
_CELL_LENGTH_IN_MESSAGE = 40


@dataclass(frozen=True)
class ColumnFinder:
    """The rules for one file's header and columns, from its kind of input and from what the user picked."""

    path: Path
    kind: InputKind
    options: ReadOptions

    def is_header(self, cells: list[str]) -> bool:
        """Return whether the cells name a column for every required role."""
        names = set(map(simplify_name, cells))
        return all(names.intersection(self._names_for(role)) for role in self.kind.required_roles)

    def find_header(self, first_rows: list[GridRow]) -> GridRow | None:
        """Return the header, if the table has one.

        Only a title may come above it, or else an entry called `Name` would hide the entries before it.
        """
        if self.options.no_header:
            return None

        width = max((_count_filled(row.cells) for row in first_rows), default=0)
        for index, row in enumerate(first_rows[: _MOST_TITLE_ROWS + 1]):
            filled = _count_filled(row.cells)
            may_be_header = index == 0 or filled > 1 or width == 1
            if may_be_header and self.is_header(row.cells):
                if index > 0 and width == 1:
                    self._refuse_header_right_below(first_rows[index - 1], row)
                return row

            is_data = filled >= max(width, 2)
            if is_data:
                break
        return None

    def refuse_numbers_alone(self, column_names: list[str] | None, first_rows: list[GridRow]) -> None:
        """Raise an error if the only column is of counts or weights. A lone column is otherwise taken for the text."""
        main_role, number_role = self.kind.roles[:2]
        if self.kind.has_customary_order or self.options.no_header or self._picked(main_role):
            return

        rows = [row.cells for row in first_rows]
        if column_names:
            rows.insert(0, column_names)
        if any(_count_filled(cells) > 1 for cells in rows):
            return

        name, *values = ["".join(cells).strip() for cells in rows]
        is_named_for_numbers = simplify_name(name) in self._names_for(number_role) and not self.is_header([name])
        if is_named_for_numbers and all(_NUMBER.fullmatch(value) for value in values):
            problem = f"has only the column {name!r}, and no {main_role.name} column."
            raise error_at(self.path, None, f"{problem} Add one, with the header {main_role.name}.")

    def columns_by_name(self, column_names: list[str]) -> ColumnIndices:
        """Return each role's column, in a table whose columns have names."""
        columns = self._type_column(column_names)
        for role in self.kind.roles:
            picked = self._picked(role)
            if role is TYPE or (picked == LEAVE_OUT and not role.required):
                continue

            index = self._find_named_column(role, column_names, columns)
            if index is not None:
                columns[role.name] = index
            elif picked:
                raise self._unclear(role, column_names, f"has no column {picked!r}")
            elif role.required and len(column_names) == 1 and not columns:
                columns[role.name] = 0
            elif role.required:
                raise self._unclear(role, column_names, f"has no obvious {role.name} column")
        self._refuse_entries_as_types(columns, column_names)
        return self._with_spare_column(columns, len(column_names))

    def id_column(self, column_names: list[str]) -> int | None:
        """Return the column of ids, in a file whose format says where the entries are."""
        if self._picked(IDS) == LEAVE_OUT:
            return None
        return self._find_named_column(IDS, column_names, {})

    def columns_by_order(self, cells: list[str]) -> ColumnIndices:
        """Return each role's column, in a table with no header, given its fullest row."""
        columns = self._type_column(cells) if isinstance(self._picked(TYPE), int) else {}
        for usual_index, role in enumerate(self.kind.roles):
            picked = self._picked(role)
            if role is TYPE or (picked == LEAVE_OUT and not role.required):
                continue

            is_expected = role.required or self.kind.has_customary_order
            if isinstance(picked, int) and picked <= len(cells):
                columns[role.name] = picked - 1
            elif picked:
                raise self._unclear(role, cells, f"has no column {picked!r}")
            elif is_expected and usual_index not in columns.values():
                columns[role.name] = usual_index
            elif role.required:
                raise self._unclear(role, cells, f"has no obvious {role.name} column")

        has_one_column = _count_filled(cells) == len(cells) == 1
        if not (self.kind.has_customary_order or self.options.no_header or has_one_column):
            raise self._unclear(self.kind.main_role, cells, "has no header that is known")
        self._refuse_entries_as_types(columns, cells)
        return columns

    def _type_column(self, column_names: list[str]) -> ColumnIndices:
        """Return the column of types, if there is one. It is found first, so that `type_id` is not taken for ids."""
        if self._picked(TYPE) in (None, LEAVE_OUT) or len(column_names) == 1:
            return {}
        index = self._find_named_column(TYPE, column_names, {})
        return {} if index is None else {TYPE.name: index}

    def _refuse_entries_as_types(self, columns: ColumnIndices, cells: list[str]) -> None:
        if columns.get(TYPE.name) == columns[self.kind.main_role.name]:
            raise self._unclear(TYPE, cells, "cannot have its entries and their types in one column")

    def _refuse_header_right_below(self, above: GridRow, header: GridRow) -> None:
        """Raise an error unless a blank row sets the two apart. In one column, both could as well be entries."""
        if above.line == header.line - 1:
            problem = f"{''.join(header.cells)!r} may be a header below a title. Remove the rows above it"
            raise error_at(self.path, header.line, f"{problem}, or pass --no-header {self.kind.name}.")

    def _find_named_column(self, role: Role, column_names: list[str], taken: ColumnIndices) -> int | None:
        simple_names = list(map(simplify_name, column_names))
        picked = self._picked(role)
        if isinstance(picked, int):
            return picked - 1 if picked <= len(simple_names) else None

        # A name may well be its own id, if the user says so. Entries that are picked as types too are refused later.
        may_share = picked and (role is IDS or role is LIST.main_role)
        unavailable = () if may_share else taken.values()
        for name in self._names_for(role):
            if name in simple_names and simple_names.index(name) not in unavailable:
                return simple_names.index(name)

        if role is IDS and not picked:
            free_names = {index: name for index, name in enumerate(column_names) if index not in unavailable}
            return next((index for index, name in free_names.items() if ends_in_id(name)), None)
        return None

    def _with_spare_column(self, columns: ColumnIndices, width: int) -> ColumnIndices:
        """Give the only column without a role to the only role without a column, where the columns are customary."""
        spare_indices = set(range(width)) - set(columns.values())
        unfilled_roles = [role for role in self.kind.roles if role.name not in columns and not self._picked(role)]
        if self.kind.has_customary_order and len(unfilled_roles) == len(spare_indices) == 1:
            return columns | {unfilled_roles[0].name: spare_indices.pop()}
        return columns

    def _picked(self, role: Role) -> Column | None:
        """Return the name or the number of the column that the user picked for a role."""
        return self.options.columns.get(role.setting) if role.setting else None

    def _names_for(self, role: Role) -> list[str]:
        """Return the simplified names that the role's column may have, the surest first."""
        picked = self._picked(role)
        if isinstance(picked, str):
            return [simplify_name(picked)]

        names = role.header_names.split()
        # The entries of city.csv may well be headed `City`, and their ids `City ID`.
        list_name = simplify_name(stem(self.path))
        if list_name and role is LIST.main_role:
            names.append(list_name)
        if list_name and role is IDS:
            names += [f"{name}id" for name in (list_name, *_singular_forms(list_name))]
        return names

    def _unclear(self, role: Role, cells: list[str], problem: str) -> LexcurateError:
        """Return an error that lists the table's columns, and says how to pick one for the role."""
        message = f"{problem}. {list_columns(cells)}"
        if role.setting:
            flag = "--" + role.setting.replace("_", "-")
            message += f" Name one with {flag}, or if there is no header,"
            message += f" give its number and pass --no-header {self.kind.name}."
        if self.kind is LIST:
            message += f" For this list alone, set them under [lists.{stem(self.path)}] in lexcurate.toml."
        return error_at(self.path, None, message)


def list_columns(cells: list[str]) -> str:
    """Return a sentence that gives the number and the first cell of each column."""
    shortened = [cell.strip()[:_CELL_LENGTH_IN_MESSAGE] for cell in cells[:_COLUMNS_IN_MESSAGE]]
    listing = ", ".join(f"{number} {cell!r}" for number, cell in enumerate(shortened, 1))
    return f"Its columns are {listing}."


def _singular_forms(name: str) -> list[str]:
    """Return what a name may be the English plural of, as a file is often named `cities` and its column `city_id`."""
    endings = {"ies": "y", "es": "", "s": ""}
    return [name.removesuffix(plural) + singular for plural, singular in endings.items() if name.endswith(plural)]


def _count_filled(cells: list[str]) -> int:
    """Return how many of the cells are not blank."""
    return sum(bool(cell.strip()) for cell in cells)
