"""GATE's lists.def, and the lists that it names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import stem, suffix
from lexcurate.sources.formats.base import Batches, Format, require_list_name
from lexcurate.sources.formats.taggers.gate_features import FEATURES, read_rows, with_tabs
from lexcurate.sources.formats.text_files import first_lines, read_item_lines
from lexcurate.sources.lines import iter_lines, read_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST

_FIRST_FEATURE = re.compile(r"([:&|;@$])[^\W\d][\w.-]*=")
_USUAL_SEPARATOR = ":"
"""GATE's default. The index does not say which separator its lists have."""
_OTHER_FIELDS = ("minor types", "languages", "annotation types")
_BIN = re.compile(r"bin[0-9]+")
"""The minor type that an export gives a bin."""
_ONTOLOGY_MAPPING = re.compile(r"[^:]+:[A-Za-z]+:/")
"""The start of a line of mapping.def, in which a URL follows the file."""
_LIST_ENDINGS = {".lst", ".txt", ""}


class IndexLine(NamedTuple):
    """One line of a lists.def."""

    list_name: str
    """GATE's major type."""
    path: Path
    unused_fields: tuple[str, ...]
    """What else the line has, in the plural."""


def read_gate_index(index: Path, encoding: str) -> Iterator[IndexLine]:
    """Yield the lines of an index, less those that only map a list to the class of an ontology."""
    for line, text in iter_lines(index, encoding):
        if not text.strip() or text.startswith("#") or _ONTOLOGY_MAPPING.match(text):
            continue
        file_name, major_type, *others = [field.strip() for field in f"{text}:".split(":")]
        file = Path(file_name)

        leaves_folder = file.is_absolute() or ".." in file.parts
        if leaves_folder or not _is_file(index.parent / file):
            problem = f"{file_name[:200]!r} is not a file in this folder."
            raise error_at(index, line, f"{problem} A line reads city.lst:city.")
        fields = zip(_OTHER_FIELDS, others, strict=False)
        unused = tuple(name for name, field in fields if field and not _BIN.fullmatch(field))
        yield IndexLine(require_list_name(index, line, major_type or stem(file)), index.parent / file, unused)


def could_be_gate_list(path: Path, options: ReadOptions) -> bool:
    """Return whether a file that an index names is one of GATE's lists, and not a table."""
    try:
        return suffix(path) in _LIST_ENDINGS and _has_no_cells(path, options)
    except LexcurateError:
        return True  # It comes again when the list is read, along with whatever is wrong in other files.


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # The name is too long.
        return False


def _has_no_cells(path: Path, options: ReadOptions) -> bool:
    """Return whether all that follows a tab is a feature. If not, the file is a table."""
    lines = pl.Series(first_lines(path, options), dtype=pl.String)
    return not lines.str.replace(FEATURES, "").str.strip_chars().str.contains("\t").any()


def _read_indexed_list(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    """Read every line, as GATE does. It has no comments."""
    finder = ColumnFinder(path, LIST, options)
    separator = options.separator or _separator_in(first_lines(path, options))
    for batch in read_lines(path, options.encoding, is_input=True):
        if not options.separator and batch["line"][0] == 1 and batch["text"][0].startswith("# "):
            advice = "GATE has no comments, so remove it if it is one."
            report.warn(f"starts with {batch['text'][0][:40]!r}, which is read as an entry. {advice}")
        yield read_rows(batch.with_columns(with_tabs(batch["text"], separator)), finder, report)


def _separator_in(lines: list[str]) -> str:
    """Return what comes before `name=value`. GATE leaves the choice to each application, and no file records it."""
    if any(re.search(r"\t[^\t=]+=", text) for text in lines):
        return "\t"
    marks = [feature[1] for text in lines if (feature := _FIRST_FEATURE.search(text))]
    return max(marks, key=marks.count, default=_USUAL_SEPARATOR)


def _read_lone_list(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    """Read a .lst file that no index names. Many programs use the ending, so only a tab starts a feature."""
    finder = ColumnFinder(path, LIST, options)
    for batch in read_item_lines(path, options, report):
        if not with_tabs(batch["text"], _USUAL_SEPARATOR).equals(batch["text"]):
            advice = f"If they are GATE's features, pass --read-lists-as {GATE.name}."
            report.warn(f"has entries with :name=value in them, and no lists.def names it. {advice}")
        yield read_rows(batch, finder, report)


GATE = Format("gate", "GATE list", (), read_lists=_read_indexed_list, names_lists=False)
"""It is an index that declares a file to be in this format. See `list_files`."""
LST = Format("lst", "lines", {".lst"}, _has_no_cells, read_lists=_read_lone_list, names_lists=False)
