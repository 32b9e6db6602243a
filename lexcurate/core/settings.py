"""The settings of a run. `setting_values` has the rules for their values."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal

from lexcurate.core.setting_values import COLUMN_SETTINGS, MATCHING_SWITCHES, parse_setting, require_setting

DEFAULT_SHARE = Decimal("0.05")
"""With no budget given, this share of the entries is kept, and at least `SMALLEST_DEFAULT_SIZE`."""
SMALLEST_DEFAULT_SIZE = 1000
NOT_IN_MANIFEST = ("out", "max_perplexity", "memory", "scheduler")
"""The settings that say where an export goes, how it is checked and how the work is run, but not what it holds."""

Bins = Literal["auto", "none"] | tuple[int, ...]
"""How a kept list is cut into bins: automatically, not at all, or after these ranks."""
Column = str | int
"""A column's name, or its number from 1. The name `none` leaves an optional column out."""


@dataclass(frozen=True)
class ReadOptions:
    """How one input file is to be read."""

    encoding: str = "utf-8"
    no_header: bool = False
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The columns that the user picked, by the setting that picks each."""


@dataclass(frozen=True)
class Settings:
    """Everything that a user can set, by flag, by keyword or in lexcurate.toml.

    Manifests store these fields by name and in this order, so a field cannot be renamed.
    """

    size: int | str | None = None
    """Entries to keep over all lists: a number, or a share such as "5%"."""
    per_list: int | None = None
    method: str = "curated"
    seed: int = 0
    bins: Bins | None = None
    """None leaves it to the caller: commands write no bins, and the app cuts them automatically."""
    out: str | None = None
    encoding: str = "utf-8"
    language: str = "auto"
    case_sensitive: tuple[str, ...] = ()
    """The lists whose entries match only in their own case."""
    accent_sensitive: tuple[str, ...] = ()
    entry_column: Column | None = None
    weight_column: Column | None = None
    synonym_column: Column | None = None
    text_column: Column | None = None
    count_column: Column | None = None
    query_column: Column | None = None
    url_column: Column | None = None
    clicks_column: Column | None = None
    no_header: tuple[str, ...] = ()
    """The kinds of input whose tables start with data."""
    lists: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, hash=False)
    """How single lists are read, over the settings for all."""
    max_perplexity: float | None = None
    """The highest perplexity ratio that `check` lets through."""
    memory: int | None = None
    """The most bytes that a run may hold at once."""
    scheduler: str | None = None
    """The address of a Dask scheduler, for the partitioned stages."""
    inflected: tuple[str, ...] = ()
    """The lists whose entries also match in their inflected forms."""
    id_column: Column | None = None
    type_column: Column | None = None
    """Splits each table that has it into a list for each value."""

    @property
    def is_binned(self) -> bool:
        return self.bins not in (None, "none")

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        """Return these settings with some changes, which are checked. None puts a setting back to its default."""
        values = {}
        for name, value in changes.items():
            require_setting(name)
            values[name] = getattr(Settings(), name) if value is None else parse_setting(name, value)
        settings = replace(self, **values)
        return settings._with_switches_gathered() if values.get("lists") else settings

    def overridden(self, flags: Mapping[str, Any]) -> "Settings":
        """Return these settings under flags, where None means that the flag was not given.

        `size` and `per_list` are one budget, so a flag for either sets aside both stored values.
        """
        changes = {name: value for name, value in flags.items() if value is not None}
        if "size" in changes or "per_list" in changes:
            changes = {"size": None, "per_list": None} | changes
        return self.updated(changes)

    def read_options(self, kind: str, list_name: str = "") -> ReadOptions:
        """Return how to read one kind of input ("lists", "logs", "clicks" or "kg"), or one list."""
        of_the_list = self.lists.get(list_name, {})
        columns = {name: of_the_list.get(name, getattr(self, name)) for name in COLUMN_SETTINGS[kind]}
        return ReadOptions(
            encoding=of_the_list.get("encoding", self.encoding),
            no_header=of_the_list.get("no_header", kind in self.no_header),
            columns={name: column for name, column in columns.items() if column is not None},
        )

    def total_budget(self, entries: int) -> int:
        """Return how many to keep in all, out of so many entries."""
        if isinstance(self.size, int):
            return self.size
        if isinstance(self.size, str):
            percent = Decimal(self.size.removesuffix("%"))
            return max(1, int(entries * percent / 100))
        if self.per_list:
            return entries
        return max(SMALLEST_DEFAULT_SIZE, int(entries * DEFAULT_SHARE))

    def for_ranking(self) -> "Settings":
        """Return only the settings that shape a ranking, and not those that say how much of it is kept."""
        unset: dict[str, Any] = dict.fromkeys(("size", "per_list", "bins", *NOT_IN_MANIFEST))
        return replace(self, **unset)

    def as_dict(self) -> dict[str, Any]:
        """Return plain values for JSON or TOML, which `updated` reads back."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}

    def _with_switches_gathered(self) -> "Settings":
        """Move the `MATCHING_SWITCHES` out of [lists.NAME], so that each has only one home."""
        lists = {name: dict(table) for name, table in self.lists.items()}
        gathered: dict[str, Any] = {}
        for setting in MATCHING_SWITCHES:
            names = set(getattr(self, setting))
            for name, table in lists.items():
                is_on = table.pop(setting, None)
                if is_on:
                    names.add(name)
                elif is_on is False:
                    names.discard(name)
            gathered[setting] = tuple(sorted(names))
        return replace(self, lists={name: table for name, table in lists.items() if table}, **gathered)
