"""What became of a file's rows, for the user to check."""

from dataclasses import dataclass, field


@dataclass
class ReadReport:
    read: int = 0
    """Every row but the header."""
    used: int = 0
    notes: list[str] = field(default_factory=list)
    """The format, the columns, and whatever was passed over."""

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
