"""The settings that only some export formats take, such as `tokens`. `catalogue.FORMATS` says which takes which."""

from collections.abc import Mapping
from typing import Any

from lexcurate.core.catalogue import FORMATS

FORMAT_SETTINGS = tuple(dict.fromkeys(name for format in FORMATS.values() for name in format.settings))


def taken_by(format: str, preset: str | None) -> tuple[str, ...]:
    """Return those of `FORMAT_SETTINGS` that shape an export."""
    names = FORMATS[format].settings
    if preset and "preset" in names:  # A preset's recogniser takes phrases as they are written, in any alphabet.
        return tuple(name for name in names if name != "tokens")
    return names


def ignored_flags(format: str, preset: str | None, flags: Mapping[str, Any]) -> list[str]:
    """Return a sentence for each flag that an export has no use for. None means that a flag was not given."""
    sentences = []
    for name in FORMAT_SETTINGS:
        if flags.get(name) is None or name in taken_by(format, preset):
            continue
        flag = "--" + name.replace("_", "-")
        if name in FORMATS[format].settings:
            sentences.append(f"{flag} does nothing with the preset {preset}, which takes phrases as they are written.")
        else:
            *first, last = (other.name for other in FORMATS.values() if name in other.settings)
            others = f"{', '.join(first)} or {last}" if first else last
            sentences.append(f"{flag} does nothing in the format {format}. It is for --format {others}.")
    return sentences
