"""Find a table's header, by the names that its columns may have."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lexcurate.core.errors import UnclearInput, error_at, unclear_at
from lexcurate.core.read_options import Column, ReadOptions
from lexcurate.sources.file_names import stem
from lexcurate.sources.tables.grid import GridRow
from lexcurate.sources.tables.roles import IDS, LIST, InputKind, Role, simplify_name, words_of
from lexcurate.sources.tables.samples import is_number

LEAVE_OUT = "none"
"""What the user picks to go without an optional column."""

_MOST_TITLE_ROWS = 6
_SURE_GROUPS = 3
_FILLER_IN_FILE_NAMES = {"list", "names", "data", "export", "all", "final", "copy"}
_COLUMNS_IN_MESSAGE = 40
_CELL_LENGTH_IN_MESSAGE = 40


@dataclass(frozen=True)
class ColumnFinder:
    """The names that one file's columns may have, from its kind of input, its own name and what the user picked."""

    path: Path
    kind: InputKind
    options: ReadOptions

    def picked(self, role: Role) -> Column | None:
        """Return the name or the number of the column that the user picked for a role."""
        return self.options.columns.get(role.setting) if role.setting else None

    def names_for(self, role: Role) -> list[list[str]]:
        """Return the simplified names that the role's column may have, in groups. The surest group comes first."""
        picked = self.picked(role)
        if isinstance(picked, str):
            return [[simplify_name(picked)]]

        groups = [group.split() for group in role.header_names]
        # The entries of cities.csv may well be headed `City` or `cityLabel`, and their ids `City ID`.
        if role is LIST.main_role:
            groups[1] += [name + ending for name in self.list_names for ending in ("", *role.last_words)]
        if role is IDS:
            groups.append([f"{name}id" for name in self.list_names])
        return groups

    def is_header(self, cells: list[str]) -> bool:
        """Return whether the cells name a column for every required role."""
        return all(self._names_role(cells, role) for role in self.kind.required_roles)

    def find_header(self, first_rows: list[GridRow]) -> GridRow | None:
        """Return the header, if the table has one.

        Only a title may come above it, or else an entry called `Name` would hide the entries before it.
        """
        if self.options.no_header:
            return None
        if self.options.header_line:
            return self._row_at(self.options.header_line, first_rows)

        width = max((count_filled(row.cells) for row in first_rows), default=0)
        for index, row in enumerate(first_rows[: _MOST_TITLE_ROWS + 1]):
            filled = count_filled(row.cells)
            is_below_a_title = index > 0 and width == 1 and self._may_be_below_a_title(row, first_rows[index - 1])
            may_be_header = index == 0 or filled > 1 or is_below_a_title
            if may_be_header and self.is_header(row.cells) and not self._is_like_the_next(row, first_rows[index + 1 :]):
                is_title = filled == 1 and width > 1 and self._has_a_fuller_header(first_rows[index + 1 :])
                if index > 0 and width == 1:
                    self._refuse_header_right_below(first_rows[index - 1], row)
                if not is_title:
                    return row

            is_data = filled >= max(width, 2)
            if is_data:
                break
        return None

    def unclear(self, role: Role, cells: list[str], problem: str) -> UnclearInput:
        """Return an error that lists the table's columns, and says how to pick one for the role."""
        message = f"{problem}. {list_columns(cells)}"
        if role.setting:
            message += f" Name one with {role.flag}, or if there is no header,"
            message += f" give its number and pass --no-header {self.kind.name}."
        if self.kind is LIST:
            message += f" For this list alone, set them under [lists.{stem(self.path)}] in lexcurate.toml."
        return unclear_at(self.path, None, message)

    @cached_property
    def list_names(self) -> list[str]:
        """What the file's name may call one of its entries: `city` and `cities`, for us_cities_2026.csv."""
        words = [word for word in words_of(stem(self.path)) if not word.isdigit() and word not in _FILLER_IN_FILE_NAMES]
        names = [simplify_name(stem(self.path)), "".join(words), *words[-1:]]
        return list(dict.fromkeys(form for name in names if name for form in _singular_and_plural(name)))

    def _names_role(self, cells: list[str], role: Role) -> bool:
        names = set(map(simplify_name, cells))
        usual_names = {name for group in role.header_names for name in group.split()}
        named = names.intersection(name for group in self.names_for(role) for name in group)
        if isinstance(self.picked(role), str) or named & usual_names:
            return bool(named)

        # Data may hold the file's name too, or a name such as "Black Label", but a header seldom has a number.
        if any(map(is_number, cells)):
            return False
        is_alone = count_filled(cells) == 1
        return bool(named) or any(role.ends_in_last_word(cell, in_one_word=is_alone) for cell in cells)

    def _may_be_below_a_title(self, row: GridRow, above: GridRow) -> bool:
        """In a run of one column, `label` or the file's name in the plural is far more likely an item."""
        surest_names = " ".join(self.kind.main_role.header_names[:_SURE_GROUPS]).split()
        is_sure = simplify_name("".join(row.cells)) in (*surest_names, simplify_name(stem(self.path)))
        return is_sure or above.line < row.line - 1 or isinstance(self.picked(self.kind.main_role), str)

    def _is_like_the_next(self, row: GridRow, rows_below: list[GridRow]) -> bool:
        """Return whether a seeming header has a column that goes on as it began, as one of codes or of types does."""
        if not rows_below or count_filled(row.cells) == 1 or rows_below[0].cells == row.cells:
            return False
        without_repeats = [cell for cell, below in zip(row.cells, rows_below[0].cells, strict=False) if cell != below]
        return not self.is_header(without_repeats + row.cells[len(rows_below[0].cells) :])

    def _has_a_fuller_header(self, rows_below: list[GridRow]) -> bool:
        row = next((row for row in rows_below if count_filled(row.cells) > 1), None)
        return row is not None and self.is_header(row.cells)

    def _row_at(self, line: int, first_rows: list[GridRow]) -> GridRow:
        row = next((row for row in first_rows if row.line == line), None)
        if row is None:
            raise error_at(self.path, line, "is not among the first rows with text, so header_line cannot name it.")
        return row

    def _refuse_header_right_below(self, above: GridRow, header: GridRow) -> None:
        """Raise an error unless a blank row sets the two apart. In one column, both could as well be entries."""
        if above.line == header.line - 1 and not isinstance(self.picked(self.kind.main_role), str):
            problem = f"{''.join(header.cells)!r} may be a header below a title. Remove the rows above it"
            raise unclear_at(self.path, header.line, f"{problem}, or pass --no-header {self.kind.name}.")


def list_columns(cells: list[str]) -> str:
    """Return a sentence that gives the number and the first cell of each column."""
    listing = ", ".join(f"{number} {quoted(cell)}" for number, cell in enumerate(cells[:_COLUMNS_IN_MESSAGE], 1))
    return f"Its columns are {listing}."


def quoted(cell: str) -> str:
    """Return the start of a cell, for a message."""
    return repr(cell.strip()[:_CELL_LENGTH_IN_MESSAGE])


def count_filled(cells: list[str]) -> int:
    """Return how many of the cells are not blank."""
    return sum(bool(cell.strip()) for cell in cells)


def _singular_and_plural(name: str) -> list[str]:
    """Return a name, what it may be the English plural of, and its own plurals."""
    endings = {"ies": "y", "es": "", "s": ""}
    singulars = [name.removesuffix(plural) + singular for plural, singular in endings.items() if name.endswith(plural)]
    plurals = [name.removesuffix(singular) + plural for plural, singular in endings.items() if name.endswith(singular)]
    return [form for form in (name, *singulars, *plurals) if form]
