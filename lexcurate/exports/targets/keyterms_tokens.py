"""How many tokens some phrases take in a recogniser's prompt, at most, without the recogniser's tokenizer.

Whisper's tokenizer is a large file, and Deepgram's is not published. A token holds at least a byte, but to count bytes
would leave two thirds of the room empty. So this gives each word the tokens that Whisper spends on one like it, and
adds a margin. docs/speech-formats.md has the measured errors.
"""

import functools
import math
from collections.abc import Iterable

import regex

from lexcurate.text.languages import ENGLISH, zipf_by_word

_PIECE = regex.compile(r" ?(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|.)", regex.DOTALL)
"""A run of plain letters in one case, a number, or any other character; each with the space before it."""
_AWKWARD = regex.compile(r"[jkqvwxyz]|(?<=[^aeiouy]{3})[^aeiouy]")
"""The letters at which a word tends to break."""
_TOKENS_BY_SCRIPT = {
    regex.compile(pattern): tokens
    for pattern, tokens in {
        r"[\x00-\x7f]": 1.0,
        r"[а-яё]": 0.5,
        r"[ά-ώא-תء-ي]": 0.7,
        r"[à-ž]": 1.0,
        r"[ぁ-ヿ\p{Thai}\p{Tamil}А-Я]": 1.1,
        r"[가-힣\p{Devanagari}ա-ֆ]": 1.6,
        r"[一-鿿]": 2.0,
    }.items()
}
"""What a character takes, in the scripts that Whisper has pieces for. Any other takes a token for each byte."""
_ZIPF_OF_ONE_TOKEN = 5.2
_ZIPF_OF_A_RARE_WORD = 3.0
_SPACE_BEFORE_ANOTHER_SCRIPT = 0.8
_MARGIN = 0.1
"""A share of the count, for lists whose words are all harder than they look."""
_CHANCE_MARGIN = 1.0
"""Times the root of the count, for a few hard words among few."""


def most_tokens(phrases: Iterable[str]) -> int:
    """Return the tokens to allow for some phrases, with a comma between each two."""
    prompt_parts = [f" {phrase}," for phrase in phrases]
    expected = sum(map(_expected_tokens, prompt_parts))
    with_margin = math.ceil(expected * (1 + _MARGIN) + _CHANCE_MARGIN * math.sqrt(expected))
    return min(with_margin, sum(len(part.encode()) for part in prompt_parts))


@functools.lru_cache(1 << 14)
def _expected_tokens(text: str) -> float:
    return sum(map(_tokens_of_piece, _PIECE.findall(text)))


def _tokens_of_piece(piece: str) -> float:
    text = piece.removeprefix(" ") or piece
    starts_a_word = text != piece
    if not text.isascii():
        return _tokens_of_character(text) + _SPACE_BEFORE_ANOTHER_SCRIPT * starts_a_word
    if text.isdigit():
        return 0.5 + 0.5 * len(text)
    if not text.isalpha() or len(text) == 1:
        return 1
    if text.isupper():
        return 0.6 + 0.55 * len(text)

    if_rare = 0.4 + 0.35 * len(text) + 0.4 * len(_AWKWARD.findall(text.lower()))
    # Whisper has whole tokens for common English words, but mostly with the space before them.
    zipf = zipf_by_word(ENGLISH).get(text.lower(), 0) - (0 if starts_a_word else 1)
    rarity = (_ZIPF_OF_ONE_TOKEN - zipf) / (_ZIPF_OF_ONE_TOKEN - _ZIPF_OF_A_RARE_WORD)
    return 1 + (if_rare - 1) * min(max(rarity, 0), 1) ** 2


def _tokens_of_character(character: str) -> float:
    for script, tokens in _TOKENS_BY_SCRIPT.items():
        if script.match(character):
            return tokens
    return len(character.encode())
