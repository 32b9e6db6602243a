"""What became of a file's rows, for the user to check."""

from dataclasses import dataclass, field
from typing import Any

from lexcurate.core.display import some_of


@dataclass
class ReadReport:
    """The counts and notes that a reader fills in as its batches are consumed."""

    read: int = 0
    """The number of rows in the file, less the header."""
    used: int = 0
    """The number of rows that the reader gave out."""
    blank: int = 0
    """The number of rows that are skipped as a matter of course: empty ones, comments and titles."""
    notes: list[str] = field(default_factory=list)
    """The format, the columns, and whatever was passed over."""
    warnings: list[str] = field(default_factory=list)
    """What the user may not have meant. Each follows the file's name, as in "has another table"."""
    found: dict[str, Any] = field(default_factory=dict)
    """The settings under [files] that would have the file read just so, with nothing left to find."""

    header_line: int = 0
    """0 if no row is a header."""
    roles: dict[str, int] = field(default_factory=dict)
    """The index of each role's column, in a table."""
    column_names: list[str] = field(default_factory=list)
    """The headers that a list's `cells` use, in the file's order."""
    entry_column: str | None = None
    """The one of them that the entries are under."""
    unused_columns: list[str] = field(default_factory=list)
    """Those that have no role, less any that the user has chosen to ignore."""
    sheets: list[str] = field(default_factory=list)
    """A workbook's sheets that are not empty."""
    unused_sheets: list[str] = field(default_factory=list)
    has_types: bool = False
    """Whether each row names its list, in the column that the user picked or by the file's format."""
    is_companion: bool = False
    """Whether the file only describes others, so that it is no surprise if it has no entries."""

    def note(self, text: str) -> None:
        """Add a note, unless the report has it already."""
        if text not in self.notes:
            self.notes.append(text)

    def warn(self, text: str) -> None:
        """Add a warning, which every command that reads the file shows, unless the report has it already."""
        if text not in self.warnings:
            self.warnings.append(text)

    def all_warnings(self) -> list[str]:
        """Return the warnings, and one each for the sheets, the columns and the rows that went unused."""
        warnings = list(self.warnings)
        if self.unused_sheets:
            unused = _unused("sheet", self.unused_sheets)
            warnings.append(f"{unused}. Only {self.found['sheet']!r} is read, and --sheet picks another.")
        if self.unused_columns:
            used = "; ".join(note for note in self.notes if note.partition(":")[0] in self.roles)
            advice = "If that is meant, set `ignore` for the file in lexcurate.toml."
            warnings.append(f"{_unused('column', self.unused_columns)} ({used}). {advice}")

        rows = self.read - self.blank
        if 2 * self.used < rows:
            share = f"{rows - self.used:,} of its {rows:,} rows" if self.used else "every row"
            warnings.append(f"has {share} skipped. It is read as: {'; '.join(self.notes)}.")
        return warnings


def _unused(noun: str, names: list[str]) -> str:
    things = f"unused {noun}s" if len(names) > 1 else f"an unused {noun}"
    return f"has {things}: {some_of([repr(name) for name in names])}"
