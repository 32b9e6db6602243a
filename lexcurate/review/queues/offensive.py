"""The entries and synonyms that have a word from the user's list of offensive words, for the `junk` queue.

A synonym that the logs mention has a row of its own. Any other is shown under its entry, until either is decided.
"""

import contextlib
import functools
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows, distinct, find
from lexcurate.core.errors import LexcurateError, UnclearInput, error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.core.settings import Settings
from lexcurate.evidence.aliases import SYNONYM
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.memo import memoise
from lexcurate.review.row_status import alias_rows
from lexcurate.review.scan import with_progress
from lexcurate.sources.folders import data_files
from lexcurate.sources.inputs import read_entries
from lexcurate.text.keys import Folding, match_key
from lexcurate.text.matcher import PhraseList, PhraseMatcher
from lexcurate.text.tokens import keys_under

_OFFENCES = pl.Schema({"row": pl.Int64, "synonym": pl.String, "word": pl.String})
"""A word, and where it is: in one of the row's synonyms, or if that is null, in the row's own text."""
_MOST_WORDS_NAMED = 3
_WORD = r"[^\n,;，、،]+"
"""Such lists are often pasted in as one line, with commas between the words."""


class _WordList:
    """Some words and phrases, to be found in texts as a list's entries are found in the logs."""

    def __init__(self, words: pl.Series, folding: Folding) -> None:
        self._words = words
        self._folding = folding
        self._matcher = PhraseMatcher([PhraseList.from_texts(words, folding)])
        tokens = match_key(words, folding).str.extract_all(r"\S+").to_list()
        longest_tokens = {max(of_word, key=len) for of_word in tokens if of_word}
        # After a preposition, the Arabic article may lose its alef. Any other match has all of its word's letters.
        self._telling_letters = sorted(token.removeprefix("ا") or token for token in longest_tokens)

    def find_in(self, texts: pl.DataFrame) -> pl.DataFrame:
        """Return a table's rows once for each `word` in their `text`."""
        # Few texts have a word's letters at all, and looking for those is much quicker than cutting them into tokens.
        texts = texts.filter(match_key(texts["text"], self._folding).str.contains_any(self._telling_letters))
        matches = self._matcher.find(texts["text"])
        # Of a word's spellings that match the same tokens, the first will do.
        _, firsts = np.unique(matches.span_numbers(), return_index=True)
        return texts[matches.text[firsts]].with_columns(word=self._words.gather(matches.entry[firsts]))


def offensive_rows(selection: Selection, ranked: RankedList) -> Rows:
    """Return the rows, ascending, of the entries and the mentioned synonyms that have an offensive word."""
    words = _word_list(selection.settings, ranked.store)
    if words is None:
        return np.empty(0, np.int64)

    of_entries = _without_synonyms_shown_apart(ranked, _offences_in_list(ranked.store, words))
    rows = alias_rows(ranked)
    is_a_synonym = ranked.store.aliases.take(rows - ranked.total, ["kind"])["kind"] == SYNONYM
    of_synonyms = _offences_in_rows(ranked.store, rows[is_a_synonym.to_numpy()], words)
    return distinct(pl.concat([of_entries, of_synonyms])["row"].to_numpy())


def describe_offences(selection: Selection, ranked: RankedList, rows: Rows) -> pl.Expr:
    """Return what each of some `offensive_rows` has, such as: the offensive word “darn” in its synonym “Darn City”."""
    words = _word_list(selection.settings, ranked.store)
    offences = _OFFENCES.to_frame() if words is None else _offences_in_rows(ranked.store, rows, words)
    offences = _without_synonyms_shown_apart(ranked, offences).unique(
        ["row", "word"], keep="first", maintain_order=True
    )

    in_synonym = pl.format(" in its synonym “{}”", "synonym").fill_null("")
    offences = offences.select("row", text=pl.format("the offensive word “{}”{}", "word", in_synonym))
    described = offences.group_by("row").agg(pl.col("text").head(_MOST_WORDS_NAMED).str.join(" and "))
    texts = pl.DataFrame({"row": rows}).join(described, "row", "left", maintain_order="left")["text"]
    # The file may have been edited since the app filled the queue.
    return pl.lit(texts.fill_null("a word that was listed as offensive"))


def _without_synonyms_shown_apart(ranked: RankedList, offences: pl.DataFrame) -> pl.DataFrame:
    """Drop the offences in synonyms that are decided, or that have rows of their own."""
    decided_keys = ranked.alias_verdicts.drop_nulls("decision")["key"].to_numpy()
    keys_with_rows = ranked.store.aliases["key"][alias_rows(ranked) - ranked.total]
    in_synonyms = offences.drop_nulls("synonym")
    keys = keys_under(ranked.store.folding, in_synonyms["synonym"])
    is_apart = find(distinct(np.concatenate([decided_keys, keys_with_rows])), keys) >= 0
    return pl.concat([offences.filter(pl.col("synonym").is_null()), in_synonyms.filter(~is_apart)])


@memoise(limit=64)
def _offences_in_list(store: Store, words: _WordList) -> pl.DataFrame:
    """Return the `_OFFENCES` of every entry. This reads the text of the whole list."""
    tables = [_OFFENCES.to_frame()]
    for part in with_progress("Looking for offensive words", list(store.parts())):
        tables.append(_offences(part.select("row", "entry", "synonyms").collect(), words))
    return pl.concat(tables)


def _offences_in_rows(store: Store, rows: Rows, words: _WordList) -> pl.DataFrame:
    """Return the `_OFFENCES` of some rows, which may be those of aliases."""
    entries = store.take(store.entry_rows(rows), ["synonyms"]).with_columns(row=rows, entry=store.texts(rows))
    return _offences(entries.with_columns(pl.when(pl.col("row") < store.total).then("synonyms")), words)


def _offences(entries: pl.DataFrame, words: _WordList) -> pl.DataFrame:
    """Return the `_OFFENCES` of a table of `row`, `entry` and `synonyms`, those in the names first."""
    names = entries.select("row", synonym=pl.lit(None, pl.String), text="entry")
    synonyms = entries.drop_nulls("synonyms").select("row", synonym=pl.col("synonyms").str.split("\n"))
    synonyms = synonyms.explode("synonym").with_columns(text="synonym")
    return words.find_in(pl.concat([names, synonyms])).select(_OFFENCES.names()).cast(_OFFENCES)


def _word_list(settings: Settings, store: Store) -> _WordList | None:
    """Return the words that the user has named, as the file is now, or None if they have named none."""
    if settings.offensive_words is None:
        return None
    location = Path(settings.offensive_words)
    files = data_files(location)
    if not files:
        problem = "has no files" if location.exists() else "does not exist"
        raise LexcurateError(
            f"The list of offensive words, {location}, {problem}. Correct the setting offensive_words."
        )

    versions = tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in files)
    # A word is as offensive in capitals. But where a list minds accents, they make another word.
    return _read_word_list(versions, settings.encoding, Folding(accents=store.folding.accents))


@functools.lru_cache(maxsize=4)
def _read_word_list(versions: tuple[tuple[Path, int, int], ...], encoding: str, folding: Folding) -> _WordList:
    """Read files as lists are read. Each comes with its time and its size, so that an edited one is read again."""
    words = [word for path, *_ in versions for word in _words_in(path, encoding)]
    return _WordList(pl.Series(words, dtype=pl.String), folding)


def _words_in(path: Path, encoding: str) -> list[str]:
    """Return a file's entries, and their synonyms if it has any."""
    words = []
    for batch in _batches_of(path, encoding):
        cells = pl.concat(batch.select(pl.col("^(?:entry|synonyms)$")).get_columns())
        words += cells.str.extract_all(_WORD).explode().str.strip_chars().drop_nulls().to_list()
    if not words:
        raise error_at(path, None, "has no offensive words. Write one word or phrase a line.")
    return words


def _batches_of(path: Path, encoding: str) -> list[pl.DataFrame]:
    """Read a file as a list. A table may also call its column `word`, which no list's does."""
    with contextlib.suppress(LexcurateError):
        return list(read_entries(path, ReadOptions(encoding, columns={"entry_column": "word"})))
    try:
        return list(read_entries(path, ReadOptions(encoding)))
    except UnclearInput:
        # The readers advise flags, and those are for the lists alone.
        advice = "Save them as a .txt file with one a line, or as a table with the header `word` in its first row."
        raise error_at(path, None, f"does not show which of its cells are the offensive words. {advice}") from None
