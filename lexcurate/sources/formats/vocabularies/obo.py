"""An OBO ontology as a list: an entry for each [Term] that is not obsolete, with its ids and exact synonyms.

Only five tags matter here, and each is a line. The library fastobo would refuse a whole file for a flaw in any other
line, such as a cross-reference with a space in it, and releases of Uberon, the Cell Ontology and EFO have had those.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from lexcurate.core.display import counted
from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import suffix
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of
from lexcurate.sources.lines import read_lines, read_start
from lexcurate.sources.read_report import ReadReport

_WANTED_LINE = r"^\s*(?:\[|(?:id|alt_id|name|is_obsolete|(?:[a-z]+_)?synonym)\s*:)"
_STANZA = re.compile(r"\[(?P<kind>\w+)\]\s*(?:!.*)?")
_SYNONYM = re.compile(r'"(?P<text>(?:[^"\\]|\\.)*+)"\s*(?P<scope>[A-Z]*)')
_COMMENT_OR_QUALIFIERS = re.compile(r'\s(?:!|\{[\w:./#-]+\s*=\s*(?:"|[^{}]*\}\s*(?:!|$)))')
"""Where a value ends. A bare ! or { is left in it, as chemical names have them without their escapes."""
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED_SPACES = {"n": " ", "t": " ", "W": " "}


@dataclass
class _Term:
    line: int
    name: str = ""
    ids: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    inexact_synonyms: int = 0
    is_obsolete: bool = False


def report_terms(entries: int, deprecated: int, inexact_synonyms: int, report: ReadReport) -> None:
    """Say what went unused of a vocabulary in any format."""
    if deprecated:
        report.warn(f"has {counted(deprecated, 'term')} skipped, for being obsolete or deprecated.")
    if inexact_synonyms:
        synonyms = counted(inexact_synonyms, "synonym")
        report.warn(f"has {synonyms} skipped, for being broader, narrower or related, and not exact.")
    if not entries:
        report.warn("has no term with a name, so its list is empty.")


def _is_obo(path: Path, options: ReadOptions) -> bool:
    return suffix(path) == ".obo" or read_start(path, options.encoding)[0].startswith("format-version: 1.")


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    return batches_of(path, _read_rows(path, options.encoding, report))


def _read_rows(path: Path, encoding: str, report: ReadReport) -> Iterator[ListRow]:
    entries = obsolete = nameless = inexact_synonyms = 0
    for term in _read_terms(path, encoding):
        if term.is_obsolete:
            obsolete += 1
        elif not term.name:
            nameless += 1
        else:
            entries += 1
            inexact_synonyms += term.inexact_synonyms
            yield ListRow(term.name, synonyms=term.synonyms, ids=term.ids, line=term.line)

    report_terms(entries, obsolete, inexact_synonyms, report)
    if nameless:
        report.warn(f"has {counted(nameless, 'term')} skipped, for having no name.")


def _read_terms(path: Path, encoding: str) -> Iterator[_Term]:
    term = None
    for line, text in _wanted_lines(path, encoding):
        if stanza := _STANZA.fullmatch(text):
            if term:
                yield term
            term = _Term(line) if stanza["kind"] == "Term" else None
        elif term and not text.startswith("["):
            tag, _, value = text.partition(":")
            _add_clause(term, tag.strip(), value.strip(), path, line)
    if term:
        yield term


def _wanted_lines(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    for batch in read_lines(path, encoding, is_input=True):
        wanted = batch.filter(pl.col("text").str.contains(_WANTED_LINE))
        yield from wanted.with_columns(pl.col("text").str.strip_chars()).iter_rows()


def _add_clause(term: _Term, tag: str, value: str, path: Path, line: int) -> None:
    if tag.endswith("synonym"):
        synonym = _SYNONYM.match(value)
        if not synonym:
            raise error_at(path, line, 'has a synonym that is not in quotes. A line reads synonym: "text" EXACT [].')
        # Version 1.0 has the scope in the tag. With no scope, a synonym is only related.
        if tag == "exact_synonym" or synonym["scope"] == "EXACT":
            term.synonyms.append(_unescape(synonym["text"]))
        else:
            term.inexact_synonyms += 1
        return

    text = _unescape(_COMMENT_OR_QUALIFIERS.split(value, maxsplit=1)[0])
    if tag == "name":
        term.name = term.name or text
    elif tag == "is_obsolete":
        term.is_obsolete = text.lower() == "true"
    else:
        term.ids.insert(0 if tag == "id" else len(term.ids), text)


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED_SPACES.get(escape[1], escape[1]), text).strip()


OBO = Format("obo", "OBO ontology", {".obo", ".txt"}, _is_obo, read_lists=_read_lists, names_lists=False)
