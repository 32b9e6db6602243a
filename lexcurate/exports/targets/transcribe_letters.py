"""How Amazon Transcribe wants a phrase spelled: in its language's letters, with hyphens, and dots in acronyms.

One character outside the language's set fails the whole vocabulary, so in doubt a letter is left out.
"""

import unicodedata

import regex

from lexcurate.text.characters import PLAIN_LATIN_LETTERS
from lexcurate.text.languages import commonest_words

_BOTH_CASES = "a-zA-Z'"
_SOUTH_SLAVIC = "a-zćčđšž"
LETTERS = {
    "bg": "a-zа-ъьюя",
    "ca": "a-zàçèéíïòóúüŀ",
    "cs": "a-záéíóúýčďěňřšťůž",
    "da": "a-zA-ZÅÆØåæéø",
    "de": f"{_BOTH_CASES}äöüßÄÖÜ",
    "el": "a-zΐά-όώ",
    "en": _BOTH_CASES,
    "es": f"{_BOTH_CASES}ÁÉÍÓÚÑáéíóúñü",
    "fa": "ء-ؤئابت-غف-وپچژکگی",
    "fi": "a-zäåöšž",
    "fr": f"{_BOTH_CASES}ÀÂÇÈÉÊËÎÏÔÖÙÛÜàâçèéêëîïôöùûü",
    "he": "א-ת",
    "hi": "\u0901-\u0903अ-ऋएऐऑओ-नप-रलव-ह\u093e-\u0943\u0945\u0947-\u0949\u094b-\u094d",
    "hu": "a-záéíóöúüőű",
    "id": _BOTH_CASES,
    "is": "a-záéðíóúýþæö",
    "it": f"{_BOTH_CASES}ÀÄÇÈÉÊËÌÒÙÜàäçèéêëìòùü",
    "ja": "ぁ-んァ-ヶー々一-鿿",
    "ko": "가-힣",
    "lt": "a-ząčęėįšųūž",
    "lv": "a-zāčēģīķļņšūž",
    "nb": "a-zåæø",
    "nl": f"{_BOTH_CASES}àáâäçèéêëìíîïñòóôöùúûü",
    "pl": "a-zóąćęłńśźż",
    "pt": f"{_BOTH_CASES}ÀÁÂÃÄÇÈÉÊËÍÑÓÔÕÖÚÜàáâãäçèéêëíñóôõöúü",
    "ro": "a-zăâîșțşţ",
    "ru": "а-яё'",
    "sh": _SOUTH_SLAVIC,
    "sl": "a-zčšž",
    "sk": "a-záäčďéíĺľňóôŕšťúýž",
    "sv": f"{_BOTH_CASES}ÄÅÖäåö",
    "tr": f"{_BOTH_CASES}ÇÖÜĞİŞâäçèéêíîóöûüğışšž",
    "uk": "a-zа-щьюяєіїґ",
    "vi": f"{_BOTH_CASES}À-ÃÈ-ÊÌÍÒ-ÕÙÚÝà-ãè-êìíò-õùúýĂăĐđĨĩŨũƠơƯưẠ-ỹ",
    "zh": "一-鿿",
}
"""The inside of a character class, by wordfreq's code for the language."""
UNLISTED_CHARACTERS = ("ja", "zh")
"""Amazon gives the sets of these languages as long files, which may lack a rare character of the ranges above."""
_FALLBACK = "a-z"

_INITIALS = regex.compile(r"(?P<word>\p{L}*\p{Ll})?(?P<initials>\p{Lu}+)(?P<plural>'?s)?")
_VOWEL = regex.compile(r"[AEIOUY]|[^A-Z]")
_LONGEST_INITIALS = 3
"""A longer word in capitals is said as a word if it has a vowel, as NASA is."""
_COMMON_WORDS = 500
_ONE_LETTER_WORDS = 40
"""A letter is a word of its own if it is among so many of the language's commonest."""
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Hebrew}\p{Arabic}\p{Devanagari}]\p{M}*)\p{M}|^\p{M}")
_PLAIN = {"ß": "ss", "'": "", "\u200c": "", **PLAIN_LATIN_LETTERS}


class Speller:
    """Spells the spoken forms of one language."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._is_allowed = regex.compile(f"[{LETTERS.get(language, _FALLBACK)}]*").fullmatch

    def spell(self, spoken: str) -> str | None:
        """Return a spoken form as a Phrase, or None if it has a letter that nothing in the set stands in for."""
        words = spoken.split(" ")
        is_in_capitals = spoken.isupper() and len(words) > 1 and max(map(len, words)) > _LONGEST_INITIALS
        parts = [part for word in words for part in self._split_initials(word, is_in_capitals)]

        phrase = ""
        for index, part in enumerate(parts):
            letters = [self._nearest_letter(letter) for letter in part.removesuffix(".")]
            if None in letters:
                return None
            word = "".join(filter(None, letters)).strip("'")
            is_initial = part.endswith(".") or self._is_said_as_a_letter(parts, index)
            if is_initial and len(word) == 1 and word.isascii():
                phrase += f"{word}." if phrase.endswith(".") else f"-{word}."
            elif word:
                phrase += f"-{word}"
        return phrase.removeprefix("-") or None

    def _split_initials(self, word: str, is_in_capitals: bool) -> list[str]:
        """Return a word whole, or in parts of which each initial ends in a dot: DynamoDB is Dynamo, D. and B."""
        found = _INITIALS.fullmatch(word)
        if not found:
            return [word]
        initials = found["initials"]
        if len(word) == 1 or (len(initials) == 1 and not found["word"]):
            return [word]
        may_be_a_word = is_in_capitals or len(initials) > _LONGEST_INITIALS or self._is_common(initials, _COMMON_WORDS)
        if may_be_a_word and len(initials) > 1 and _VOWEL.search(initials):
            return [word]
        return [*filter(None, [found["word"]]), *(f"{letter}." for letter in initials), *"s" * bool(found["plural"])]

    def _is_said_as_a_letter(self, parts: list[str], index: int) -> bool:
        """Return whether a part is a lone capital that is beside another, or is no word as the English A and I are."""
        if not _is_a_capital(parts[index]):
            return False
        neighbours = parts[max(index - 1, 0) : index] + parts[index + 1 : index + 2]
        is_a_word = self._is_common(parts[index], _ONE_LETTER_WORDS)
        return not is_a_word or any(map(_is_a_capital, neighbours))

    def _is_common(self, word: str, count: int) -> bool:
        return self._language in LETTERS and word.lower() in commonest_words(self._language, count)

    def _nearest_letter(self, letter: str) -> str | None:
        plain = _PLAIN.get(letter, _ACCENT.sub("", unicodedata.normalize("NFD", letter)))
        return next(filter(self._is_allowed, [letter, letter.lower(), plain, plain.lower()]), None)


def _is_a_capital(part: str) -> bool:
    return len(part) == 1 and part.isupper()
