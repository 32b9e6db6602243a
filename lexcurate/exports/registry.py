"""The code behind each format's name.

`core.catalogue.FORMATS` lists the formats. Each is a module of the same name in `formats/` or `targets/`, which is
imported only when it is used, so that no command pays for the libraries of the others. A target's module declares
a `TARGET`, or if that depends on the settings, a function `target(settings, language)`, which reads no file.
"""

from importlib import import_module

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import LexcurateError
from lexcurate.core.settings import Settings
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.targets.base import Caps, Target
from lexcurate.text.languages import ENGLISH


def check_format(format: str) -> None:
    """Raise a `LexcurateError` if a user has asked for an unknown format."""
    if format not in FORMATS:
        raise LexcurateError(f"format must be one of {', '.join(FORMATS)}, not {format!r}.")


def load_format(format: str, settings: Settings | None = None, language: str = ENGLISH) -> PlainFormat | Target:
    """Import a format's module, and return the record that it declares. Reading an export needs no settings."""
    module_name = format.replace("-", "_")
    if FORMATS[format].is_target:
        module = import_module(f"lexcurate.exports.targets.{module_name}")
        return module.TARGET if hasattr(module, "TARGET") else module.target(settings or Settings(), language)
    return import_module(f"lexcurate.exports.formats.{module_name}").FORMAT


def caps_of(format: str, settings: Settings) -> Caps | None:
    """Return a target's caps, or None for any other name."""
    record = load_format(format, settings) if format in FORMATS else None
    return record.caps if isinstance(record, Target) else None
