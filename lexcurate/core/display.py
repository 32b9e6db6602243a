"""Users' text and numbers, made fit to print."""

from collections.abc import Sequence

_MOST_NAMED = 8
_SURROGATES = range(0xD800, 0xE000)
"""How Python holds the bytes of a name or an argument that is not UTF-8, and half a character from a JSON escape."""

# Control characters would drive the terminal. Unicode has a picture for each of the ASCII ones, such as ␛.
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(0x20)} | {0x7F: 0x2421}
_WITHOUT_A_PICTURE = [
    *range(0x80, 0xA0),  # More control characters.
    *range(0x2028, 0x202A),  # The line and paragraph separators.
    *range(0x202A, 0x202F),  # Overrides of direction, which would reorder the rest of the line.
    *range(0x2066, 0x206A),  # Isolates of direction, likewise.
    *_SURROGATES,
]
_STAND_INS = _CONTROL_PICTURES | dict.fromkeys(_WITHOUT_A_PICTURE, 0xFFFD) | {ord("\t"): ord(" ")}


def printable(text: str) -> str:
    """Return the text with one stand-in for each control character, so that offsets into it still hold."""
    return text.translate(_STAND_INS)


def is_unicode(text: str) -> bool:
    """Return False for a name or argument in another encoding, which can be neither stored nor given to Polars."""
    return not any(ord(character) in _SURROGATES for character in text)


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """Return a number with its noun, such as "1 file" or "2,000 entries". The plural adds an s unless it is given."""
    if number == 1:
        return f"1 {singular}"
    return f"{number:,} {plural or singular + 's'}"


def some_of(names: Sequence[str]) -> str:
    """Return the first few names, and how many more there are."""
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
