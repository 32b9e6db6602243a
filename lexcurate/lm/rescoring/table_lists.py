"""N-best lists as a table with a header and a row for each hypothesis, in CSV or TSV."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lexcurate.lm.rescoring.lists import (
    ID,
    RANK,
    REFERENCE,
    TEXT,
    Hypothesis,
    Location,
    NBestList,
    field_named,
    in_rank_order,
    parse_score,
    parse_text,
    score_names,
)
from lexcurate.sources.formats.csv_files import header_separator
from lexcurate.sources.lines import BYTE_ORDER_MARK, iter_lines
from lexcurate.sources.tables.roles import simplify_name

_LONGEST_RANK = 9


def separator_of_header(line: str) -> str | None:
    """Return the separator by which a line names an id and a text, or None if it is no such header."""
    return header_separator(line, _is_header)


def read_table_lists(path: Path, encoding: str, score_field: str | None) -> list[NBestList]:
    """Return the lists, in each of which the order is that of the rank column, or else of the rows."""
    rows = _rows(path, encoding)
    location, separator, header = next(rows)
    id_name, text_name, rank_name, reference_name, score_name = (
        field_named(header, wanted, location) or "" for wanted in (ID, TEXT, RANK, REFERENCE, score_names(score_field))
    )

    lists: dict[str, NBestList] = {}
    ranked: dict[str, list[tuple[int, Hypothesis]]] = defaultdict(list)
    for location, _, cells in rows:
        if cells == header:  # Files were joined end to end.
            continue
        if any(cells[len(header) :]):
            raise location.error(f"has more cells than the header. Put quotes around a text that holds {separator!r}.")
        row = defaultdict(str, {name: cell for name, cell in zip(header, cells, strict=False) if name})
        if not row[id_name]:
            raise location.error("has no id. Give the utterance's on every row.")

        nbest = lists.setdefault(row[id_name], NBestList(row[id_name], location.line))
        _set_reference(nbest, parse_text(row[reference_name], "the reference", location), location)
        score_text = row[score_name].replace(",", ".") if separator == ";" else row[score_name]
        hypothesis = Hypothesis(
            parse_text(row[text_name], "the text", location), parse_score(score_text, location), score_name
        )
        rank = _parse_rank(row[rank_name], location) if rank_name else len(ranked[nbest.id])
        ranked[nbest.id].append((rank, hypothesis))

    for nbest in lists.values():
        nbest.hypotheses = in_rank_order(ranked[nbest.id], nbest.id, Location(path, nbest.line))
    return list(lists.values())


def _is_header(cells: list[str]) -> bool:
    names = set(map(simplify_name, cells))
    return all(names.intersection(map(simplify_name, wanted)) for wanted in (ID, TEXT))


def _rows(path: Path, encoding: str) -> Iterator[tuple[Location, str, list[str]]]:
    """Yield each row from the header on, unless it is blank. Each line is parsed alone, so a quote cannot join two."""
    separator = None
    has_quoting = True
    for line, text in iter_lines(path, encoding):
        text = text.removeprefix(BYTE_ORDER_MARK)
        if separator is None:
            separator = separator_of_header(text)
            has_quoting = separator != "\t" or '"' in text
        if separator is None:
            continue

        location = Location(path, line)
        try:
            reader = csv.reader([text.rstrip(" ")], delimiter=separator, strict=True, skipinitialspace=True)
            cells = next(reader) if has_quoting else text.split(separator)
        except csv.Error as error:
            raise location.error(f"is not a row of CSV ({error}). Double a quote that is within a cell.") from None
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield location, separator, cells


def _set_reference(nbest: NBestList, reference: str, location: Location) -> None:
    """Take the reference from whichever rows have it."""
    if reference and nbest.reference not in (None, reference):
        raise location.error(f"gives {nbest.id!r} a second reference. Give each utterance an id of its own.")
    nbest.reference = reference or nbest.reference


def _parse_rank(text: str, location: Location) -> int:
    digits = text.removesuffix(".0")
    if not digits.isdecimal() or len(digits) > _LONGEST_RANK:
        raise location.error(f"the rank {text[:40]!r} is not a whole number such as 1.")
    return int(digits)
