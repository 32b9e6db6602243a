"""The values that each setting may have, whether it comes from a flag, a keyword or lexcurate.toml."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from lexcurate.core.catalogue import FORMATS, PRESETS
from lexcurate.core.errors import LexcurateError, suggestion
from lexcurate.core.value_parsers import (
    parse_bins,
    parse_column,
    parse_encoding,
    parse_names,
    parse_one_of,
    parse_path,
    parse_probability,
    parse_ratio,
    parse_separator,
    parse_sheet,
    parse_size,
    parse_switch,
    parse_text,
    parse_texts,
    parse_whole_number,
)

METHODS = ("curated", "rrqr", "leverage", "frequency", "random")
USES = ("match", "feature", "bias")
"""What a consumer does with a lexicon: takes each match for a mention, gives it to a tagger, or biases a recogniser."""
LEANS = {"precision": 0.5, "balanced": 1.0, "recall": 2.0}
"""The beta of the F-beta that each named lean aims for."""
CUT_SETTINGS = ("size", "use", "min_fit")
"""The settings under [lists.NAME] that say what the list keeps. The others there say how it is read."""
INPUT_SETTINGS = ("examples", "scores")
"""The settings that name a file which the ranking reads."""
PATH_SETTINGS = (*INPUT_SETTINGS, "offensive_words", "tokens")
"""All the settings that name a file to read."""
COLUMN_SETTINGS = {
    "lists": ("entry_column", "weight_column", "synonym_column", "id_column", "type_column"),
    "logs": ("text_column", "count_column"),
    "clicks": ("query_column", "url_column", "clicks_column"),
    "kg": (),
}
"""The settings that pick a table's columns, for each kind of input."""
READ_AS_SETTINGS = {"lists": "read_lists_as", "logs": "read_logs_as"}
"""The setting that names the format of all the files of a kind. For one file, it is `read_as`."""
MATCHING_SWITCHES = ("case_sensitive", "accent_sensitive", "inflected")
"""The settings that name the lists which are matched in another way than the usual."""

_LIST_SWITCHES = ("no_header", *MATCHING_SWITCHES)
"""The settings that are true or false under [lists.NAME], though they name lists or inputs at the top level."""
_SIZE_UNITS = {"": 1, "K": 1024, "M": 1024**2, "G": 1024**3, "T": 1024**4}


def parse_setting(name: str, value: Any) -> Any:
    """Return a setting's value in its usual form, or raise an error that says what the setting takes."""
    require_setting(name)
    rule = _RULES[name]
    try:
        return rule.parse(value)
    except (ValueError, RecursionError):
        raise LexcurateError(f"{name.replace('_', '-')} must be {rule.expected}, not {_quoted(value)}.") from None


def require_setting(name: str) -> None:
    """Raise an error unless there is a setting of this name."""
    if name not in _RULES:
        raise LexcurateError(f"There is no setting {name!r}.{suggestion(name, _RULES)}")


def size_in_bytes(size: str) -> int:
    """Return the bytes in a size such as "500M" or "4 GiB". A unit is always a power of 1,024."""
    match = re.fullmatch(r"(?P<number>[0-9]{1,15}(?:\.[0-9]+)?) ?(?:(?P<unit>[KMGT])I?)?B?", size.strip().upper())
    if not match:
        raise LexcurateError(f"memory must be a size such as 500M or 4G, not {size!r}.")
    return int(float(match["number"]) * _SIZE_UNITS[match["unit"] or ""])


def gather_switches(lists: Mapping[str, Mapping[str, Any]], switches: Mapping[str, Iterable[str]]) -> dict[str, Any]:
    """Return the settings `lists` and `MATCHING_SWITCHES`, with the switches moved out of [lists.NAME].

    Each then has only one home. `switches` has the lists that each names at the top level.
    """
    tables = {name: dict(table) for name, table in lists.items()}
    gathered: dict[str, Any] = {}
    for setting in MATCHING_SWITCHES:
        names = set(switches[setting])
        for name, table in tables.items():
            is_on = table.pop(setting, None)
            if is_on:
                names.add(name)
            elif is_on is False:
                names.discard(name)
        gathered[setting] = tuple(sorted(names))
    return {"lists": {name: table for name, table in tables.items() if table}, **gathered}


def _quoted(value: Any) -> str:
    """Return `repr`, which fails for a number of thousands of digits and for deep nesting."""
    try:
        return repr(value)
    except (ValueError, RecursionError):
        return "a value of that size"


def _lean(value: Any) -> str | float:
    """Parse the name of a lean, or a beta."""
    name = str(value).strip().lower()
    if name in LEANS:
        return name
    beta = float(name)
    if not 0.01 <= beta <= 100:
        raise ValueError(value)
    return beta


def _input_kinds(value: Any) -> tuple[str, ...]:
    kinds = parse_names(value)
    if any(kind not in COLUMN_SETTINGS for kind in kinds):
        raise ValueError(value)
    return kinds


def _settings_by_file(value: Any) -> dict[str, dict[str, dict[str, Any]]]:
    """Parse the [files.KIND."NAME"] tables."""
    if not _is_table(value) or not all(kind in COLUMN_SETTINGS and _is_table(value[kind]) for kind in value):
        raise ValueError(value)
    if not all(_is_table(table) for tables in value.values() for table in tables.values()):
        raise ValueError(value)
    return {
        kind: {name: _settings_of_one_file(kind, name, table) for name, table in tables.items()}
        for kind, tables in value.items()
    }


def _settings_of_one_file(kind: str, file_name: str, table: Mapping[str, Any]) -> dict[str, Any]:
    rules = _FILE_RULES | dict.fromkeys(COLUMN_SETTINGS[kind], _COLUMN_RULE)
    heading = f'[files.{kind}."{file_name}"]'
    settings = {}
    for spelling, value in table.items():
        name = spelling.replace("-", "_")
        if name not in rules:
            advice = suggestion(name, rules) or " A general setting must come above the first [table]."
            if _is_table(value):
                advice = " Put a file's name in quotes."
            raise LexcurateError(f"{heading} has no setting {name!r}.{advice}")
        try:
            settings[name] = rules[name].parse(value)
        except ValueError:
            raise LexcurateError(f"{name} in {heading} must be {rules[name].expected}, not {value!r}.") from None
    return settings


def _settings_by_list(value: Any) -> dict[str, dict[str, Any]]:
    """Parse the [lists.NAME] tables."""
    if not _is_table(value) or not all(_is_table(table) for table in value.values()):
        raise ValueError(value)
    return {list_name: _settings_of_one_list(list_name, table) for list_name, table in value.items()}


def _is_table(value: Any) -> bool:
    return isinstance(value, Mapping) and all(isinstance(name, str) for name in value)


def _settings_of_one_list(list_name: str, table: Mapping[str, Any]) -> dict[str, Any]:
    known = ("encoding", *COLUMN_SETTINGS["lists"], *_LIST_SWITCHES, *CUT_SETTINGS)
    settings: dict[str, Any] = {}
    for spelling, value in table.items():
        name = spelling.replace("-", "_")
        if name == "per_list":  # For one list, the two budgets are the same thing.
            if "size" in table:
                raise LexcurateError(f"[lists.{list_name}] has both size and per_list. Keep one.")
            name = "size"
        if name not in known:
            raise LexcurateError(f"[lists.{list_name}] has no setting {name!r}.{suggestion(name, known)}")
        if name in _LIST_SWITCHES:
            if not isinstance(value, bool):
                raise LexcurateError(f"{name} in [lists.{list_name}] must be true or false, not {value!r}.")
            settings[name] = value
        elif name in CUT_SETTINGS:
            if value is not None:
                settings[name] = _cut_setting(list_name, name, value)
        elif value is None:  # As at the top level, None stands for the default.
            settings[name] = "utf-8" if name == "encoding" else None
        else:
            settings[name] = parse_setting(name, value)
    return settings


def _cut_setting(list_name: str, name: str, value: Any) -> Any:
    try:
        return parse_setting(name, value)
    except LexcurateError as error:
        raise LexcurateError(f"In [lists.{list_name}], {error}") from None


class _Rule(NamedTuple):
    parse: Callable[[Any], Any]
    expected: str
    """What the setting takes, in words that follow "must be"."""


_COLUMN_RULE = _Rule(parse_column, "a column's name, or its number from 1")
_READ_AS_RULE = _Rule(lambda value: parse_text(value).lower(), "the name of a format, such as csv or lines")
_RULES = {
    "size": _Rule(parse_size, "a number of entries such as 5000, or a share up to 100% such as 5%"),
    "per_list": _Rule(parse_whole_number, "a number of entries, at least 1"),
    "method": _Rule(partial(parse_one_of, METHODS), f"one of {', '.join(METHODS)}"),
    "seed": _Rule(lambda value: parse_whole_number(value, least=0), "a whole number, at least 0"),
    "bins": _Rule(parse_bins, "auto, none, or rising ranks such as 1000,10000"),
    "out": _Rule(parse_text, "the name of a folder"),
    "encoding": _Rule(parse_encoding, "the name of an encoding, such as utf-8, windows-1252 or shift_jis"),
    "case_sensitive": _Rule(parse_names, "the names of lists"),
    "accent_sensitive": _Rule(parse_names, "the names of lists"),
    "inflected": _Rule(parse_names, "the names of lists"),
    **{name: _COLUMN_RULE for names in COLUMN_SETTINGS.values() for name in names},
    "no_header": _Rule(_input_kinds, f"some of {', '.join(COLUMN_SETTINGS)}"),
    "lists": _Rule(_settings_by_list, "a table for each list, such as [lists.city]"),
    "language": _Rule(parse_text, "auto, none, or a language code such as de"),
    "max_perplexity": _Rule(parse_ratio, "a ratio above 0, such as 0.9"),
    "memory": _Rule(lambda value: size_in_bytes(str(value)), "a size such as 500M or 4G"),
    "scheduler": _Rule(parse_text, "an address such as tcp://HOST:8786"),
    "use": _Rule(partial(parse_one_of, USES), f"one of {', '.join(USES)}"),
    "lean": _Rule(_lean, f"one of {', '.join(LEANS)}, or the beta of F-beta from 0.01 to 100"),
    "min_fit": _Rule(parse_probability, "a fit from 0 to 1, such as 0.5"),
    **{name: _Rule(parse_path, "the path of a file") for name in PATH_SETTINGS},
    "mixed_logs": _Rule(parse_switch, "true or false"),
    "format": _Rule(partial(parse_one_of, FORMATS), f"one of {', '.join(FORMATS)}"),
    **dict.fromkeys(READ_AS_SETTINGS.values(), _READ_AS_RULE),
    "separator": _Rule(parse_separator, "one character, or comma, semicolon, tab, bar or space"),
    "sheet": _Rule(parse_sheet, "the name of a sheet"),
    "files": _Rule(_settings_by_file, 'a table for each file, such as [files.lists."city.csv"]'),
    "preset": _Rule(partial(parse_one_of, PRESETS), f"one of {', '.join(PRESETS)}"),
    **dict.fromkeys(("max_phrases", "max_tokens", "max_bytes"), _Rule(parse_whole_number, "a number, at least 1")),
    "custom_vocabulary": _Rule(parse_switch, "true or false"),
}
_FILE_RULES = {
    **{name: _RULES[name] for name in ("encoding", "separator", "sheet")},
    "read_as": _READ_AS_RULE,
    "no_header": _Rule(parse_switch, "true or false"),
    "header_line": _Rule(parse_whole_number, "a line's number, from 1"),
    "ignore": _Rule(parse_texts, "a list of the names of columns or sheets"),
}
"""What may be set for one file, besides its columns."""
