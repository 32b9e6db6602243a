r"""Rasa's lookup tables and synonyms: a YAML file for each list.

Rasa puts \b on both sides of each phrase, so it cannot find one that starts or ends with punctuation. Such a phrase is
also written without that punctuation. Where that would make it another name, as with C++, it goes in a regex.

The files do not hold the ranks, so a table is read back in the order that it was written in, longest first.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import safe_names
from lexcurate.exports.targets import phrase_files
from lexcurate.exports.targets.base import ExportedPhrase, Target, TargetLists, same_match_key
from lexcurate.exports.targets.loading import Loading
from lexcurate.sources.formats.assistants.rasa_export import EDGE_PUNCTUATION, HEADER
from lexcurate.sources.formats.assistants.rasa_files import UNMAPPED

_LONGEST_FILE_NAME = 255
"""In bytes. Rasa checks whether a table's first phrase names a file, and training fails if it is too long for one."""
_TEXT = pl.col("text")
_IS_ALIAS = pl.col("entry") != _TEXT


def _write(lists: TargetLists, folder: Path) -> None:
    phrases = {name: phrase_files.list_phrases(entries) for name, entries in lists.items()}
    is_ambiguous = _TEXT.str.to_lowercase().is_in(_ambiguous_texts(phrases.values()).implode())
    for name, safe_name in safe_names(lists).items():
        lines = _yaml_lines(safe_name, phrases[name].with_columns(is_ambiguous=is_ambiguous))
        phrase_files.write_lines(folder / f"{safe_name}.yml", lines)


def _ambiguous_texts(lists: Iterable[pl.DataFrame]) -> pl.Series:
    """Return the phrases, in lower case, that stand for several entries.

    Rasa maps a synonym whatever the entity's type. Mapping Paris to the film "Paris (2008)" would rename the city too.
    """
    meanings = pl.concat(phrases.select(_TEXT.str.to_lowercase(), "entry") for phrases in lists)
    return meanings.unique().filter(_TEXT.is_duplicated())["text"]


def _yaml_lines(safe_name: str, phrases: pl.DataFrame) -> Iterator[str]:
    yield HEADER
    yield 'version: "3.1"'
    if phrases.is_empty():
        yield "nlu: []"
        return

    yield "nlu:"
    for label, phrases_of_table in phrase_files.whole_list_and_bins(safe_name, phrases):
        yield from _table_lines(label, phrases_of_table)

    # Rasa gives the text as it was typed, unless it is a synonym. Ids are looked up by name, so then the name is one.
    mapped = phrases.filter(~pl.col("is_ambiguous"), _IS_ALIAS | (pl.col("ids").list.len() > 0))
    for entry, texts in mapped.group_by("entry", maintain_order=True).agg("text").iter_rows():
        yield from _block_lines("synonym", entry, texts)

    unmapped = phrases.filter("is_ambiguous", _IS_ALIAS)
    if len(unmapped):
        yield "# These stand for other entries too, and Rasa would map them in every entity type."
        yield f"{UNMAPPED}:"
        for text, entry in unmapped.select("text", "entry").iter_rows():
            yield f"- {phrase_files.quote({'text': text, 'entry': entry})}"


def _table_lines(label: str, phrases: pl.DataFrame) -> Iterator[str]:
    """Yield a lookup table, and a regex of the same name if it needs one. Rasa maps only what these have extracted."""
    # Rasa joins a table into one alternation, where the first that matches wins.
    longest_first = phrases.select("text").sort(_TEXT.str.len_chars(), descending=True, maintain_order=True)
    yield from _block_lines("lookup", label, longest_first["text"])

    punctuated = longest_first.filter(_TEXT.str.contains(EDGE_PUNCTUATION)).with_columns(bare=_strip_edges(_TEXT))
    with_symbols = punctuated.filter(~same_match_key(punctuated["text"], punctuated["bare"]))
    if len(with_symbols):
        alternation = "|".join(map(re.escape, with_symbols["text"]))
        yield from _block_lines("regex", label, [rf"(?<!\w)(?:{alternation})(?!\w)"])


def _block_lines(kind: str, name: str, examples: Iterable[str]) -> Iterator[str]:
    """Yield a block with its examples unescaped. Nothing is syntax in YAML's literal style."""
    yield f"- {kind}: {phrase_files.quote(name)}"
    yield "  examples: |"
    for example in examples:
        yield f"    - {example}"


def _strip_edges(text: pl.Expr) -> pl.Expr:
    return text.str.replace_all(EDGE_PUNCTUATION, "")


def _lower_dotted_i(text: pl.Expr) -> pl.Expr:
    return phrase_files.lower_dotted_i(_strip_edges(text))


def _read(folder: Path) -> pl.DataFrame:
    return phrase_files.read_files(folder.glob("*.yml"), _read_file)


def _read_file(path: Path) -> Iterator[ExportedPhrase]:
    document = phrase_files.read_yaml(path)
    tables = {block["lookup"]: _examples(block) for block in document["nlu"] if "lookup" in block}
    synonym_blocks = [block for block in document["nlu"] if "synonym" in block]
    entry_of = {text: block["synonym"] for block in synonym_blocks for text in _examples(block)}
    entry_of |= {phrase["text"]: phrase["entry"] for phrase in document.get(UNMAPPED, [])}

    for label in phrase_files.finest_labels(tables):
        names_first = sorted(tables[label], key=lambda text: entry_of.get(text, text) != text)
        for text in names_first:
            yield phrase_files.labelled_phrase(label, entry_of.get(text, text), text)


def _examples(block: dict[str, str]) -> list[str]:
    return [line.removeprefix("- ") for line in block["examples"].splitlines()]


def _refusal(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.len_bytes() > _LONGEST_FILE_NAME)
        .then(pl.lit(f"is longer than {_LONGEST_FILE_NAME} bytes, which stops Rasa's training"))
        .otherwise(phrase_files.refuse_unprintable(text))
    )


TARGET = Target(
    write=_write,
    read=_read,
    loading=Loading("Rasa's regex extractor", microseconds=38),
    refusal=_refusal,
    repair=phrase_files.make_printable,
    variants=(_strip_edges, _lower_dotted_i),
    takes_synonyms=True,
    drops_clashes=True,
    list_names=safe_names,
)
