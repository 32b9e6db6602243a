"""What is attached to a word, and is no part of the name in it: an article, a possessive or a particle.

The rules go by a word's script and not by the workspace's language, as names from one language turn up in another.
The words themselves come from libraries: function words from stopwordsiso, and frequencies from wordfreq.
"""

import functools
import math
import unicodedata
from typing import NamedTuple

import regex

from lexcurate.text.characters import APOSTROPHE

_APOSTROPHE = regex.compile(APOSTROPHE)
_ELIDING_LANGUAGES = ("fr", "it", "ca")
_ELIDED_VOWELS = "aeo"
_STARTS_WITH_A_VOWEL_SOUND = regex.compile(r"(?i)[aeiouyhæœ0-9].")
_SUFFIX = regex.compile(r"\p{Latin}{1,12}")

_SEMITIC_PREFIXES = regex.compile("[وف]?[بكکل]|[وف]|ו?(?:כ?ש)?[בכלמ]?ה?")
"""Arabic and Hebrew join their one-letter conjunctions and prepositions, in that order, to the next word."""
_LONGEST_PREFIX = 4
_SEMITIC_SCRIPTS = {"ARABIC": ("ar", "fa"), "HEBREW": ("he",)}
_VOWEL_POINTS = regex.compile(r"\p{M}")
_MOST_ZIPF_OVER_THE_STEM = 1.0
"""A word that is ten times as common as the rest of it only happens to start with such a letter."""

_PARTICLE_ZIPF = 5.5
"""wordfreq counts Korean particles as words of their own, and they are among its commonest."""
_SECOND_PARTICLE_ZIPF = 6.4
_LONGEST_PARTICLES = 4

_SHORTEST_STEM = 2


class Stem(NamedTuple):
    """A word without something that is attached to it. It is written at `word[start:end]`."""

    text: str
    start: int
    end: int


def is_contracted(word: str) -> bool:
    """Return whether an apostrophe joins two words into this one, as in "she'll" and "l'ange"."""
    return _is_listed_contraction(word) or _elided_stem(word) is not None


def stems_of(word: str) -> list[Stem]:
    """Return each way in which a name could be part of a word. Only one end is cut off at a time."""
    if _APOSTROPHE.search(word):
        if _is_listed_contraction(word):
            return []
        stem = _elided_stem(word) or _stem_before_a_suffix(word)
        return [stem] if stem else []
    if word.isascii():
        return []
    if _script_of(word[-1]) == "HANGUL":
        return _stems_before_particles(word)
    if languages := _SEMITIC_SCRIPTS.get(_script_of(word[0])):
        return _stems_after_prefixes(word, languages)
    return []


@functools.cache
def function_words(*languages: str) -> frozenset[str]:
    """Return the articles, pronouns, prepositions and the like of some languages, in lower case."""
    import stopwordsiso  # Reads all its lists as it is imported, which most runs never need.

    return frozenset(stopwordsiso.stopwords(languages))


def _is_listed_contraction(word: str) -> bool:
    return _APOSTROPHE.search(word) is not None and _APOSTROPHE.sub("'", word.lower()) in function_words("en", "fr")


def _elided_stem(word: str) -> Stem | None:
    """Return what follows a function word that has lost its last vowel: "Orléans" in "d'Orléans"."""
    apostrophe = _APOSTROPHE.search(word)
    if apostrophe is None:
        return None
    prefix = word[: apostrophe.start()].lower()
    rest = word[apostrophe.end() :]
    is_elided = any(prefix + vowel in function_words(*_ELIDING_LANGUAGES) for vowel in _ELIDED_VOWELS)
    if prefix and is_elided and _STARTS_WITH_A_VOWEL_SOUND.match(unicodedata.normalize("NFD", rest)):
        return Stem(rest, apostrophe.end(), len(word))
    return None


def _stem_before_a_suffix(word: str) -> Stem | None:
    """Return what comes before a possessive or a case ending: "Quill" in "Quill's", and "İzmir" in "İzmir'de"."""
    suffix = _APOSTROPHE.split(word)[-1]
    end = len(word) - len(suffix) - 1
    if end >= _SHORTEST_STEM and _SUFFIX.fullmatch(unicodedata.normalize("NFC", suffix)):
        return Stem(word[:end], 0, end)
    return None


def _stems_after_prefixes(word: str, languages: tuple[str, ...]) -> list[Stem]:
    letter_offsets = [offset for offset, character in enumerate(word) if not _VOWEL_POINTS.match(character)]
    letters = _VOWEL_POINTS.sub("", word)
    stems = []
    for length in range(1, min(_LONGEST_PREFIX, len(letters) - _SHORTEST_STEM) + 1):
        if not _SEMITIC_PREFIXES.fullmatch(letters[:length]):
            continue
        start = letter_offsets[length]
        # After the preposition ل, the article ال loses its alef.
        lost_letters = ["", "ا"] if letters[length - 1 : length + 1] == "لل" else [""]
        for lost in lost_letters:
            whole_zipf = max(_zipf(letters, language) for language in languages)
            stem_zipf = max(_zipf(lost + letters[length:], language) for language in languages)
            if whole_zipf <= stem_zipf + _MOST_ZIPF_OVER_THE_STEM:
                stems.append(Stem(lost + word[start:], start, len(word)))
    return stems


def _stems_before_particles(word: str) -> list[Stem]:
    syllables = regex.findall(r"\X", word)  # A syllable may be saved as its separate letters.
    if _zipf("".join(syllables), "ko") > _UNKNOWN_ZIPF:
        return []  # It is a word in its own right, whatever it ends in.
    stems = []
    for length in range(1, min(_LONGEST_PARTICLES, len(syllables) - _SHORTEST_STEM) + 1):
        if _are_particles(syllables[-length:]):
            stem = "".join(syllables[:-length])
            stems.append(Stem(stem, 0, len(stem)))
    return stems


def _are_particles(syllables: list[str]) -> bool:
    """Return whether some syllables are one Korean particle, or one and then a second."""
    if _zipf("".join(syllables), "ko") >= _PARTICLE_ZIPF:
        return True
    *first, second = syllables
    return _zipf("".join(first), "ko") >= _PARTICLE_ZIPF and _zipf(second, "ko") >= _SECOND_PARTICLE_ZIPF


def _script_of(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


_UNKNOWN_ZIPF = 2.5
"""The tables go down to 3 on the Zipf scale, which is log₁₀ of a word's uses in a billion words."""


def _zipf(word: str, language: str) -> float:
    share = _word_shares(language).get(unicodedata.normalize("NFC", word))
    return math.log10(share) + 9 if share else _UNKNOWN_ZIPF


@functools.cache
def _word_shares(language: str) -> dict[str, float]:
    import wordfreq  # Slow to import, and only these scripts need it here.

    return wordfreq.get_frequency_dict(language, "small")
