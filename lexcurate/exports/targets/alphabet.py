"""A model's tokens.txt, and how a spoken form is spelled so that the model's tokens can hold it."""

import functools
import unicodedata
from pathlib import Path

import polars as pl
import regex

from lexcurate.core.errors import error_at
from lexcurate.exports.targets.base import Speech
from lexcurate.exports.targets.inner_phrases import find_inner_phrases
from lexcurate.sources.lines import iter_lines
from lexcurate.text.characters import PLAIN_LATIN_LETTERS, SPACELESS_SCRIPTS

_WORD_START = "▁"
_SPACES = {"", "|", "<space>", "<sp>"}
"""What a model of characters calls the space. A line with only an id is that of the space itself."""
_MOST_TOKENS = 1_000_000
_LINE = regex.compile(r"\s*(?:(?P<token>\S+)\s+)?-?[0-9]+(?:\.[0-9]+)?(?:e-?[0-9]+)?\s*")
_SPECIAL = regex.compile(r"<.+>|\[.+\]|#[0-9]+")
_BYTES = {f"<0x{byte:02X}>" for byte in range(0x80, 0xC0)}
"""With these a model falls back on the bytes of any character that it lacks."""
_PHONES = ({"AA", "AE", "IY", "UW"}, {"AA1", "AE1", "IY1", "UW1"}, {"ə", "ɪ", "ʃ"}, {"zh", "ch", "sh", "ǎo", "iàn"})
"""Tokens that tell ARPAbet, with and without stress, the IPA and pinyin."""
_SPACELESS = regex.compile(rf"[{SPACELESS_SCRIPTS}]")
_PART = regex.compile(rf"[{SPACELESS_SCRIPTS}]+|[^{SPACELESS_SCRIPTS}]+")
_RARE_CASE = 0.1
"""A model is in one case if less than this share of its cased tokens are in the other."""
_SPELLED_OUT = {"ß": "ss", "ẞ": "SS", **PLAIN_LATIN_LETTERS}
_GERMAN_UMLAUTS = {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"}
_OPTIONAL_ACCENT = regex.compile(r"[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}ёЁ]")
"""Elsewhere a mark makes another sound, as it does in й and が."""
_MARK = regex.compile(r"\p{M}")
_OPTIONAL_MARK = regex.compile(r"[\u0300-\u036f\u064b-\u0652\u0670\u0591-\u05c7]")


def speech_for_model(tokens: Path, language: str, *, for_hot_words: bool = False) -> Speech:
    """Return how to make phrases for a model. Its tokens are read only when one is spelled."""

    @functools.cache
    def alphabet() -> Alphabet:
        return Alphabet(tokens, language)

    def remarks(tried: int, unspelled: int) -> list[str]:
        advice = "Are these the tokens of a model that writes the lists' script?"
        if unspelled == tried > 0:
            raise error_at(tokens, None, f"can spell none of the entries. {advice}")
        if unspelled > tried / 2:
            return [f"{tokens.name} can spell only {tried - unspelled:,} of the best {tried:,} entries. {advice}"]
        return []

    def spell(phrases: pl.Series) -> pl.Series:
        return alphabet().spell(phrases)

    def find_inner(phrases: pl.Series) -> pl.DataFrame:
        return find_inner_phrases(phrases, ends_mid_word=alphabet().has_only_letters)

    return Speech(spell=spell, remarks=remarks, find_inner=find_inner if for_hot_words else None)


class Alphabet:
    """The tokens of a model: word pieces that start a word with ▁, or characters."""

    def __init__(self, path: Path, language: str) -> None:
        tokens = _read_tokens(path)
        self._pieces = {token for token in tokens if token and not _SPECIAL.fullmatch(token)}
        self._characters = set("".join(self._pieces))
        self._longest = max(map(len, self._pieces), default=0)
        self._has_word_pieces = _WORD_START in self._characters
        self._has_bytes = self._has_word_pieces and tokens >= _BYTES
        self._has_spaces = self._has_word_pieces or bool(tokens & _SPACES)
        self.has_only_letters = self._longest == 1
        self._language = language
        self._case = _case_of(self._pieces)
        self._spell_word = functools.cache(self._spell_new_word)

        has_own_letters = self._has_word_pieces and self._longest > 3
        if not has_own_letters and any(phones <= tokens for phones in _PHONES):
            problem = "holds phones, and hot words are spelled in letters."
            raise error_at(path, None, f"{problem} Name the tokens.txt of a model of word pieces or characters.")

    def spell(self, phrases: pl.Series) -> pl.Series:
        """Return spoken forms in the model's case and letters, or null for those that its tokens cannot hold."""
        return pl.Series([self._spell_phrase(phrase) for phrase in phrases], dtype=pl.String)

    def _spell_phrase(self, phrase: str) -> str | None:
        words = [self._spell_word(word) for word in phrase.split(" ")]
        return None if None in words else " ".join(filter(None, words)) or None

    def _spell_new_word(self, word: str) -> str | None:
        """Return a word with as few changes as the model needs. A change of script starts a new word."""
        parts = []
        for part in _PART.findall(self._in_case(word)):
            spelled = self._nearest_spelling(part.strip("'"))
            if spelled is None:
                return None
            # With no word pieces, sherpa-onnx looks a run of letters up as one token.
            parts.append(spelled if self._has_spaces or _SPACELESS.match(spelled) else " ".join(spelled))
        return " ".join(filter(None, parts))

    def _nearest_spelling(self, word: str) -> str | None:
        if self._can_hold(word):
            return word
        folded = "".join(map(self._nearest_letter, word))
        # The model may have a letter only inside other pieces than this word's.
        plain = "".join(map(self._plain_letter, word))
        candidates = filter(self._can_hold, [folded, plain, plain.replace("'", "")])
        # Bytes can hold any letter, but a model hardly ever writes one that way.
        return next(candidates, folded if self._has_bytes else None)

    def _in_case(self, text: str) -> str:
        if self._language == "tr" and self._case and {"İ", "ı"} & self._characters:
            text = text.replace("i", "İ") if self._case == "upper" else text.replace("I", "ı").replace("İ", "i")
        if self._case == "upper":
            sharp_s = next((letter for letter in "ẞß" if letter in self._characters), "SS")
            return sharp_s.join(part.upper() for part in text.split("ß"))
        return text.replace("İ", "i").lower() if self._case == "lower" else text

    def _nearest_letter(self, letter: str) -> str:
        """Return a letter itself if the model has it, or else what stands in for it."""
        if letter in self._characters:
            return letter
        if letter == "'":
            return "’" if "’" in self._characters else ""
        plain = self._plain_letter(letter)
        if self._case is None and not self._characters.issuperset(plain):
            plain = plain.swapcase()
        return plain if self._characters.issuperset(plain) else letter

    def _plain_letter(self, letter: str) -> str:
        if self._language == "de" and letter in _GERMAN_UMLAUTS:
            return self._in_case(_GERMAN_UMLAUTS[letter])
        if _OPTIONAL_MARK.match(letter):
            return ""
        if _OPTIONAL_ACCENT.match(letter):
            letter = _MARK.sub("", unicodedata.normalize("NFD", letter))
        return self._in_case(_SPELLED_OUT[letter]) if letter in _SPELLED_OUT else letter

    def _can_hold(self, word: str) -> bool:
        """Return whether every way of cutting a word into tokens reaches its end.

        One way is not enough. sherpa-onnx's encoder takes the best-scoring pieces, even if no piece can follow them.
        """
        has_each_character = self._pieces.issuperset(word)
        if not self._has_word_pieces or (has_each_character and _WORD_START in self._pieces):
            return has_each_character
        if _SPACELESS.match(word):  # Beside word pieces, these are looked up one by one.
            return has_each_character

        text = _WORD_START + word
        starts = {0}
        for start in range(len(text)):
            if start in starts:
                last_end = min(start + self._longest, len(text))
                ends = {end for end in range(start + 1, last_end + 1) if text[start:end] in self._pieces}
                if not ends:
                    return False
                starts |= ends
        return True


def _read_tokens(path: Path) -> set[str]:
    """Return the tokens of a file that has one on each line, with its id or its score."""
    if not path.is_file():
        problem = "is a folder" if path.is_dir() else "does not exist"
        raise error_at(path, None, f"{problem}. --tokens names the tokens.txt of the recogniser's model.")

    tokens = set()
    for number, line in iter_lines(path, "utf-8"):
        if number > _MOST_TOKENS:
            raise error_at(path, None, f"has over {_MOST_TOKENS:,} lines. Name the model's tokens.txt.")
        if not line.strip():
            continue
        fields = _LINE.fullmatch(line)
        if fields is None:
            raise error_at(path, number, "is not a token and its id, as in `▁THE 5`. Name the model's tokens.txt.")
        tokens.add(fields["token"] or "")
    if not tokens:
        raise error_at(path, None, "has no tokens. Name the model's tokens.txt.")
    return tokens


def _case_of(pieces: set[str]) -> str | None:
    """Return "upper" or "lower" for a model that writes in one case, or None."""
    lower = sum(piece != piece.upper() for piece in pieces)
    upper = sum(piece != piece.lower() for piece in pieces)
    # A model that writes both cases has few capitals among its pieces, but it has most of the alphabet.
    if lower < _RARE_CASE * (lower + upper):
        return "upper"
    letters = set("".join(pieces))
    capitals = sum(letter.isupper() and letter.lower() in letters for letter in letters)
    return "lower" if capitals < _RARE_CASE * sum(letter.islower() for letter in letters) else None
