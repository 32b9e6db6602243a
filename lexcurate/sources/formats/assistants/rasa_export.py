"""lexcurate's own export for Rasa, read back. `exports/targets/rasa.py` writes it.

Its tables hold more than the entries: the synonyms, the forms that Rasa needs in order to match, and each bin again.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.sources.formats.assistants.rasa_files import TrainingData
from lexcurate.sources.formats.base import ListRow
from lexcurate.sources.lines import read_start
from lexcurate.text.keys import match_key

HEADER = "# Keep this “non-ASCII” line. In a file that is all ASCII, Rasa takes \\u for the start of a character code."
"""The first line of each file."""
EDGE_PUNCTUATION = r"^[^\p{L}\p{N}_]+|[^\p{L}\p{N}_]+$"
"""What Rasa's word boundaries miss, so that a phrase is also written without it."""

_BIN_TABLE = re.compile(r"(.*)\.bin[0-9]+")


def is_exported(path: Path, encoding: str) -> bool:
    return read_start(path, encoding)[0].strip() == HEADER


def exported_rows(data: TrainingData) -> Iterator[ListRow]:
    """Yield each list's entries with their synonyms."""
    entry_of = {text: value for value, texts in data.synonyms.items() for text in texts} | dict(data.unmapped)
    for name, table in data.tables.items():
        if (of_bin := _BIN_TABLE.fullmatch(name)) and of_bin[1] in data.tables:
            continue
        added_forms = _added_forms(table, entry_of)
        phrases: dict[str, list[str]] = defaultdict(list)
        for text in table:
            entry = entry_of.get(text, text)
            if (entry, text) not in added_forms:
                phrases[entry].append(text)
        yield from (ListRow(entry, name, texts) for entry, texts in phrases.items())

    # Someone may have added synonyms since.
    in_tables = {text for table in data.tables.values() for text in table}
    for value, texts in data.synonyms.items():
        if later := [text for text in texts if text not in in_tables]:
            yield ListRow(value, next(iter(data.tables), None), later)


def _added_forms(table: list[str], entry_of: dict[str, str]) -> set[tuple[str, str]]:
    """Return the entry and the text of each form that the export would add for one of these phrases."""
    entries = [entry_of.get(text, text) for text in table]
    phrases = pl.DataFrame({"entry": entries, "text": table}, dict.fromkeys(("entry", "text"), pl.String))
    bare = pl.col("text").str.replace_all(EDGE_PUNCTUATION, "")
    lowered = pl.when(bare.str.contains("İ", literal=True)).then(bare.str.to_lowercase())
    forms = pl.concat(phrases.with_columns(form=form) for form in (bare, lowered))
    forms = forms.filter(pl.col("form") != pl.col("text"))
    same_words = forms.filter(_words(forms["form"]) == _words(forms["text"]))
    return set(same_words.select("entry", "form").iter_rows())


def _words(texts: pl.Series) -> pl.Series:
    return match_key(texts).str.extract_all("[^ ]+")
