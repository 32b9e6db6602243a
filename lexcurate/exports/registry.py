"""The code behind each format's name.

`core.catalogue.FORMATS` lists the formats. Each is a module of the same name in `formats/` or `targets/`, which is
imported only when it is used, so that no command pays for the libraries of the others.
"""

from importlib import import_module

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import LexcurateError
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.targets.base import Caps, Target


def check_format(format: str) -> None:
    """Raise a `LexcurateError` if a user has asked for an unknown format."""
    if format not in FORMATS:
        raise LexcurateError(f"format must be one of {', '.join(FORMATS)}, not {format!r}.")


def load_format(format: str) -> PlainFormat | Target:
    """Import a format's module, and return the record that it declares."""
    module_name = format.replace("-", "_")
    if FORMATS[format].is_target:
        return import_module(f"lexcurate.exports.targets.{module_name}").TARGET
    return import_module(f"lexcurate.exports.formats.{module_name}").FORMAT


def caps_of(format: str) -> Caps | None:
    """Return a target's caps, or None for any other name."""
    record = load_format(format) if format in FORMATS else None
    return record.caps if isinstance(record, Target) else None
