"""The query for an entry, written so that SearXNG passes it to its engines as text."""

_COMMAND_PREFIXES = ("!", ":", "<")
"""SearXNG takes a word that starts with one of these for an engine, a language or a time-out."""

_STATISTICS = frozenset({"avg", "max", "min", "prod", "range", "sum"})
_RANDOM_KINDS = frozenset({"color", "float", "int", "sha256", "string", "uuid"})
_NUMBERS_WITHOUT_DIGITS = frozenset({"inf", "infinity", "nan", "snan"})


def as_query(entry: str) -> str:
    """Return the query for an entry. Nothing in it is a command, or a call of one of SearXNG's own answerers."""
    words = [f'"{word}"' if word.startswith(_COMMAND_PREFIXES) else word for word in entry.split()]
    if _calls_an_answerer(words):
        # Answerers know their keywords only in lower case. Quotes would change what the engines find.
        words[0] = words[0].capitalize()
    return " ".join(words)


def with_keyword_quoted(query: str) -> str:
    """Return the query with its first word in quotes, which hides it from any answerer that an instance has added."""
    first_word, space, rest = query.partition(" ")
    if first_word.startswith('"'):
        return query
    return f'"{first_word}"{space}{rest}'


def _calls_an_answerer(words: list[str]) -> bool:
    match words:
        case ["random", kind]:
            return kind in _RANDOM_KINDS
        case [keyword, *arguments] if arguments:
            return keyword in _STATISTICS and all(map(_may_be_number, arguments))
    return False


def _may_be_number(word: str) -> bool:
    """Return True for more than numbers, as their form depends on the instance's locale."""
    return any(map(str.isdigit, word)) or word.lower().lstrip("+-") in _NUMBERS_WITHOUT_DIGITS
