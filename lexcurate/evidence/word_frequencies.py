"""How common each word is in the language at large, from the tables of the wordfreq package.

Frequencies are on the Zipf scale, which is log₁₀ of a word's uses in a billion words: "the" is near 8, "play" is 5.6,
and a rare name is 2. For a language that wordfreq lacks, the logs themselves stand in for the language.
"""

import functools
import itertools
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather
from lexcurate.core.errors import LexcurateError
from lexcurate.evidence.spaceless_words import SpacelessWords, build_spaceless_words
from lexcurate.evidence.word_counts import WORD_ID_COUNT, WordCounts, tokenize_to_ids, word_ids
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import read_array, read_json, write_arrays, write_json
from lexcurate.text.languages import BANDS_PER_UNIT, ENGLISH, ZIPF_OF_ALL_WORDS, read_word_bands, wordfreq_files
from lexcurate.text.tokens import Tokens, tokenize

NO_LANGUAGE = "none"
RAREST = 1.0
"""The Zipf frequency of a word that is not in the table."""
ZIPF_EVERYDAY = 4
"""From here up, a word is an everyday one."""
ZIPF_FUNCTION_WORD = 5.3
"""Above this, a phrase starts to count as a function word."""
LEAST_TEXT_SIZE = 1e5
"""In words. A shorter text is taken to be this long, or a word that it happens to have would seem common."""
_STEPS_PER_UNIT = 25
"""A frequency is stored in one byte, as a number of steps."""

# The share of the logs' words that must be everyday words of a language for it to be chosen.
_SHARE_FOR_THE_DEFAULT = 0.5
_SHARE_FOR_THE_DEFAULT_IF_SHORT = 0.95
_SHARE_FOR_THE_BEST_FIT = 0.25
_ZIPF_OF_OTHER_WORDS = 3
_LOG_ODDS_OF_THE_DEFAULT = 1.5
"""In powers of ten. A line or two must be this much likelier in another language to be taken for it."""
_WORDS_IN_A_SHORT_LOG = 200
"""In so few words, some names and numbers are enough to make any language look like English."""

# wordfreq has no entries for single numbers, which are everyday words in a log.
_NUMBERS_ADDED = 3000
_LARGEST_SMALL_NUMBER = 100
_SMALL_NUMBER_ZIPF = 5
_OTHER_NUMBER_ZIPF = 4

# When the logs stand in for the language, a word seen once or twice says little.
_COUNT_DISCOUNT = 2
_LEAST_COUNT = 1e-3

_LEAST_SHARE = 1e-20
_FROM_THE_LOGS_FILE = "from-the-logs"


def zipf_of(shares: Array) -> Array:
    """Return the Zipf frequency of words that have these shares of a text. It is very low for a share of 0."""
    return np.log10(np.maximum(shares, _LEAST_SHARE)) + ZIPF_OF_ALL_WORDS


def share_of(zipf: Array) -> Array:
    """Return the share of a text that words of these Zipf frequencies have."""
    return 10 ** (zipf - ZIPF_OF_ALL_WORDS)


def meeting_by_chance(phrases: Tokens, word_zipf: Array) -> Array:
    """Return the Zipf frequency with which each phrase's words would meet by chance, given that of each word."""
    return phrases.total(word_zipf - ZIPF_OF_ALL_WORDS) + ZIPF_OF_ALL_WORDS


class WordFrequencies:
    """A table of the Zipf frequency of every word id."""

    def __init__(self, folder: Path) -> None:
        self.is_from_the_logs = (folder / _FROM_THE_LOGS_FILE).exists()
        # Words that share an id all get the highest of their frequencies.
        self._steps = np.zeros(WORD_ID_COUNT, np.uint8)
        np.maximum.at(self._steps, read_array(folder, "word_ids"), read_array(folder, "steps"))
        self.spaceless = SpacelessWords.load(folder)
        """The words of a language that is written without spaces, or None for any other."""

    def of(self, words: Array) -> Array:
        """Return the Zipf frequency of each word id, which is at least `RAREST`."""
        return np.maximum(self._steps.take(words) * np.float32(1 / _STEPS_PER_UNIT), np.float32(RAREST))

    def by_chance(self, phrases: Tokens) -> Array:
        """Return the Zipf frequency that each phrase of word ids would have, if its words met by chance.

        Where each character is a token, a phrase may be one word of the language, and is then as common as that is.
        """
        zipf = meeting_by_chance(phrases, self.of(phrases.words))
        return self.spaceless.zipf(phrases, zipf) if self.spaceless else zipf

    def of_texts(self, texts: pl.Series) -> Array:
        """Return `by_chance` for some texts, with 0 for one that has no words."""
        if texts.is_empty():
            return np.empty(0)
        phrases = tokenize_to_ids(texts)
        return np.where(phrases.lengths > 0, self.by_chance(phrases), 0)


def choose_language(cache: Cache, setting: str, log_words_folder: Path) -> str:
    """Return a language's code or "none", for a `language` setting that may also be "auto"."""

    def detect(folder: Path) -> None:
        log_words = WordCounts.load(log_words_folder)
        # The default's table is tried alone first, because a guess reads the table of every language.
        share = _everyday_share(WordFrequencies(language_table(cache, ENGLISH)), log_words)
        is_short = log_words.total < _WORDS_IN_A_SHORT_LOG
        is_english = share >= (_SHARE_FOR_THE_DEFAULT_IF_SHORT if is_short else _SHARE_FOR_THE_DEFAULT)
        write_json(folder / "language.json", ENGLISH if is_english else _guess_language(log_words))

    if setting == "auto":
        return str(read_json(cache.result("language", "logs", log_words_folder, detect) / "language.json"))
    if setting != NO_LANGUAGE and setting not in _language_files():
        codes = ", ".join(sorted(_language_files()))
        raise LexcurateError(f"language must be auto, none or one of {codes}, not {setting!r}.")
    return setting


def choose_word_frequencies(cache: Cache, language: str, log_words_folder: Path) -> Path:
    """Return the folder of the `WordFrequencies` for a result of `choose_language`."""
    if language != NO_LANGUAGE:
        return language_table(cache, language)

    def build(folder: Path) -> None:
        _build_from_logs(folder, WordCounts.load(log_words_folder))

    return cache.result("words", "logs", log_words_folder, build)


def language_table(cache: Cache, language: str) -> Path:
    """Return the folder of the `WordFrequencies` of one of wordfreq's languages."""
    return cache.result("words", language, [], lambda folder: build_word_frequencies(folder, language))


def _language_files() -> dict[str, Path]:
    return wordfreq_files("small") | wordfreq_files("large")


def build_word_frequencies(folder: Path, language: str) -> None:
    """Write the `WordFrequencies` of one of wordfreq's languages, from its large table if it has one."""
    words = _read_wordfreq_file(_language_files()[language])
    table = pl.concat([_with_word_ids(words).select("id", "zipf"), build_spaceless_words(folder, words)])

    numbers = np.arange(_NUMBERS_ADDED)
    number_words = word_ids(tokenize(pl.Series(numbers).cast(pl.String)).words)
    number_zipf = np.where(numbers <= _LARGEST_SMALL_NUMBER, _SMALL_NUMBER_ZIPF, _OTHER_NUMBER_ZIPF)
    _write_table(folder, np.concatenate([table["id"], number_words]), np.concatenate([table["zipf"], number_zipf]))


def _build_from_logs(folder: Path, log_words: WordCounts) -> None:
    """Write `WordFrequencies` that are estimated from the logs."""
    counts = np.maximum(log_words.counts - _COUNT_DISCOUNT, _LEAST_COUNT)
    zipf = zipf_of(counts / max(log_words.total, LEAST_TEXT_SIZE))
    _write_table(folder, log_words.word_ids, np.clip(zipf, 0, ZIPF_OF_ALL_WORDS))
    (folder / _FROM_THE_LOGS_FILE).touch()


def _write_table(folder: Path, words: Array, zipf: Array) -> None:
    write_arrays(folder, word_ids=words, steps=np.round(zipf * _STEPS_PER_UNIT).astype(np.uint8))


def _everyday_share(language: WordFrequencies, log_words: WordCounts) -> float:
    """Return the share of the logs' words that are everyday ones in a language. Empty logs are in every language."""
    is_everyday = language.of(log_words.word_ids) >= ZIPF_EVERYDAY
    return float(log_words.counts @ is_everyday) / log_words.total if log_words.total else 1


def _guess_language(log_words: WordCounts) -> str:
    """Return the language in which the logs' words are likeliest, or "none" if too few of them are its own."""
    words = everyday_words()
    words = words.with_columns(uses=gather(log_words.counts, find(log_words.word_ids, words["id"].to_numpy())))
    uses = pl.col("uses")
    log_likelihood = (uses * (pl.col("zipf") - _ZIPF_OF_OTHER_WORDS)).sum()
    prior = _LOG_ODDS_OF_THE_DEFAULT * (pl.col("code").first() == ENGLISH)
    languages = words.group_by("code").agg(score=log_likelihood + prior, share=uses.sum() / log_words.total)
    language, share = languages.sort("score", "code").select("code", "share").row(-1)
    return language if share >= _SHARE_FOR_THE_BEST_FIT else NO_LANGUAGE


@functools.cache
def everyday_words() -> pl.DataFrame:
    """Return the `code`, `id` and `zipf` of the everyday words of every language."""
    tables = [
        _read_wordfreq_file(path, down_to=ZIPF_EVERYDAY).with_columns(code=pl.lit(code))
        for code, path in wordfreq_files("small").items()
    ]
    # One call for all the languages, as Polars compiles the patterns again for each.
    return _with_word_ids(pl.concat(tables)).group_by("code", "id").agg(pl.col("zipf").max())


def _read_wordfreq_file(path: Path, down_to: float = 0) -> pl.DataFrame:
    """Return each `word` with its `zipf`, from the commonest down to a frequency."""
    band_count = int((ZIPF_OF_ALL_WORDS - down_to) * BANDS_PER_UNIT) + 1
    bands = list(itertools.islice(read_word_bands(path), band_count))
    band_zipf = ZIPF_OF_ALL_WORDS - np.arange(len(bands)) / BANDS_PER_UNIT
    words = pl.Series([word for band in bands for word in band], dtype=pl.String)
    return pl.DataFrame({"word": words, "zipf": np.repeat(band_zipf, [len(band) for band in bands])})


def _with_word_ids(words: pl.DataFrame) -> pl.DataFrame:
    """Return the rows whose `word` is one token, with its `id`."""
    tokens = tokenize(words["word"])
    is_one_token = tokens.lengths == 1
    first_tokens = tokens.offsets[:-1]
    return words.filter(is_one_token).with_columns(id=word_ids(tokens.words[first_tokens[is_one_token]]))
