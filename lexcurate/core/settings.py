"""The settings of a run. `setting_values` has the rules for their values."""

import os
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from lexcurate.core.catalogue import DEFAULT_FORMAT, FORMATS
from lexcurate.core.errors import LexcurateError
from lexcurate.core.format_settings import FORMAT_SETTINGS, taken_by
from lexcurate.core.paths import expand_home
from lexcurate.core.read_options import Column, ReadOptions, table_of
from lexcurate.core.setting_values import (
    COLUMN_SETTINGS,
    CUT_SETTINGS,
    INPUT_SETTINGS,
    LEANS,
    MATCHING_SWITCHES,
    PATH_SETTINGS,
    READ_AS_SETTINGS,
    gather_switches,
    parse_setting,
    require_setting,
)

DEFAULT_SHARE = Decimal("0.05")
"""With no budget given, lists for a tagger keep this share of their entries, and at least `SMALLEST_DEFAULT_SIZE`."""
SMALLEST_DEFAULT_SIZE = 1000
DEFAULT_PHRASES = 500
"""With no budget given, the lists for a recogniser keep at most this many entries together."""
NOT_IN_MANIFEST = ("out", "format", "max_perplexity", "memory", "scheduler", "offensive_words")
"""The settings that say where an export goes, and how it is reviewed, checked and worked out, but not what it holds."""

Bins = Literal["auto", "none"] | tuple[int, ...]
"""How a kept list is cut into bins: automatically, not at all, or after these ranks."""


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
    """None leaves it to the caller: commands write no bins, and the app goes by `with_default_bins`."""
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
    """How single lists are read and cut, over the settings for all."""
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
    use: str | None = None
    """One of `USES`. None leaves it to an export's format, and means "feature" where there is none."""
    lean: str | float = "balanced"
    """Whether the use "match" favours precision or recall: one of `LEANS`, or a beta."""
    min_fit: float | None = None
    """No mentioned entry or alias is kept below this fit, unless it is accepted."""
    examples: str | None = None
    """The path of labelled sentences that the ranking may learn from. It is absolute, except in a manifest."""
    scores: str | None = None
    """The path of a table of an outside judge's scores, likewise."""
    mixed_logs: bool = False
    """Whether the logs hold other domains too."""
    format: str | None = None
    """The format of an export, unless the command names one."""
    read_lists_as: str | None = None
    """The format of the lists' files, where their endings and their own declarations do not tell it."""
    read_logs_as: str | None = None
    separator: str | None = None
    sheet: str | None = None
    files: Mapping[str, Mapping[str, Mapping[str, Any]]] = field(default_factory=dict, hash=False)
    """How single files are read, over the settings for all: by the kind of input, and then by a name or a pattern."""
    offensive_words: str | None = None
    """The path of a list of words and phrases, whose entries the `junk` queue holds."""
    tokens: str | None = None
    """The path of a recogniser's tokens.txt, in whose alphabet the spoken forms are written."""
    preset: str | None = None
    """One of `PRESETS`."""
    max_phrases: int | None = None
    max_tokens: int | None = None
    max_bytes: int | None = None
    custom_vocabulary: bool | None = None
    """Whether Lex biases its recogniser with the slot values. None means that it does under the use "bias"."""

    @property
    def is_binned(self) -> bool:
        return self.bins not in (None, "none")

    @property
    def beta(self) -> float:
        """How many times as much recall counts as precision."""
        return LEANS[self.lean] if isinstance(self.lean, str) else self.lean

    def use_of(self, list_name: str) -> str:
        """Return the one of `USES` that a list is cut for."""
        return str(self._of_list(list_name, "use") or self.use or "feature")

    def cut_of(self, list_name: str) -> str:
        """Return the use whose order and cut a list gets. The methods that pay no heed to fit have only one."""
        return self.use_of(list_name) if self.method == "curated" else "feature"

    def min_fit_of(self, list_name: str) -> float:
        """Return the least fit that the user allows a list's mentioned entries, which is 0 if they have set none."""
        own = self._of_list(list_name, "min_fit")
        return float((self.min_fit or 0) if own is None else own)

    def size_of(self, list_name: str) -> int | str | None:
        """Return a list's own budget, if it has one."""
        size: int | str | None = self._of_list(list_name, "size")
        return size

    def read_settings_of(self, list_name: str) -> list[str]:
        """Return the names of the settings under [lists.NAME] that say how it is read."""
        return [name for name in self.lists.get(list_name, {}) if name not in CUT_SETTINGS]

    def format_or(self, named: str | None) -> str:
        """Return the format of an export: the one that was named, or else the one that is set."""
        return (self.format or DEFAULT_FORMAT) if named is None else named

    def for_format(self, format: str) -> "Settings":
        """Return the settings of an export, less those that it ignores. If no use is set, the format implies one."""
        ignored: dict[str, Any] = dict.fromkeys(set(FORMAT_SETTINGS).difference(taken_by(format, self.preset)))
        return replace(self, use=self.use or FORMATS[format].use, **ignored)

    def with_default_bins(self) -> "Settings":
        """Return the app's settings. A dictionary gets no bins unless they are asked for, as they change its labels."""
        return replace(self, bins=self.bins or ("none" if self.use == "match" else "auto"))

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        """Return these settings with some changes, which are checked. None puts a setting back to its default."""
        values = {}
        for name, value in changes.items():
            require_setting(name)
            values[name] = getattr(Settings(), name) if value is None else parse_setting(name, value)
        settings = replace(self, **values)
        if not values.get("lists"):
            return settings
        switches = {name: getattr(settings, name) for name in MATCHING_SWITCHES}
        return replace(settings, **gather_switches(settings.lists, switches))

    def overridden(self, flags: Mapping[str, Any]) -> "Settings":
        """Return these settings under flags, where None means that the flag was not given.

        A flag is for all the lists, so it also sets aside their own budgets, uses or least fits, and what [files] says
        of the same thing. A path is relative to the working directory.
        """
        changes = {name: value for name, value in flags.items() if value is not None}
        set_aside = {"size" if name == "per_list" else name for name in changes}.intersection(CUT_SETTINGS)
        settings = self.without_in_lists(set_aside).overlaid(changes).with_paths_from(Path())
        # The ranking reads neither file, so most commands would pass over a mistyped flag.
        for name, path in settings.paths(("offensive_words", "tokens")).items():
            if name in changes and not path.exists():
                raise LexcurateError(f"--{name.replace('_', '-')}: {path} does not exist.")
        return settings._without_in_files(changes)

    def overlaid(self, changes: Mapping[str, Any]) -> "Settings":
        """Return `updated(changes)`. But `size` and `per_list` are one budget, so either sets aside both old values."""
        if "size" in changes or "per_list" in changes:
            changes = {"size": None, "per_list": None, **changes}
        return self.updated(changes)

    def without_in_lists(self, names: Collection[str]) -> "Settings":
        """Return these settings without some of those under [lists.NAME]."""
        lists = {}
        for list_name, table in self.lists.items():
            if remaining := {name: value for name, value in table.items() if name not in names}:
                lists[list_name] = remaining
        return replace(self, lists=lists)

    def paths(self, names: Collection[str] = INPUT_SETTINGS) -> dict[str, Path]:
        """Return the file that each of some settings names, if it is set. By default, those that the ranking reads."""
        return {name: Path(path) for name in names if (path := getattr(self, name))}

    def with_paths_from(self, folder: Path) -> "Settings":
        """Return these settings with absolute paths. Those that were relative start at `folder`."""
        absolute: dict[str, Any] = {}
        for name, path in self.paths(PATH_SETTINGS).items():
            absolute[name] = os.path.normpath((folder / expand_home(path)).absolute())
        return replace(self, **absolute)

    def for_manifest(self, root: Path) -> "Settings":
        """Return these settings with paths relative to the workspace, and without those that lead out of it."""
        relative: dict[str, Any] = {}
        for name, path in self.paths(PATH_SETTINGS).items():
            relative[name] = path.relative_to(root).as_posix() if path.is_relative_to(root) else None
        return replace(self, **relative)

    def as_exported(self, stored: Mapping[str, Any], root: Path) -> "Settings":
        """Return the settings that a manifest has `stored`, with the paths that these settings give."""
        return Settings().updated({**stored, **self.paths((*INPUT_SETTINGS, "tokens"))}).with_paths_from(root)

    def read_options(self, kind: str, list_name: str = "", file_name: str = "") -> ReadOptions:
        """Return how to read one kind of input ("lists", "logs", "clicks" or "kg"), or one list or file of it."""
        values: dict[str, Any] = {
            "encoding": self.encoding,
            "no_header": kind in self.no_header,
            "read_as": getattr(self, READ_AS_SETTINGS[kind]) if kind in READ_AS_SETTINGS else None,
            "separator": self.separator,
            "sheet": self.sheet,
            "language": self.language if kind == "lists" and self.language != "auto" else None,
            **{name: getattr(self, name) for name in COLUMN_SETTINGS[kind]},
            **table_of(self.files.get(kind, {}), file_name),
            **{name: self.lists[list_name][name] for name in self.read_settings_of(list_name)},
        }
        columns = {name: values.pop(name) for name in COLUMN_SETTINGS[kind]}
        return ReadOptions(columns={name: column for name, column in columns.items() if column is not None}, **values)

    def total_budget(self, entries: int) -> int:
        """Return how many to keep in all, out of so many entries. The default is that of the use "feature"."""
        if self.size is not None:
            return entries_in(self.size, entries)
        if self.per_list:
            return entries
        return max(SMALLEST_DEFAULT_SIZE, int(entries * DEFAULT_SHARE))

    def for_ranking(self) -> "Settings":
        """Return only the settings that shape a ranking, and not those that say how much of it is kept."""
        unset: dict[str, Any] = dict.fromkeys(("size", "per_list", "bins", *FORMAT_SETTINGS, *NOT_IN_MANIFEST))
        return replace(self.without_in_lists(["size"]), **unset)

    def for_evidence(self) -> "Settings":
        """Return `for_ranking`, without the settings that are of no account until fit has been estimated."""
        return replace(self.for_ranking().without_in_lists(CUT_SETTINGS), use=None, lean=Settings.lean, min_fit=None)

    def as_dict(self) -> dict[str, Any]:
        """Return plain values for JSON or TOML, which `updated` reads back."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}

    def _of_list(self, list_name: str, name: str) -> Any:
        return self.lists.get(list_name, {}).get(name)

    def _without_in_files(self, flags: Collection[str]) -> "Settings":
        """Return these settings without what [files] says of the things that some flags have set."""
        if "files" in flags:
            return self
        files = {}
        for kind, tables in self.files.items():
            names = {"read_as" if flag == READ_AS_SETTINGS.get(kind) else flag for flag in flags}
            if kind not in self.no_header:
                names.discard("no_header")
            files[kind] = {
                file_name: {name: value for name, value in table.items() if name not in names}
                for file_name, table in tables.items()
            }
        return replace(self, files=files)


def entries_in(size: int | str, total: int) -> int:
    """Return the number of entries in a size such as 5000 or "5%", out of `total`."""
    if isinstance(size, int):
        return size
    return max(1, int(total * Decimal(size.removesuffix("%")) / 100))


def is_everything(size: int | str | None) -> bool:
    """Return whether a size is "100%", which asks for entries whether or not they are worth keeping."""
    return isinstance(size, str) and Decimal(size.removesuffix("%")) == 100
