"""How one input file is to be read.

The settings of a run, and the rules for their values.
"""

import itertools
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal

import webencodings

from lexcurate.core.errors import LexcurateError, suggestion

Column = str | int
"""A column's name, or its number from 1. The name `none` leaves an optional column out."""


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    no_header: bool = False
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The columns that the user picked, by the setting that picks each."""

    @classmethod
    def of(cls, given: "ReadOptions | str") -> "ReadOptions":
        """An encoding alone will do."""
        return cls(given) if isinstance(given, str) else given


METHODS = ("curated", "rrqr", "leverage", "frequency", "random")
DEFAULT_SHARE = Decimal("0.05")
SMALLEST_DEFAULT_SIZE = 1000
COLUMN_SETTINGS = {
    "lists": ("entry_column", "weight_column", "synonym_column"),
    "logs": ("text_column", "count_column"),
    "clicks": ("query_column", "url_column", "clicks_column"),
    "kg": (),
}
NOT_IN_MANIFEST = ("out", "max_perplexity", "memory", "scheduler")
"""They say where an export goes, how it is checked and how the work is run, and leave its content alone."""
_LIST_SWITCHES = ("no_header", "case_sensitive", "accent_sensitive")

Bins = Literal["auto", "none"] | tuple[int, ...]


@dataclass(frozen=True)
class Settings:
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

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        """These settings with checked changes. None puts a setting back to its default."""
        changed = replace(self, **{name: _checked(name, value) for name, value in changes.items()})
        return changed._with_sensitive_lists() if changes.get("lists") else changed

    def _with_sensitive_lists(self) -> "Settings":
        """Sensitivity that is set for one list moves into the settings that name such lists, its only home."""
        lists, moved = {name: dict(own) for name, own in self.lists.items()}, dict[str, Any]()
        for setting in ("case_sensitive", "accent_sensitive"):
            named = getattr(self, setting)
            chosen = {name: own.pop(setting) for name, own in lists.items() if setting in own}
            moved[setting] = tuple(sorted(name for name in {*named, *chosen} if chosen.get(name, True)))
        return replace(self, lists={name: own for name, own in lists.items() if own}, **moved)

    def read_options(self, kind: str, list_name: str = "") -> ReadOptions:
        """For a kind of input in COLUMN_SETTINGS, and perhaps one list."""
        own = self.lists.get(list_name, {})
        columns = {name: own.get(name, getattr(self, name)) for name in COLUMN_SETTINGS[kind]}
        picked = {name: column for name, column in columns.items() if column is not None}
        return ReadOptions(own.get("encoding", self.encoding), own.get("no_header", kind in self.no_header), picked)

    def overridden(self, flags: Mapping[str, Any]) -> "Settings":
        """These settings under flags, where None means that the flag was not given.

        The two limits are one budget: a flag for either sets aside both stored ones.
        """
        given = {name: value for name, value in flags.items() if value is not None}
        budget = {"size": None, "per_list": None} if given.keys() & {"size", "per_list"} else {}
        return self.updated(budget | given)

    def total_budget(self, entries: int) -> int:
        if self.size is None:
            return entries if self.per_list else max(SMALLEST_DEFAULT_SIZE, int(entries * DEFAULT_SHARE))
        if isinstance(self.size, int):
            return self.size
        return max(1, int(entries * Decimal(self.size.removesuffix("%")) / 100))

    def for_ranking(self) -> "Settings":
        """Without the settings that only say how much of a ranking is kept, and those that shape no result."""
        unset: dict[str, Any] = dict.fromkeys(("size", "per_list", "bins", *NOT_IN_MANIFEST))
        return replace(self, **unset)

    def as_dict(self) -> dict[str, Any]:
        """Plain values that `updated` reads back."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}


def size_in_bytes(size: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?(?:([KMGT])I?)?B?", size.strip().upper())):
        raise LexcurateError(f"memory must be a size such as 500M or 4G, not {size!r}.")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def _checked(name: str, value: Any) -> Any:
    if name not in _PARSERS:
        raise LexcurateError(f"There is no setting {name!r}.{suggestion(name, _PARSERS)}")
    if value is None:
        return getattr(Settings(), name)
    parse, expected = _PARSERS[name]
    try:
        return parse(value)
    except ValueError:
        raise LexcurateError(f"{name.replace('_', '-')} must be {expected}, not {value!r}.") from None


def _whole_number(value: Any, least: int = 1) -> int:
    text = str(value).strip()
    if not re.fullmatch(r"\d+|\d{1,3}([,_ ]\d{3})+", text):
        raise ValueError(text)
    number = int(re.sub(r"\D", "", text))
    if not least <= number < 2**63:
        raise ValueError(text)
    return number


def _size(value: Any) -> int | str:
    share = re.fullmatch(r"\s*(\d+(?:\.\d+)?|\.\d+)\s*%\s*", str(value))
    if not share:
        return _whole_number(value)
    if not 0 < float(share[1]) <= 100:
        raise ValueError(value)
    return f"{share[1]}%"


def _bins(value: Any) -> Bins:
    word = str(value).strip().lower()
    if word in ("auto", "none"):
        return "auto" if word == "auto" else "none"
    cuts = tuple(map(_whole_number, value if isinstance(value, list | tuple | range) else word.split(",")))
    if not cuts or any(earlier >= later for earlier, later in itertools.pairwise(cuts)):
        raise ValueError(value)
    return cuts


def _ratio(value: Any) -> float:
    ratio = float(str(value))
    if not 0 < ratio < math.inf:
        raise ValueError(value)
    return ratio


def _method(value: Any) -> str:
    return METHODS[METHODS.index(str(value).strip().lower())]


def _encoding(value: Any) -> str:
    label = str(value).strip().lower()
    encoding = webencodings.lookup(label) or webencodings.lookup(label.replace("-", "").replace("_", ""))
    if encoding is None:
        raise ValueError(value)
    return str(encoding.name)


def _names(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list | tuple) else _text(value).split(",")
    return tuple(sorted({_text(name) for name in names}))


def _column(value: Any) -> Column:
    text = _text(str(value) if type(value) is int else value)
    return _whole_number(text) if re.fullmatch(r"-?[0-9]+", text) else text


def _kinds(value: Any) -> tuple[str, ...]:
    if not set(kinds := _names(value)) <= COLUMN_SETTINGS.keys():
        raise ValueError(value)
    return kinds


def _lists(value: Any) -> dict[str, dict[str, Any]]:
    if not isinstance(value, Mapping) or not all(isinstance(own, Mapping) for own in value.values()):
        raise ValueError(value)
    return {
        name: dict(_list_setting(name, key.replace("-", "_"), each) for key, each in own.items())
        for name, own in value.items()
    }


def _list_setting(list_name: str, name: str, value: Any) -> tuple[str, Any]:
    known = ("encoding", *COLUMN_SETTINGS["lists"], *_LIST_SWITCHES)
    if name not in known:
        raise LexcurateError(f"[lists.{list_name}] has no setting {name!r}.{suggestion(name, known)}")
    if name in _LIST_SWITCHES and not isinstance(value, bool):
        raise LexcurateError(f"{name} in [lists.{list_name}] must be true or false, not {value!r}.")
    return name, value if name in _LIST_SWITCHES else _checked(name, value)


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(value)
    return value.strip()


_PARSERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "size": (_size, "a number of entries such as 5000, or a share up to 100% such as 5%"),
    "per_list": (_whole_number, "a number of entries, at least 1"),
    "method": (_method, f"one of {', '.join(METHODS)}"),
    "seed": (lambda value: _whole_number(value, least=0), "a whole number, at least 0"),
    "bins": (_bins, "auto, none, or rising ranks such as 1000,10000"),
    "out": (_text, "the name of a folder"),
    "encoding": (_encoding, "the name of an encoding, such as utf-8, windows-1252 or shift_jis"),
    "case_sensitive": (_names, "the names of lists"),
    "accent_sensitive": (_names, "the names of lists"),
    **dict.fromkeys(itertools.chain(*COLUMN_SETTINGS.values()), (_column, "a column's name, or its number from 1")),
    "no_header": (_kinds, f"some of {', '.join(COLUMN_SETTINGS)}"),
    "lists": (_lists, "a table for each list, such as [lists.city]"),
    "language": (_text, "auto, none, or a language code such as de"),
    "max_perplexity": (_ratio, "a ratio above 0, such as 0.9"),
    "memory": (lambda value: size_in_bytes(str(value)), "a size such as 500M or 4G"),
    "scheduler": (_text, "an address such as tcp://HOST:8786"),
}
