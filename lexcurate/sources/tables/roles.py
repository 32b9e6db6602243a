"""The columns that each kind of input has, and the names that headers give them."""

import re
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Role:
    """What a column is for, such as a list's entries or their weights."""

    name: str
    setting: str | None
    """The setting with which the user can pick the column."""
    header_names: str
    """The column's usual names, simplified and separated by spaces. The surest comes first."""
    required: bool = True


@dataclass(frozen=True)
class InputKind:
    """Lists, logs, clicks, the graph or scores, as the roles of their columns."""

    name: str
    """As `--no-header` takes it."""
    roles: tuple[Role, ...]
    has_customary_order: bool = False
    """Whether a table with no header can be taken to have its columns in the order of `roles`."""

    @property
    def main_role(self) -> Role:
        """The role that a file of plain lines fills. A row that leaves it empty is skipped."""
        return self.roles[0]

    @property
    def required_roles(self) -> list[Role]:
        return [role for role in self.roles if role.required]


class KnownDump(NamedTuple):
    """A public data set that has no header."""

    name: str
    column_names: list[str]


_COUNT_NAMES = "count frequency freq occurrences"
_ENTRY_NAMES = "entry name primarytitle primaryname title value text query term phrase entries names"
_QUERY_NAMES = "query queries searchterm searchquery"
_ID_NAMES = "id ids geonameid tconst nconst"

IDS = Role("ids", "id_column", _ID_NAMES, required=False)
"""Failing its usual names, this takes any column whose name ends in the word id."""
TYPE = Role("type", "type_column", "", required=False)
"""Splits a table into lists. It has no usual names, and a table that lacks the one that was picked stays whole."""
LIST = InputKind(
    "lists",
    (
        Role("entry", "entry_column", _ENTRY_NAMES),
        Role("weight", "weight_column", f"weight {_COUNT_NAMES} popularity population numvotes", required=False),
        Role("synonyms", "synonym_column", "synonyms synonym aliases alias alternatenames", required=False),
        IDS,
        TYPE,
    ),
)
LOG = InputKind(
    "logs",
    (
        Role("text", "text_column", f"text utterance utt {_QUERY_NAMES} sentence transcript message entry value"),
        Role("count", "count_column", f"{_COUNT_NAMES} weight", required=False),
    ),
)
CLICKS = InputKind(
    "clicks",
    (
        Role("query", "query_column", f"{_QUERY_NAMES} text"),
        Role("url", "url_column", "url clickedurl clickurl link page site"),
        Role("count", "clicks_column", f"{_COUNT_NAMES} clicks clickcount", required=False),
    ),
    has_customary_order=True,
)
GRAPH = InputKind(
    "kg",
    (
        Role("subject", None, "subject head s"),
        Role("relation", None, "relation predicate property p"),
        Role("object", None, "object tail o"),
    ),
    has_customary_order=True,
)
SCORES = InputKind(
    "scores",
    (
        Role("list", None, "list listname gazetteer category type slot label"),
        Role("entry", None, _ENTRY_NAMES),
        Role("score", None, "score scores probability prob logprob rating confidence"),
    ),
    has_customary_order=True,
)

_GEONAMES_COLUMNS = (
    "geonameid,name,asciiname,alternatenames,latitude,longitude,feature class,feature code,country code,cc2,"
    "admin1 code,admin2 code,admin3 code,admin4 code,population,elevation,dem,timezone,modification date"
)
_GEONAMES = KnownDump("GeoNames", _GEONAMES_COLUMNS.split(","))
_ORCAS = KnownDump("ORCAS", ["query id", "query", "document id", "url"])
_ORCAS_DOCUMENT_ID = re.compile(r"D[0-9]+")


def simplify_name(column_name: str) -> str:
    """Return a column's name without case, spaces or punctuation, so that `Search_Term` is `searchterm`."""
    return re.sub(r"[\W_]+", "", column_name.casefold())


def ends_in_id(column_name: str) -> bool:
    """Return whether a name's last word is id, as in `city_id`, `City ID` and `cityId`, but not `Madrid`."""
    words = re.findall(r"[^\W_]+", column_name)
    if not words:
        return False
    last = words[-1]
    if last.casefold() == "id" or last.endswith("Id"):
        return True
    return last.endswith("ID") and not last[-3].isupper()


def known_dump(kind: InputKind, cells: list[str]) -> KnownDump | None:
    """Return the data set that a table's first row shows it to be, if any."""
    starts_with_id = cells[0].isdigit()
    if not starts_with_id:
        return None
    if kind is LIST and len(cells) == len(_GEONAMES.column_names):
        return _GEONAMES
    if kind in (CLICKS, LOG) and len(cells) == len(_ORCAS.column_names) and _ORCAS_DOCUMENT_ID.fullmatch(cells[2]):
        return _ORCAS
    return None
