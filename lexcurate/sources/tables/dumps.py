"""Public data sets that have no header, and are known by the shape of a row."""

import re
from typing import NamedTuple

from lexcurate.sources.tables.roles import CLICKS, LIST, LOG, InputKind


class KnownDump(NamedTuple):
    """One data set. None of them puts quotes around a cell."""

    name: str
    kinds: tuple[InputKind, ...]
    column_names: list[str]
    shapes: dict[int, str]
    """A pattern for some of a row's cells, by their indices."""


_DEGREES = r"(?:-?[0-9]+(?:\.[0-9]+)?)?"
_GEONAMES_COLUMNS = (
    "geonameid,name,asciiname,alternatenames,latitude,longitude,feature class,feature code,country code,cc2,"
    "admin1 code,admin2 code,admin3 code,admin4 code,population,elevation,dem,timezone,modification date"
)
_POSTAL_COLUMNS = (
    "country code,postal code,name,admin name1,admin code1,admin name2,admin code2,admin name3,admin code3,"
    "latitude,longitude,accuracy"
)
_DUMPS = (
    KnownDump("GeoNames", (LIST,), _GEONAMES_COLUMNS.split(","), {0: "[0-9]+"}),
    KnownDump("GeoNames postal codes", (LIST,), _POSTAL_COLUMNS.split(","), {0: "[A-Z]{2}", 9: _DEGREES, 10: _DEGREES}),
    KnownDump("ORCAS", (CLICKS, LOG), ["query id", "query", "document id", "url"], {0: "[0-9]+", 2: "D[0-9]+"}),
)


def known_dump(kind: InputKind, cells: list[str]) -> KnownDump | None:
    """Return the data set that a table's first row shows it to be, if any."""
    for dump in _DUMPS:
        has_the_columns = kind in dump.kinds and len(cells) == len(dump.column_names)
        if has_the_columns and all(re.fullmatch(shape, cells[index]) for index, shape in dump.shapes.items()):
            return dump
    return None
