"""What is attached to a word, and is no part of the name in it: an article, a possessive or a particle.

The rules go by a word's script and not by the workspace's language, as names from one language turn up in another.
The words themselves come from libraries: function words from stopwordsiso, and frequencies from wordfreq.
"""

import functools
import itertools
import unicodedata
from typing import NamedTuple

import regex

from lexcurate.text.characters import APOSTROPHE
from lexcurate.text.languages import ENGLISH, cardinals, commonest_words, zipf_by_word

_APOSTROPHE = regex.compile(APOSTROPHE)
_ELIDING_LANGUAGES = ("fr", "it", "ca")
_ELIDED_VOWELS = "aeo"
_STARTS_WITH_A_VOWEL_SOUND = regex.compile(r"(?i)[aeiouyhæœ0-9].")
_SUFFIX = regex.compile(r"(?<=[\p{Latin}\p{M}\d].)(?:\p{Latin}[\p{Latin}\p{M}]{0,15}|\p{Cyrillic}{1,4})")
"""Russian declines a name in Latin letters so, as in "iPhone'а". In a Cyrillic word, an apostrophe is part of it."""
_NAME_AND_CASE_ENDING = regex.compile(r"\p{Lu}\p{Ll}{2,}'\p{Ll}{1,2}")
"""The Turkish "Dell'in" only looks like Italian."""
_GRAMMAR_WORDS = 60
"""So many of a language's commonest words are grammar, as the "est" of "c'est" is, and never a name."""
_ORDINARY_WORDS = 30_000

_SEMITIC_PREFIXES = regex.compile("[وف]?[بكکل]|[وف]|ו?(?:כ?ש)?[בכלמ]?ה?")
"""Arabic and Hebrew join their one-letter conjunctions and prepositions, in that order, to the next word."""
_LONGEST_PREFIX = 4
_SEMITIC_SCRIPTS = {"ARABIC": ("ar", "fa"), "HEBREW": ("he",)}
_VOWEL_POINTS = regex.compile(r"\p{M}")
_MOST_ZIPF_OVER_THE_STEM = 1.0
"""A word that is ten times as common as the rest of it only happens to start with such a letter."""

_PARTICLE_ZIPF = 5.5
"""wordfreq counts Korean particles as words of their own, and they are among its commonest."""
_LONG_PARTICLE_ZIPF = 5.2
_LATER_PARTICLE_ZIPF = 5.9
_LONGEST_PARTICLES = 4

_SHORTEST_STEM = 2
_UNKNOWN_ZIPF = 2.5
"""The tables go down to 3 on the Zipf scale, which is log₁₀ of a word's uses in a billion words."""


class Stem(NamedTuple):
    """A word without something that is attached to it. It is written at `word[start:end]`."""

    text: str
    start: int
    end: int


def is_contracted(word: str) -> bool:
    """Return whether an apostrophe joins two words into this one, as in "she'll" and "l'ange"."""
    return _is_listed_contraction(word) or _ends_in_a_verb(word) or _elided_stem(word) is not None


def stems_of(word: str) -> list[Stem]:
    """Return each way in which a name could be part of a word. Only one end is cut off at a time."""
    if _APOSTROPHE.search(word):
        return _stems_at_an_apostrophe(word)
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


@functools.cache
def number_word_pairs() -> frozenset[tuple[str, str]]:
    """Return the pairs of English words that are one number when they are side by side, such as "twenty five"."""
    small = [*range(1, 20), *range(20, 100, 10)]
    numbers = [*range(21, 100), *(100 + number for number in small), *(1000 + number for number in small)]
    numbers += [number * scale for number in small for scale in (100, 1000, 1_000_000)]
    spelled = (regex.split("[ -]", cardinals(number, ENGLISH)[0]) for number in numbers)
    return frozenset(pair for words in spelled for pair in itertools.pairwise(words))


def _is_listed_contraction(word: str) -> bool:
    return _APOSTROPHE.search(word) is not None and _APOSTROPHE.sub("'", word.lower()) in function_words("en", "fr")


def _ends_in_a_verb(word: str) -> bool:
    """Return whether a word ends as "who're" and "that'd" do. An 's is left out, as that is mostly a possessive."""
    *before, ending = _APOSTROPHE.split(word.lower())
    return bool(before) and ending != "s" and ending in _contracted_verbs()


@functools.cache
def _contracted_verbs() -> frozenset[str]:
    return frozenset(word.removeprefix("you'") for word in function_words(ENGLISH) if word.startswith("you'"))


def _stems_at_an_apostrophe(word: str) -> list[Stem]:
    if _is_listed_contraction(word):
        return []
    plain = _APOSTROPHE.sub("'", word)
    prefix, _, rest = plain.partition("'")
    is_possessive = plain.lower().endswith("'s")
    if not is_possessive and plain.lower() in commonest_words(ENGLISH, _ORDINARY_WORDS):
        return []  # Such as "Qur'an".
    if prefix.islower() and rest[:1].isupper():  # Only a name has a capital there, as in "sant'Ambrogio".
        return [Stem(word[len(prefix) + 1 :], len(prefix) + 1, len(word))]

    elided = _elided_stem(word)
    if elided and not _NAME_AND_CASE_ENDING.fullmatch(plain):
        is_grammar = any(rest in commonest_words(language, _GRAMMAR_WORDS) for language in _ELIDING_LANGUAGES)
        return [] if is_grammar else [elided]
    if prefix.islower() and len(prefix) <= _SHORTEST_STEM and not is_possessive:
        return []  # Such as "ma'am" and "ne'er".
    stem = _stem_before_a_suffix(word)
    return [stem] if stem else []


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
    if (end >= _SHORTEST_STEM or word[:end].isdecimal()) and _SUFFIX.fullmatch(word, end + 1):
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
    for length in range(1, min(_LONGEST_PARTICLES, len(syllables) - 1) + 1):
        if _are_particles(syllables[-length:]):
            stem = "".join(syllables[:-length])
            stems.append(Stem(stem, 0, len(stem)))
    return stems


def _are_particles(syllables: list[str]) -> bool:
    """Return whether some syllables are a Korean particle, and then any that can follow one."""
    return any(
        _zipf("".join(syllables[:length]), "ko") >= (_PARTICLE_ZIPF if length == 1 else _LONG_PARTICLE_ZIPF)
        and _are_later_particles(syllables[length:])
        for length in range(1, len(syllables) + 1)
    )


def _are_later_particles(syllables: list[str]) -> bool:
    return not syllables or any(
        _zipf("".join(syllables[:length]), "ko") >= _LATER_PARTICLE_ZIPF and _are_later_particles(syllables[length:])
        for length in range(1, len(syllables) + 1)
    )


def _script_of(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def _zipf(word: str, language: str) -> float:
    return zipf_by_word(language).get(unicodedata.normalize("NFC", word), _UNKNOWN_ZIPF)
