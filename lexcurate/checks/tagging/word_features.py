"""What the tagger knows of a word without any lexicon: the n-grams around it, its shape, and Brown clusters."""

import re
import sys
from collections.abc import Iterator, Sequence

_NGRAMS = ((-2, 1), (-1, 1), (0, 1), (1, 1), (2, 1), (-2, 2), (-1, 2), (0, 2), (1, 2), (-2, 3), (-1, 3), (0, 3))
"""Where each n-gram starts, relative to the word, and its length: all up to trigrams, within two words either side."""
_PADDING = 2
_PATH_PREFIX_BITS = (4, 6, 10, 20)
_SHAPES = {
    "number": re.compile(r"\d+([.,]\d+)*"),
    "year": re.compile(r"(19|20)\d\d"),
    "ordinal": re.compile(r"\d+(st|nd|rd|th)", re.IGNORECASE),
    "time": re.compile(r"\d\d?(:\d\d|(:\d\d)?[ap]m)", re.IGNORECASE),
    "digit": re.compile(r".*\d.*"),
    "compound": re.compile(r"\w+([-/'’]\w+)+"),
    "punctuation": re.compile(r"\W+"),
}

SentenceFeatures = list[list[str]]
"""The names of the features that each word of a sentence has."""


def sentence_features(words: Sequence[str], bit_paths: Sequence[str]) -> SentenceFeatures:
    """Return the features of each word. `bit_paths` has each word's Brown bit path, or ""."""
    padded = ["<s>"] * _PADDING + [word.casefold() for word in words] + ["</s>"] * _PADDING
    features = []
    for index, word in enumerate(words):
        names = ["bias", *_ngrams(padded, index + _PADDING), *_shapes(word), *_clusters(bit_paths, index)]
        # Interned, because a large training set repeats the same few strings millions of times.
        features.append([sys.intern(name) for name in names])
    return features


def _ngrams(padded: list[str], index: int) -> Iterator[str]:
    for offset, length in _NGRAMS:
        start = index + offset
        yield f"{offset},{length}={' '.join(padded[start : start + length])}"


def _shapes(word: str) -> Iterator[str]:
    for name, pattern in _SHAPES.items():
        if pattern.fullmatch(word):
            yield name
    if word[:1].isupper():
        yield "capitals" if word.isupper() else "capital"


def _clusters(bit_paths: Sequence[str], index: int) -> Iterator[str]:
    """Yield coarse and fine clusters of the word and of its two neighbours."""
    for neighbour in range(max(index - 1, 0), min(index + 2, len(bit_paths))):
        if path := bit_paths[neighbour]:
            for bits in _PATH_PREFIX_BITS:
                yield f"brown{neighbour - index},{bits}={path[:bits]}"
