"""The columns that each kind of input has, and the names that headers give them."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Role:
    name: str
    setting: str | None
    headers: str
    """Simplified names, separated by spaces, the surest first."""
    required: bool = True


@dataclass(frozen=True)
class Shape:
    kind: str
    roles: tuple[Role, ...]
    ordered: bool = False
    """Whether the columns have a customary order, so that a header is not needed."""


def simplified(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())


_COUNTS = "count frequency freq occurrences"
_ENTRIES = "entry name primarytitle primaryname title value text query term phrase entries names"
_QUERIES = "query queries searchterm searchquery"

LIST = Shape(
    "lists",
    (
        Role("entry", "entry_column", _ENTRIES),
        Role("weight", "weight_column", f"weight {_COUNTS} popularity population numvotes", False),
        Role("synonyms", "synonym_column", "synonyms synonym aliases alias alternatenames", False),
    ),
)
LOG = Shape(
    "logs",
    (
        Role("text", "text_column", f"text utterance utt {_QUERIES} sentence transcript message entry value"),
        Role("count", "count_column", f"{_COUNTS} weight", False),
    ),
)
CLICKS = Shape(
    "clicks",
    (
        Role("query", "query_column", f"{_QUERIES} text"),
        Role("url", "url_column", "url clickedurl clickurl link page site"),
        Role("count", "clicks_column", f"{_COUNTS} clicks clickcount", False),
    ),
    ordered=True,
)
GRAPH = Shape(
    "kg",
    (
        Role("subject", None, "subject head s"),
        Role("relation", None, "relation predicate property p"),
        Role("object", None, "object tail o"),
    ),
    ordered=True,
)

_GEONAMES = (
    "geonameid,name,asciiname,alternatenames,latitude,longitude,feature class,feature code,country code,cc2,"
    "admin1 code,admin2 code,admin3 code,admin4 code,population,elevation,dem,timezone,modification date"
)


def known_dump(shape: Shape, cells: list[str]) -> tuple[str, list[str]] | None:
    """The name and the columns of a public data set that has no header, from its first row."""
    if shape is LIST and len(cells) == 19 and cells[0].isdigit():
        return "GeoNames", _GEONAMES.split(",")
    if shape in (CLICKS, LOG) and len(cells) == 4 and cells[0].isdigit() and re.fullmatch(r"D[0-9]+", cells[2]):
        return "ORCAS", ["query id", "query", "document id", "url"]
    return None
