"""Patterns for spaCy's entity ruler: a JSON Lines file for each list.

The patterns are strings and not lists of tokens, so that the user's own tokeniser splits them as it splits the text.
That tokeniser minds case, even where matching does not: it makes one token of `Mr.` and two of `mr.`. So a phrase that
it might split differently is also written in lower case, with capitals, and in upper case.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.exports.list_names import bin_label, safe_names, split_bin_label
from lexcurate.exports.targets import phrase_files
from lexcurate.exports.targets.base import READ_SCHEMA, Target, TargetLists
from lexcurate.exports.targets.loading import Loading

_SPLIT_BY_CASE = "|".join(
    [
        r"\p{L}\.|\.\p{L}",  # Mr. and U.S.
        r"\d\p{L}",  # 5km
        r"\p{L}['’](?:[\p{L}--[sS]]|[sS]\p{L}|\B)|\B['’]\p{L}",  # Don't, Lovin' and 'Em, but not Ocean's.
        r"(?i:\b(?:let['’]s|gonna|gotta|cannot|i[dm]|ive|wed|(?:do|ca|wo|ai)nt)\b)",  # Split, unless in upper case.
    ]
)
"""Where the tokeniser's rules depend on case."""
_FIRST_LETTER = re.compile(r"(?<![\w'’])\w")
_PATTERN = pl.Struct({**dict.fromkeys(("label", "pattern", "id", "entry"), pl.String), "ids": pl.List(pl.String)})
_NOT_TEXT = r'"(?:label|pattern|id|entry)": *[^" ]|"ids": *\[ *[^"\] ]'
"""A field that an edit has made a number or the like, which Polars would turn into text."""


def _write(lists: TargetLists, folder: Path) -> None:
    for name, safe_name in safe_names(lists).items():
        phrase_files.write_lines(folder / f"{safe_name}.jsonl", _pattern_lines(safe_name, lists[name]))


def _pattern_lines(safe_name: str, entries: pl.DataFrame) -> Iterator[str]:
    for bin, phrases in phrase_files.split_by_bin(phrase_files.list_phrases(entries)):
        label = bin_label(safe_name, bin)
        for text, entry, ids in phrases.select("text", "entry", "ids").iter_rows():
            pattern = {"label": label, "pattern": text, "id": _pattern_id(entry, ids)}
            if ids or pattern["id"] != entry:
                pattern |= {"entry": entry, "ids": ids}  # spaCy ignores these.
            yield phrase_files.quote(pattern)


def _pattern_id(entry: str, ids: list[str]) -> str:
    """Return the ids joined with |, or the name if there are none.

    The ruler joins label and id with ||, and splits them at the last one. So an id must not hold || or start with |.
    """
    if ids:
        return "|".join(id.replace("|", "%7C") for id in ids)
    if entry.startswith("|") or "||" in entry:
        return entry.replace("|", "%7C")
    return entry


def _if_split_by_case(text: pl.Expr) -> pl.Expr:
    return pl.when(text.str.contains(_SPLIT_BY_CASE)).then(text)


def _in_lower_case(text: pl.Expr) -> pl.Expr:
    return _if_split_by_case(text).str.to_lowercase()


def _in_upper_case(text: pl.Expr) -> pl.Expr:
    return _if_split_by_case(text).str.to_uppercase()


def _with_capitals(text: pl.Expr) -> pl.Expr:
    # Polars' own title case gives Don'T.
    return _if_split_by_case(text).map_elements(_capitalise_words, pl.String)


def _capitalise_words(text: str) -> str:
    return _FIRST_LETTER.sub(lambda letter: letter[0].upper(), text.lower())


def _read(folder: Path) -> pl.DataFrame:
    return pl.concat([READ_SCHEMA.to_frame(), *map(_read_file, sorted(folder.glob("*.jsonl")))])


def _read_file(path: Path) -> pl.DataFrame:
    """Return a file's phrases. Polars decodes the lines, as Python's `json` took most of a matcher's time to load."""
    damaged = error_at(path, None, "is not as lexcurate wrote it. Export it again.")
    try:
        lines = pl.Series(phrase_files.read_lines(path), dtype=pl.String)
        patterns = lines.str.json_decode(_PATTERN).struct.unnest()
    except (ValueError, pl.exceptions.PolarsError):
        raise damaged from None
    if patterns["label"].has_nulls() or patterns["pattern"].has_nulls() or lines.str.contains(_NOT_TEXT).any():
        raise damaged

    rows = [(label, *split_bin_label(label)) for label in patterns["label"].unique()]
    labels = pl.DataFrame(rows, {"label": pl.String, "list": pl.String, "bin": pl.Int64}, orient="row")
    phrases = patterns.join(labels, "label", maintain_order="left")
    entry = pl.coalesce("entry", "id", "pattern")
    return phrases.select("list", "bin", entry, text="pattern", ids=pl.col("ids").fill_null([]))


TARGET = Target(
    write=_write,
    read=_read,
    loading=Loading("spaCy", microseconds=150, kilobytes=9),
    refusal=phrase_files.refuse_unprintable,
    repair=phrase_files.make_printable,
    variants=(_in_lower_case, _with_capitals, _in_upper_case),
    takes_synonyms=True,
    takes_ids=True,
    drops_clashes=True,
    list_names=safe_names,
)
