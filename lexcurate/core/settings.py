"""The settings of a run, and the rules for their values."""

import itertools
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import Any, Literal

import webencodings

from lexcurate.core.errors import LexcurateError, suggestion

METHODS = ("curated", "rrqr", "leverage", "frequency", "random")
DEFAULT_SHARE = Decimal("0.05")
SMALLEST_DEFAULT_SIZE = 1000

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
    max_perplexity: float | None = None
    """The highest perplexity ratio that `check` lets through."""

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        """These settings with checked changes. None puts a setting back to its default."""
        return replace(self, **{name: _checked(name, value) for name, value in changes.items()})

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
        """Without the settings that only say how much of a ranking is kept, where it goes and how it is checked."""
        return replace(self, size=None, per_list=None, bins=None, out=None, max_perplexity=None)

    def as_dict(self) -> dict[str, Any]:
        """Plain values that `updated` reads back."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}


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
    "language": (_text, "auto, none, or a language code such as de"),
    "max_perplexity": (_ratio, "a ratio above 0, such as 0.9"),
}
