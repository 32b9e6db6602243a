"""The rules for characters: what a token is, and which differences between letters are ignored.

Lists are folded by Polars (`keys.py`) and running text by Python (`words.py`), and both take their rules from here. So
each pattern is in the syntax that Rust's regex crate shares with the `regex` package, where && and -- combine classes.
"""

import functools
import html
import html.entities
import re
import unicodedata

SPACELESS_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD_CHARACTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{SPACELESS_SCRIPTS}]]"
NAME_SYMBOLS = r"!?*%@^~/\\|<>"
"""Punctuation that can be a name when it stands alone, as the band !!! does."""

TOKEN = "|".join(
    [
        rf"[[\p{{L}}\p{{N}}]&&[{SPACELESS_SCRIPTS}]]\p{{M}}*",  # One character of a script that has no spaces.
        rf"[$+=]?{_WORD_CHARACTER}+(?:\${_WORD_CHARACTER}+)*[+#$]*",  # A word, with the symbols of C++, Ke$ha and +44.
        rf"[{NAME_SYMBOLS}+#$=]{{2,}}",  # A name made of symbols.
        r"\p{So}",  # A picture, such as ★.
    ]
)
PUNCTUATION_ON_A_WORD = rf"\b[{NAME_SYMBOLS}]+|[{NAME_SYMBOLS}]+\b|\b[+#=]\b"

APOSTROPHE = "['’‘ʼ`´]"
IGNORED_CHARACTERS = r"['’‘ʼʻ`´׳™®©\u0640\ufe00-\ufe0f[\p{Cf}--\u200b]]"
"""These vanish without splitting a word: apostrophes, trademark signs, the Arabic tatweel and format controls."""

SENTENCE_MARK = "[.!?;…。｡！？；؟؛۔।॥։።\u037e]"
"""The semicolon is among these, as it is the question mark of Greek."""

OPTIONAL_MARKS = (
    r"([\p{Arabic}\p{Hebrew}])[\u064b-\u0652\u0670[\p{Hebrew}&&\p{M}]]+",  # Vowel points.
    r"([\p{Latin}\p{Greek}])\p{M}+",
    r"([\u0627\u0648\u06d5])[\u0653-\u0655]",  # The hamza on an alef, a waw or a heh.
    r"([еЕ])\u0308",  # The dots of ё.
    r"([\p{Cyrillic}--[гкГК]])[\u0300\u0301]",  # Stress. Macedonian's ѓ and ќ are letters of their own.
    r"([\p{Devanagari}\p{Gurmukhi}])[\u093c\u0a3c]",  # The nukta.
)
"""What folding the accents removes from decomposed text, in order. Each pattern captures the letter that stays."""

_PLAIN_LOWER_CASE = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
_PLAIN_UPPER_CASE = {letter.upper(): plain.title() for letter, plain in _PLAIN_LOWER_CASE.items()}
PLAIN_LATIN_LETTERS = _PLAIN_UPPER_CASE | _PLAIN_LOWER_CASE
"""The accented letters that Unicode does not decompose into a plain letter and an accent."""

PLAIN_LETTERS = PLAIN_LATIN_LETTERS | {"ة": "ه", "ۃ": "ه", "ە": "ه", "ى": "ي", "ٱ": "ا", "ँ": "ं"}
"""Those, and the letters of other scripts that writers often replace with a plainer one."""

_KEYBOARD_VARIANTS = {"ی": "ي", "ک": "ك", "ہ": "ه"}
"""Persian and Urdu keyboards give these for letters that look the same on an Arabic one."""
_CODES_WITH_DIGITS = range(0x600, 0x1A00)

HTML_ESCAPE = r"&(?:amp;)*(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});"
"""Such as &eacute; or &#39;, and &amp;#39; in text that was escaped twice."""


@functools.cache
def same_characters() -> dict[str, str]:
    """Return the characters that every list takes for another: a keyboard's variant of a letter, or any digit."""
    digits = filter(str.isdecimal, map(chr, _CODES_WITH_DIGITS))
    return _KEYBOARD_VARIANTS | {digit: str(unicodedata.decimal(digit)) for digit in digits}


def unescape(text: str) -> str:
    """Return the text with each `HTML_ESCAPE` as its character."""
    return re.sub(HTML_ESCAPE, _escaped_character, text)


def _escaped_character(escape: re.Match[str]) -> str:
    # `html.unescape` alone would also read the start of an unknown name, and turn "&notes;" into "¬es;".
    *_, name = escape[0][1:-1].split(";")
    if name.startswith("#"):
        return html.unescape(f"&{name};")
    return html.entities.html5.get(f"{name};") or html.entities.html5.get(f"{name.lower()};") or f"&{name};"
