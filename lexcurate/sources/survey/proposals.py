"""Likely answers to what the readers refuse to guess. Each is shown to the user as a proposal, and is no more."""

import re
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from lexcurate.sources.file_names import stem, suffix
from lexcurate.sources.survey.changes import opened_with, pin_header, without_columns
from lexcurate.sources.survey.results import LEFT_OUT, Survey, Table
from lexcurate.sources.tables.headers import count_filled
from lexcurate.sources.tables.roles import CLICKS, KINDS, LIST, LOG, InputKind, Role, simplify_name, words_of
from lexcurate.sources.tables.samples import Sample

Surveyor = Callable[[Table], Survey]
"""A function that surveys one file under a table."""

_LOG_WORDS = "log logs query queries utterance utterances searches transcripts requests messages sentences chat chats"
"""In a file's name."""
_LIST_COLUMNS = frozenset({"entry", "name", "title", "synonyms", "aliases"})
_LOG_COLUMNS = frozenset(LOG.main_role.header_names[0].split()) - {"text"}
_EVENT_WORDS = frozenset({"timestamp", "session", "conversation", "intent"})
_TEXT_ENDINGS = (".txt", ".csv", ".tsv", ".tab", ".psv", ".lst", ".log", ".jsonl", ".ndjson")
_LABELLED_ENDINGS = (".conll", ".conllu", ".iob", ".bio")
_WORDS_IN_A_SENTENCE = 5
_MOST_STEPS = 4
"""A file may need an encoding, a sheet, a format and its columns."""


def propose_kind(path: Path, survey: Survey) -> str:
    """Return what a loose file seems to be, from its survey as a list: "lists", "logs", "clicks" or `LEFT_OUT`."""
    is_data = survey.format is not None or suffix(path) in _TEXT_ENDINGS
    if not is_data or suffix(path) in _LABELLED_ENDINGS:
        return LEFT_OUT

    header = survey.header or (_full_rows(survey)[0] if survey.is_table else [])
    columns = set(map(simplify_name, header))
    name_words = set(words_of(stem(path)))
    if "clicks" in name_words and all(_has_usual_name(columns, role) for role in CLICKS.required_roles):
        return CLICKS.name
    has_log_columns = columns & _LOG_COLUMNS or any(map(_is_named_as_in_a_log, header))
    if has_log_columns and not columns & _LIST_COLUMNS:
        return LOG.name
    if columns & _LIST_COLUMNS and not columns & {*_LOG_COLUMNS, "text"}:
        return LIST.name
    if name_words.intersection(_LOG_WORDS.split()) or suffix(path) == ".log":
        return LOG.name
    if columns & _LIST_COLUMNS or any("type" in result for result in survey.results):
        return LIST.name

    texts = [result["entry"] for result in survey.results] or _first_column_of_words(survey)
    lengths = [len(text.split()) for text in texts]
    return LOG.name if lengths and statistics.median(lengths) >= _WORDS_IN_A_SENTENCE else LIST.name


def _is_named_as_in_a_log(column_name: str) -> bool:
    """Return whether a header is such as `User Query` or `session_id`. A catalogue may have an `alt_text`."""
    words = words_of(column_name)
    names_the_text = LOG.main_role.ends_in_last_word(column_name) and words[-1] != "text"
    return names_the_text or not _EVENT_WORDS.isdisjoint(words[:1])


def _first_column_of_words(survey: Survey) -> list[str]:
    """Return cells of a table that has given no results. A catalogue's descriptions come after its names."""
    samples = (Sample.of(survey.rows[1:], index) for index in range(max(map(len, survey.rows), default=0)))
    return next((sample.cells for sample in samples if sample.has_words), [])


def propose_reading(
    path: Path, kind: str, table: Table, survey: Survey, surveyor: Surveyor
) -> tuple[Table, Survey] | None:
    """Return a table that settles the problem in a file's survey, and its own survey, or None if none is found."""

    def search(table: Table, survey: Survey, steps: int) -> tuple[Table, Survey] | None:
        if not survey.problem:
            return table, survey
        for other in _next_tables(path, KINDS[kind], table, survey) if steps else ():
            if other != table and (proposal := search(other, surveyor(other), steps - 1)):
                return proposal
        return None

    return search(table, survey, _MOST_STEPS)


def _next_tables(path: Path, kind: InputKind, table: Table, survey: Survey) -> Iterator[Table]:
    """Yield the tables that may settle the file's first problem, the likeliest first."""
    if survey.is_undecodable and "encoding" not in table and suffix(path) in _TEXT_ENDINGS:
        has_zeros = b"\0" in bytes.fromhex(survey.telling_line)
        yield opened_with(table, "encoding", "utf-16le" if has_zeros else "windows-1252")
    elif not survey.is_unclear:
        return
    elif "sheet" in table and not survey.rows:
        yield {name: value for name, value in without_columns(table).items() if name != "sheet"}
    elif survey.is_table:
        yield from _tables_with_columns(path, kind, table, survey)
    elif "read_as" not in table:
        # The problem names the formats that the file could be in. Any text could be lines, so that comes last.
        named = [name for name in re.findall(r"-as ([\w-]+)", str(survey.problem)) if name != "lines"]
        for format in [*named, "lines"] if named and suffix(path) in _TEXT_ENDINGS else named:
            yield opened_with(table, "read_as", format)


def _tables_with_columns(path: Path, kind: InputKind, table: Table, survey: Survey) -> Iterator[Table]:
    if without_columns(table) != table and "header_line" not in table and not table.get("no_header"):
        yield without_columns(table)  # The file's columns may have changed since they were stored.

    if not survey.header and not table.get("no_header"):
        first = survey.rows.index(_full_rows(survey)[0])
        if _looks_like_a_header(survey.rows[first], survey.rows[first + 1 :]):
            yield without_columns(table) | {"header_line": survey.lines[first]}
            return

    role = kind.main_role
    if role.setting and survey.picks:
        best = max(range(len(survey.picks)), key=lambda index: _merit(path, kind, survey, index))
        chosen = without_columns(table) | {role.setting: survey.picks[best]}
        with_urls = [pick for index, pick in enumerate(survey.picks) if Sample.of(survey.data_rows, index).has_urls]
        if kind is CLICKS and with_urls:
            chosen["url_column"] = with_urls[0]
        yield pin_header(chosen, kind.name, survey.header_line) if survey.header else chosen | {"no_header": True}


def _full_rows(survey: Survey) -> list[list[str]]:
    """Return the rows that are not a title or a note."""
    fewest = min(2, max(map(count_filled, survey.rows)))
    return [cells for cells in survey.rows if count_filled(cells) >= fewest]


def _looks_like_a_header(cells: list[str], rows_below: list[list[str]]) -> bool:
    """Return whether no cell is a number or comes again below, and all are words or one stands over numbers."""
    names = {index: Sample.of([cells], index) for index, cell in enumerate(cells) if cell.strip()}
    columns = {index: Sample.of(rows_below, index) for index in names}
    if any(name.has_numbers or set(name.cells) & set(columns[index].cells) for index, name in names.items()):
        return False
    return all(name.has_words for name in names.values()) or any(column.has_numbers for column in columns.values())


def _merit(path: Path, kind: InputKind, survey: Survey, index: int) -> tuple[bool, bool, bool, bool, float]:
    """Return how well a column suits the entries or the utterances. Of equals, the leftmost is taken."""
    sample = Sample.of(survey.data_rows, index)
    name = survey.header[index] if index < len(survey.header) else ""
    stem_words = words_of(stem(path))
    is_named_as_the_file = any(word.startswith(simplify_name(name) or " ") for word in stem_words)
    has_usual_name = _has_usual_name({simplify_name(name)}, kind.main_role) or kind.main_role.ends_in_last_word(name)
    is_varied = 3 * len(set(sample.cells)) > 2 * len(survey.data_rows)

    words = statistics.fmean(len(cell.split()) for cell in sample.cells) if sample.cells else 0
    is_short = words < _WORDS_IN_A_SENTENCE
    suits_in_length = float(is_short) if kind is LIST else words
    return sample.has_words, is_named_as_the_file, has_usual_name, is_varied or kind is not LIST, suits_in_length


def _has_usual_name(simple_names: set[str], role: Role) -> bool:
    return not simple_names.isdisjoint(" ".join(role.header_names).split())
