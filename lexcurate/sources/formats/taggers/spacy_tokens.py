"""The text that a spaCy token pattern stands for. It seldom says where the spaces were, so rules put them back."""

from typing import Any, NamedTuple

import regex

_TEXT_ATTRIBUTES = {"lower", "orth", "text", "norm"}
"""The attributes by which a token pattern asks for one fixed word."""
_SPACE_ATTRIBUTE = "spacy"
"""Says whether a space follows the token."""

_JOINS_PREVIOUS = regex.compile(r"(?i)['’](?:s|d|m|ll|re|ve)?|n['’]t|[.,!?:;%°…®™)\]}”»]+|[-‐–/]")
_JOINS_NEXT = regex.compile(r"[(\[{“«‘¿¡#]|\p{Lu}{0,2}\p{Sc}|[-‐–/]")
_ELIDED = regex.compile(r"(?i)(?:[cdjlmnst]|\p{L}*(?:qu|ll)|un|sant)['’]")
"""As in l'été and dell'arte, but not rockin' robin."""
_SPLIT_WORDS = {"gonna", "gotta", "dont", "doesnt", "didnt", "cant", "wont", "aint", "isnt"}
"""The English tokeniser splits these, though they have no mark in them."""
_UNSPACED = regex.compile(
    r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\uff01-\uff65]"
)
_CURRENCY = regex.compile(r"\p{Sc}")


class _Token(NamedTuple):
    text: str
    has_space: bool | None
    """None if the pattern does not say."""


def fixed_phrase(pattern: Any) -> str | None:
    """Return the one phrase that a spaCy pattern matches, or None if it matches more."""
    if isinstance(pattern, str):
        return pattern
    if not isinstance(pattern, list):
        return None
    tokens = [token for token in map(_fixed_token, pattern) if token]
    return _join(tokens) if len(tokens) == len(pattern) else None


def _fixed_token(token: Any) -> _Token | None:
    if not isinstance(token, dict):
        return None
    attributes = {name.lower(): value for name, value in token.items()}
    has_space = attributes.pop(_SPACE_ATTRIBUTE, None)
    if len(attributes) != 1:
        return None
    name, text = attributes.popitem()
    if name not in _TEXT_ATTRIBUTES or not isinstance(text, str):
        return None
    return _Token(text, has_space if isinstance(has_space, bool) else None)


def _join(tokens: list[_Token]) -> str:
    words = [token.text for token in tokens]
    parts = words[:1]
    open_quote = ""
    for index in range(1, len(words)):
        previous, word = words[index - 1], words[index]
        opens_quote = previous in ('"', "'") and not open_quote and _is_closed_later(words, index - 1)
        if opens_quote or previous == open_quote:
            open_quote = previous if opens_quote else ""

        has_space = tokens[index - 1].has_space
        if has_space is None:
            if opens_quote or word == open_quote:
                has_space = False
            elif word in ('"', "'") and _is_closed_later(words, index):
                has_space = True
            else:
                has_space = _is_spaced(previous, word, follows_number=index > 1 and words[index - 2][-1:].isdigit())
        parts += [" ", word] if has_space else [word]
    return "".join(parts)


def _is_closed_later(words: list[str], index: int) -> bool:
    """Return whether a quotation mark comes again. The search is short, so that a long pattern stays quick."""
    return words[index] in words[index + 1 : index + 50]


def _is_spaced(previous: str, word: str, follows_number: bool) -> bool:
    """Return whether a space is usually written between two tokens. `follows_number` is said of the first."""
    if previous[-1:].isdigit() and (word in ('"', "+") or _CURRENCY.fullmatch(word)):
        return False
    if _JOINS_PREVIOUS.fullmatch(word) or _ELIDED.fullmatch(previous):
        return False
    if _JOINS_NEXT.fullmatch(previous):
        return follows_number and bool(_CURRENCY.fullmatch(previous))
    if (previous + word).lower() in _SPLIT_WORDS and len(word) == 2:
        return False
    return not (_UNSPACED.match(previous[-1:]) and _UNSPACED.match(word))
