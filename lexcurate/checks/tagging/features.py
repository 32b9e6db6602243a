"""What the tagger knows of a word without any lexicon: n-grams, patterns and Brown clusters."""

import re
import sys
from collections.abc import Iterator, Sequence

_WINDOWS = ((-2, 1), (-1, 1), (0, 1), (1, 1), (2, 1), (-2, 2), (-1, 2), (0, 2), (1, 2), (-2, 3), (-1, 3), (0, 3))
"""Where each n-gram starts, relative to the word, and its length."""
_MARGIN = 2
_PREFIXES = (4, 6, 10, 20)
_PATTERNS = {
    "number": re.compile(r"\d+([.,]\d+)*"),
    "year": re.compile(r"(19|20)\d\d"),
    "ordinal": re.compile(r"\d+(st|nd|rd|th)", re.IGNORECASE),
    "time": re.compile(r"\d\d?(:\d\d|(:\d\d)?[ap]m)", re.IGNORECASE),
    "digit": re.compile(r".*\d.*"),
    "compound": re.compile(r"\w+([-/'’]\w+)+"),
    "punctuation": re.compile(r"\W+"),
}


def sentence_features(words: Sequence[str], paths: Sequence[str]) -> list[list[str]]:
    """`paths` holds each word's Brown bit path, or ""."""
    padded = [*["<s>"] * _MARGIN, *(word.casefold() for word in words), *["</s>"] * _MARGIN]
    # Interned, because a large training set repeats the same few strings millions of times.
    return [
        list(map(sys.intern, ("bias", *_ngrams(padded, at + _MARGIN), *_shapes(word), *_clusters(paths, at))))
        for at, word in enumerate(words)
    ]


def _ngrams(padded: list[str], at: int) -> Iterator[str]:
    return (f"{step},{size}={' '.join(padded[at + step : at + step + size])}" for step, size in _WINDOWS)


def _shapes(word: str) -> Iterator[str]:
    yield from (name for name, pattern in _PATTERNS.items() if pattern.fullmatch(word))
    if word[:1].isupper():
        yield "capitals" if word.isupper() else "capital"


def _clusters(paths: Sequence[str], at: int) -> Iterator[str]:
    for near in range(max(at - 1, 0), min(at + 2, len(paths))):
        if paths[near]:
            yield from (f"brown{near - at},{bits}={paths[near][:bits]}" for bits in _PREFIXES)
