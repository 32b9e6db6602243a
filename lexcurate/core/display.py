"""Users' text, made safe to print."""

# Control characters would drive the terminal, and direction overrides would reorder the rest of the row.
_PICTURES = {code: 0x2400 + code for code in range(0x20)} | {0x7F: 0x2421}
_UNPRINTABLE = [*range(0x80, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_UNDECODED = range(0xDC80, 0xDD00)  # How Python holds the bytes of a name or argument that is not UTF-8.
_VISIBLE = _PICTURES | dict.fromkeys([*_UNPRINTABLE, *_UNDECODED], 0xFFFD) | {ord("\t"): ord(" ")}


def printable(text: str) -> str:
    """The text with a stand-in for each control character, so that offsets into it still hold."""
    return text.translate(_VISIBLE)


def is_unicode(text: str) -> bool:
    """False for a name or argument in some other encoding, which can be neither stored nor given to Polars."""
    return not any(ord(character) in _UNDECODED for character in text)


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
