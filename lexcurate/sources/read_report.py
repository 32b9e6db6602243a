"""What became of a file's rows, for the user to check."""

from dataclasses import dataclass, field


@dataclass
class ReadReport:
    """The counts and notes that a reader fills in as its batches are consumed."""

    read: int = 0
    """The number of rows in the file, less the header."""
    used: int = 0
    """The number of rows that the reader gave out."""
    notes: list[str] = field(default_factory=list)
    """The format, the columns, and whatever was passed over."""
    column_names: list[str] = field(default_factory=list)
    """The headers that a list's `cells` use, in the file's order."""
    entry_column: str | None = None
    """The one of them that the entries are under."""
    has_types: bool = False
    """Whether the table has the column of types that the user picked."""

    def note(self, text: str) -> None:
        """Add a note, unless the report has it already."""
        if text not in self.notes:
            self.notes.append(text)
