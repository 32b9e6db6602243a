"""An input file, and what was found in it. These are plain values, which pass between the worker and the app."""

from dataclasses import dataclass, field
from typing import Any

from lexcurate.core.display import counted
from lexcurate.core.read_options import Column
from lexcurate.core.setting_values import COLUMN_SETTINGS

Table = dict[str, Any]
"""One file's settings under [files]."""

LEFT_OUT = "left out"
"""The kind of a file that is not read."""
_ORDER_OF_SETTINGS = (
    *("encoding", "read_as", "separator", "sheet", "no_header", "header_line"),
    *(name for names in COLUMN_SETTINGS.values() for name in names),
)
_NOUNS = {
    "lists": ("entry", "entries"),
    "logs": ("utterance", "utterances"),
    "clicks": ("query", "queries"),
    "kg": ("type", "types"),
}


@dataclass
class Survey:
    """The start of one file, and how it is read under some settings."""

    format: str | None = None
    """As `read_as` takes it, or None if the file has none."""
    format_title: str = ""
    formats: dict[str, str] = field(default_factory=dict)
    """The title of each format that this kind of input can be read in."""
    rows: list[list[str]] = field(default_factory=list)
    """The first rows that are not blank, from the top. A file that is no table has one cell in each: its line."""
    lines: list[int] = field(default_factory=list)
    """The line of each of `rows`."""
    is_table: bool = False
    header: list[str] = field(default_factory=list)
    """Empty if the columns have no names."""
    header_line: int = 0
    """0 if no row is a header, though the format may name the columns."""
    picks: list[Column] = field(default_factory=list)
    """For each column, the value of a setting that picks it."""
    roles: dict[str, int] = field(default_factory=dict)
    sheets: list[str] = field(default_factory=list)
    unused_columns: list[str] = field(default_factory=list)
    unused_sheets: list[str] = field(default_factory=list)

    results: list[dict[str, Any]] = field(default_factory=list)
    """The first entries or utterances, with the columns that `sources.inputs` gives them."""
    count: int | None = None
    """How many there are, if the start was the whole file."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Without those of the unused columns and sheets."""
    unused_warnings: list[str] = field(default_factory=list)
    found: Table = field(default_factory=dict)

    problem: str | None = None
    """Why the file cannot be read so, in words that follow its name."""
    is_unclear: bool = False
    is_undecodable: bool = False
    telling_line: str = ""
    """In hexadecimal, the first line that is not ASCII, by which a person can tell the encoding."""

    @property
    def data_rows(self) -> list[list[str]]:
        return [cells for line, cells in zip(self.lines, self.rows, strict=True) if line > self.header_line]

    @property
    def has_fixed_header(self) -> bool:
        """Whether the format names the columns outside the rows, as Parquet does."""
        return bool(self.header) and not self.header_line


@dataclass
class InputFile:
    """A file, what it is taken for, and how it is to be read."""

    path: str
    found_among: str
    """The kind of input whose locations hold the file."""
    kind: str
    """That kind, another, or `LEFT_OUT`."""
    table: Table = field(default_factory=dict)
    """All that has been chosen. It stands in for whatever lexcurate.toml says of this file."""
    survey: Survey = field(default_factory=Survey)
    is_kind_proposed: bool = False
    doubt: str | None = None
    """If the table is only a proposal, the problem that the file has without it."""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "InputFile":
        return cls(**{**fields, "survey": Survey(**fields["survey"])})

    @property
    def pinned(self) -> Table:
        """The table that leaves nothing to be found."""
        table = self.table | self.survey.found
        return {name: table[name] for name in dict.fromkeys([*_ORDER_OF_SETTINGS, *table]) if name in table}

    @property
    def problem(self) -> str | None:
        return None if self.kind == LEFT_OUT else self.survey.problem

    def amount(self) -> str:
        """Return how much the file holds, such as "12 entries", or the plural alone if that is not known."""
        singular, plural = _NOUNS[self.kind]
        return plural if self.survey.count is None else counted(self.survey.count, singular, plural)


def describe_result(result: dict[str, Any]) -> tuple[str, str]:
    """Return the text of one of `Survey.results`, and what comes with it: ("Oslo", "weight 7; ids Q585")."""
    main_column = next(name for name in ("entry", "text", "subject") if name in result)
    details = []
    for name, value in result.items():
        if name == main_column or value is None or (name, value) == ("count", 1):
            continue
        shown = f"{value:.15g}" if isinstance(value, float) else str(value).replace("\n", ", ")
        details.append(f"{'list' if name == 'type' and main_column == 'entry' else name} {shown}")
    return result[main_column], "; ".join(details)
