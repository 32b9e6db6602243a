"""An export for speech: files of phrases, and phrases.tsv, which gives the list and the entry of each.

The table only explains the phrases of the files beside it. So a phrase that was deleted there does not come back, and
one that was added is an entry of its own.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches, Format, ListRow, batches_of, require_list_name, require_text
from lexcurate.sources.formats.json_files import document_start, load_json
from lexcurate.sources.formats.own_exports.grammars import paths_in
from lexcurate.sources.formats.own_exports.manifest import export_of, original_list
from lexcurate.sources.formats.own_exports.side_tables import PHRASES, has_phrase_table, read_cells
from lexcurate.sources.lines import iter_lines
from lexcurate.sources.read_report import ReadReport

HOT_WORDS = "hotwords.txt"
KEYTERMS = "keyterms.txt"
VOCABULARY = "vocabulary.txt"
GRAMMAR_ENDING = ".fst.txt"
PROMPT = "prompt.txt"
QUERY = "query.txt"
REQUEST = "request.json"
SYMBOLS = "words.txt"
_DERIVED = (PROMPT, QUERY, REQUEST, SYMBOLS)
"""The files that only repeat the phrases or the words of those beside them."""
_NOT_A_LETTER = re.compile(r"\W")
_BOOST = re.compile(r"\s+:\S+$")


def phrases_in(path: Path) -> Iterator[str]:
    """Return the phrases in one of the text files of an export, whose name says how it holds them."""
    if path.name.endswith(GRAMMAR_ENDING):
        return paths_in(path)
    if path.name == VOCABULARY:
        return _phrase_column(path)
    lines = (" ".join(line.split()) for _, line in iter_lines(path, "utf-8"))
    return filter(None, (_BOOST.sub("", line) if path.name == HOT_WORDS else line for line in lines))


def _phrase_column(path: Path) -> Iterator[str]:
    """Yield the phrases of Transcribe's table, which may have tabs or commas, and its columns in any order."""
    lines = (line for _, line in iter_lines(path, "utf-8") if line.strip())
    header = next(lines, "")
    separator = "\t" if "\t" in header else ","
    names = [cell.strip(' "').lower() for cell in header.split(separator)]
    if "phrase" not in names:
        raise error_at(path, 1, "does not start with Transcribe's header, with tabs or commas. Export it again.")
    # Only DisplayAs can hold a comma, so the cells are counted from the end that it is not at.
    index = names.index("phrase") - (len(names) if names[0] == "displayas" else 0)
    for line in lines:
        cells = line.split(separator)
        if -len(cells) <= index < len(cells) and (phrase := cells[index].strip(' "')):
            yield phrase


def is_derived(path: Path) -> bool:
    """Return whether a file is one of an export's that holds no list of its own."""
    if path.name not in _DERIVED or not has_phrase_table(path.parent):
        return False
    if path.name == SYMBOLS:
        return export_of(path) is not None or any(path.parent.glob(f"*{GRAMMAR_ENDING}"))
    return (path.parent / KEYTERMS).is_file()


def is_for_speech(path: Path, options: ReadOptions) -> bool:
    """Return whether a file holds the phrases of an export for speech."""
    is_named_so = path.name in (HOT_WORDS, KEYTERMS, VOCABULARY, *_DERIVED) or path.name.endswith(GRAMMAR_ENDING)
    if not (is_named_so or path.suffix == ".json") or not has_phrase_table(path.parent):
        return False
    if path.name in _DERIVED:
        return is_derived(path)
    if path.suffix == ".json":
        start = document_start(path, options.encoding)
        return isinstance(start, dict) and list(start) == ["phrases"]
    return True


def _read_lists(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    if not has_phrase_table(path.parent):
        raise error_at(path, None, f"has no {PHRASES} beside it, so it is no export for speech.")
    if is_derived(path):
        raise error_at(path, None, "only repeats the files beside it. Name the export's folder.")

    table = read_cells(path.parent / PHRASES, ["list", "entry", "phrase", "written"]).drop_nulls()
    own_list = None
    if path.name.endswith(GRAMMAR_ENDING):  # Two lists' grammars may have the same phrase.
        own_list = original_list(path.name.removesuffix(GRAMMAR_ENDING), export_of(path))
        table = table.filter(list=own_list)

    phrases = pl.DataFrame({"phrase": _held_phrases(path)}, {"phrase": pl.String})
    known = table.join(phrases, "phrase", "semi", maintain_order="left")
    added = phrases.join(table, "phrase", "anti", maintain_order="left")["phrase"]
    if len(added) and own_list is None:
        report.warn(f"has phrases that {PHRASES} lacks, such as {added[0]!r}. They are read as a list of their own.")

    rows = [
        ListRow(entry, require_list_name(path, None, name), _synonyms(path, phrase, written))
        for name, entry, phrase, written in known.iter_rows()
    ]
    yield from batches_of(path, [*rows, *(ListRow(phrase, own_list) for phrase in added)])


def _synonyms(path: Path, phrase: str, written: str) -> list[str]:
    """Return a phrase as it is written, and as it is said if that is in other words."""
    if _NOT_A_LETTER.sub("", phrase.casefold()) == _NOT_A_LETTER.sub("", written.casefold()):
        return [written]
    return [written, phrase.replace("-", " ") if path.name == VOCABULARY else phrase]


def _held_phrases(path: Path) -> list[str]:
    """Return the phrases of a text file, or of one of Google's phrase sets."""
    if path.suffix != ".json":
        return list(phrases_in(path))
    try:
        return [require_text(path, None, phrase["value"].strip()) for phrase in load_json(path, "utf-8")["phrases"]]
    except (LookupError, TypeError, AttributeError):
        raise error_at(path, None, "is not a phrase set as lexcurate wrote it. Export it again.") from None


SPEECH = Format("speech", "lexcurate's export for speech", {".txt", ".json"}, is_for_speech, read_lists=_read_lists)
