"""Parsers for the kinds of value that settings have. Each returns the value in its usual form, or raises ValueError."""

import itertools
import math
import os
import re
from collections.abc import Collection
from typing import Any

import webencodings

from lexcurate.core.display import is_unicode

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "pipe": "|", "space": " "}


def parse_text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(value)
    return value.strip()


def parse_whole_number(value: Any, least: int = 1) -> int:
    """Parse a number such as 5000, which may have its thousands set apart: 5,000 or 5_000 or 5 000."""
    text = str(value).strip()
    if not re.fullmatch(r"\d+|\d{1,3}([,_ ]\d{3})+", text):
        raise ValueError(text)
    number = int(re.sub(r"\D", "", text))
    if not least <= number < 2**63:
        raise ValueError(text)
    return number


def parse_size(value: Any) -> int | str:
    """Parse a number of entries, or a share such as "5%"."""
    share = re.fullmatch(r"\s*(\d+(?:\.\d+)?|\.\d+)\s*%\s*", str(value))
    if not share:
        return parse_whole_number(value)
    if not 0 < float(share[1]) <= 100:
        raise ValueError(value)
    return f"{share[1]}%"


def parse_bins(value: Any) -> str | tuple[int, ...]:
    text = str(value).strip().lower()
    if text in ("auto", "none"):
        return text
    ranks = value if isinstance(value, list | tuple | range) else text.split(",")
    cuts = tuple(parse_whole_number(rank) for rank in ranks)
    if not cuts or any(earlier >= later for earlier, later in itertools.pairwise(cuts)):
        raise ValueError(value)
    return cuts


def parse_ratio(value: Any) -> float:
    ratio = float(str(value))
    if not 0 < ratio < math.inf:
        raise ValueError(value)
    return ratio


def parse_probability(value: Any) -> float:
    probability = float(str(value))
    if not 0 <= probability <= 1:
        raise ValueError(value)
    return probability


def parse_one_of(choices: Collection[str], value: Any) -> str:
    choice = str(value).strip().lower()
    if choice not in choices:
        raise ValueError(value)
    return choice


def parse_switch(value: Any) -> bool:
    if value not in (True, False):
        raise ValueError(value)
    return bool(value)


def parse_path(value: Any) -> str:
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(path, str) or not path.strip() or "\0" in path or not is_unicode(path):
        raise ValueError(value)
    return path


def parse_encoding(value: Any) -> str:
    label = str(value).strip().lower()
    # People type "latin-1", where the standard has only "latin1".
    encoding = webencodings.lookup(label) or webencodings.lookup(label.replace("-", "").replace("_", ""))
    if encoding is None:
        raise ValueError(value)
    return str(encoding.name)


def parse_names(value: Any) -> tuple[str, ...]:
    """Parse a list of names, or one text with commas between them."""
    names = value if isinstance(value, list | tuple) else parse_text(value).split(",")
    return tuple(sorted({parse_text(name) for name in names}))


def parse_column(value: Any) -> str | int:
    """Parse a column's name, or its number from 1."""
    if type(value) is int:
        return parse_whole_number(value)
    text = parse_text(value)
    return parse_whole_number(text) if re.fullmatch(r"-?[0-9]+", text) else text


def parse_separator(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(value)
    separator = SEPARATOR_NAMES.get(value.lower(), value)
    if len(separator) != 1 or separator in '"\r\n\0' or not is_unicode(separator):
        raise ValueError(value)
    return separator


def parse_sheet(value: Any) -> str:
    """Parse a sheet's name, which TOML may give as a number, such as 2026."""
    return parse_text(str(value) if type(value) is int else value)


def parse_texts(value: Any) -> list[str]:
    return [parse_sheet(text) for text in (value if isinstance(value, list | tuple) else [value])]
