"""Slot lists for Home Assistant's sentence matcher, hassil: a YAML file for each list."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.exports.list_names import safe_names
from lexcurate.exports.targets import phrase_files
from lexcurate.exports.targets.base import ExportedPhrase, Target, TargetLists
from lexcurate.exports.targets.loading import Loading

_MAKES_A_TEMPLATE = re.compile(r"[(){}<>\[\]|@]")
"""hassil parses a value as a template if it has one of these characters, and otherwise takes it as it is."""
_TEMPLATE_SYNTAX = re.compile(r"[(){}<>\[\]|@;\\]")
_ESCAPE_OR_BRACKET = re.compile(r"\\(.)|[\[\]]")
_PUNCTUATION = ".。,，?¿？؟!¡！;；:：…—–―"
"""What hassil removes from the edges of words before it matches."""
_UNEVEN_ENDING = re.compile(rf"(?:[{_PUNCTUATION}]\s*[{_PUNCTUATION}]|\w\w\.\w\.)$")
"""An ending such as `...?` or `No.3.`, which hassil removes from a plain value but may leave inside a sentence."""
_RUN = re.compile(rf"(?P<mark>[{_PUNCTUATION}])(?:(?P=mark)*(?=(?P=mark)))?|[^{_PUNCTUATION}]+")
"""A run of one mark, or of other text. The last of a repeated mark is a run of its own, as hassil may leave one."""


def _write(lists: TargetLists, folder: Path) -> None:
    for name, safe_name in safe_names(lists).items():
        phrase_files.write_lines(folder / f"{safe_name}.yaml", _yaml_lines(safe_name, lists[name]))


def _yaml_lines(safe_name: str, entries: pl.DataFrame) -> Iterator[str]:
    yield "lists:"
    for label, phrases in phrase_files.whole_list_and_bins(safe_name, phrase_files.list_phrases(entries)):
        yield f"  {phrase_files.quote(label)}:"
        yield "    values: []" if phrases.is_empty() else "    values:"
        for text, entry, ids in phrases.select("text", "entry", "ids").iter_rows():
            yield f"      - in: {phrase_files.quote(_escape(text))}"
            yield f"        out: {phrase_files.quote(entry)}"
            if ids:  # `metadata` comes back with the slot. `context` would also decide which sentences can match.
                yield f"        metadata: {phrase_files.quote({'ids': ids})}"


def _escape(text: str) -> str:
    """Return a value that matches the text itself. Only a template loses its backslashes, so others must have none."""
    needs_a_template = _MAKES_A_TEMPLATE.search(text) or _UNEVEN_ENDING.search(text)
    return _RUN.sub(_escape_run, text) if needs_a_template else text


def _escape_run(run: re.Match[str]) -> str:
    escaped = _TEMPLATE_SYNTAX.sub(r"\\\g<0>", run[0])
    # hassil strips punctuation from what was said, but not from a template, so there it must be optional.
    return f"[{escaped}]" if run["mark"] else escaped


def _read(folder: Path) -> pl.DataFrame:
    return phrase_files.read_files(folder.glob("*.yaml"), _read_file)


def _read_file(path: Path) -> Iterator[ExportedPhrase]:
    slot_lists = phrase_files.read_yaml(path)["lists"]
    for label in phrase_files.finest_labels(slot_lists):
        for value in slot_lists[label]["values"]:
            ids = value.get("metadata", {}).get("ids", ())
            yield phrase_files.labelled_phrase(label, value["out"], _unescape(value["in"]), ids)


def _unescape(value: str) -> str:
    """Return the text that `_escape` was given."""
    return _ESCAPE_OR_BRACKET.sub(r"\1", value) if _MAKES_A_TEMPLATE.search(value) else value


def _refusal(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.contains(rf"^[\s{_PUNCTUATION}]*$"))
        .then(pl.lit("it is all punctuation, which hassil ignores"))
        .otherwise(phrase_files.refuse_unprintable(text))
    )


TARGET = Target(
    write=_write,
    read=_read,
    loading=Loading("hassil", microseconds=380, kilobytes=4.5, repeats_bins=True),
    refusal=_refusal,
    repair=phrase_files.make_printable,
    variants=(phrase_files.lower_dotted_i,),
    takes_synonyms=True,
    takes_ids=True,
    drops_clashes=True,
    list_names=safe_names,
)
