"""The columns that each kind of input has, and the names that headers give them."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Role:
    """What a column is for, such as a list's entries or their weights."""

    name: str
    setting: str | None
    """The setting with which the user can pick the column."""
    header_names: tuple[str, ...]
    """The column's usual names, simplified and separated by spaces, in groups. The surest group comes first."""
    required: bool = True
    last_words: tuple[str, ...] = ()
    """The words that may end the column's name, as in `Product Name` and `user_utterance`."""
    holds_numbers: bool = False

    @property
    def flag(self) -> str:
        return "--" + (self.setting or "").replace("_", "-")

    def ends_in_last_word(self, column_name: str, *, in_one_word: bool = False) -> bool:
        """Return whether a name is a word and one of `last_words`. `in_one_word` asks that it has no space."""
        words = words_of(column_name)
        most_words = 2 if " " in column_name.strip() else 4
        if in_one_word and " " in column_name.strip():
            return False
        return 1 < len(words) <= most_words and words[-1] in self.last_words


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


_COUNT_NAMES = "count frequency freq occurrences"
_OTHER_COUNT_NAMES = "counts cnt n hits"
_ENTRY_NAMES = ("entry primarytitle primaryname", "name title names entries", "value text query term phrase", "label")
_QUERY_NAMES = "query queries searchterm searchterms searchquery topqueries"
_SEARCH_COUNT_NAMES = (
    "searches totalsearches querycount searchcount totaluniquesearches eventcount impressions searchvolume "
    "sessions views totalusers activeusers users clicks"
)
"""As Google Analytics and Search Console have them, with the nearest to "times that it was typed" first."""

IDS = Role("ids", "id_column", ("id ids geonameid tconst nconst",), required=False)
"""Failing its usual names, this takes any column whose name ends in the word id."""
TYPE = Role("type", "type_column", (), required=False)
"""Splits a table into lists. It has no usual names, and a table that lacks the one that was picked stays whole."""
LIST = InputKind(
    "lists",
    (
        Role("entry", "entry_column", _ENTRY_NAMES, last_words=("name", "names", "title", "label")),
        Role(
            "weight",
            "weight_column",
            (f"weight {_COUNT_NAMES} popularity population numvotes",),
            required=False,
            holds_numbers=True,
        ),
        Role("synonyms", "synonym_column", ("synonyms synonym aliases alias alternatenames",), required=False),
        IDS,
        TYPE,
    ),
)
LOG = InputKind(
    "logs",
    (
        Role(
            "text",
            "text_column",
            (f"text utterance utterances utt {_QUERY_NAMES} sentence transcript message", "entry value"),
            last_words=("text", "utterance", "query", "transcript", "message"),
        ),
        Role(
            "count",
            "count_column",
            (f"{_COUNT_NAMES} weight", f"{_OTHER_COUNT_NAMES} {_SEARCH_COUNT_NAMES}"),
            required=False,
            holds_numbers=True,
        ),
    ),
)
CLICKS = InputKind(
    "clicks",
    (
        Role("query", "query_column", (f"{_QUERY_NAMES} text",)),
        Role("url", "url_column", ("url clickedurl clickurl link page site landingpage",)),
        Role(
            "count",
            "clicks_column",
            (f"{_COUNT_NAMES} clicks clickcount", f"urlclicks numclicks {_OTHER_COUNT_NAMES} visits weight"),
            required=False,
            holds_numbers=True,
        ),
    ),
    has_customary_order=True,
)
GRAPH = InputKind(
    "kg",
    (
        Role("subject", None, ("subject head s",)),
        Role("relation", None, ("relation predicate property p",)),
        Role("object", None, ("object tail o",)),
    ),
    has_customary_order=True,
)
SCORES = InputKind(
    "scores",
    (
        Role("list", None, ("list listname gazetteer category type slot label",)),
        Role("entry", None, _ENTRY_NAMES[:-1]),
        Role("score", None, ("score scores probability prob logprob rating confidence",)),
    ),
    has_customary_order=True,
)
KINDS = {kind.name: kind for kind in (LIST, LOG, CLICKS, GRAPH)}
"""The kinds of input that a workspace has folders for."""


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


def words_of(name: str) -> list[str]:
    """Return the words of a column's or a file's name in lower case, whether it is `City Name` or `cityName`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+", spaced.casefold())
