"""What a workbook would take to load, found before any of it is loaded.

A sheet is loaded whole, as a rectangle, so one far cell costs as much as a full sheet. A text that many cells share is
stored once, and copied into each.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexcurate.core.errors import error_at
from lexcurate.sources.limits import refuse_bomb

MOST_CELLS = 50_000_000
"""In the rectangles of all the sheets, empty ones included."""
MOST_SHARED_BYTES = 1 << 30
"""Of the shared texts, each counted for every cell that has it."""

_BYTES_OF_A_FILLED_CELL = 30
"""At least. An export that is too large to be an input may have as many cells as its size can fill."""
_CHUNK_BYTES = 1 << 20
_LONGEST_NUMBER = 12
"""In digits or letters. So many are past any limit, and the rest need not be converted."""

_TAG = rb"<(?:\w{1,20}:)?"
_REFERENCE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)0*([0-9]+)["'](?![^<>]{0,80}+(?<=/)>)""")
"""The column and the row of a cell, as in r="AB12". A cell that closes at once has only a style, and is not loaded."""
_ROW_NUMBER = re.compile(rb"""\sr\s*=\s*["']0*([0-9]+)["']""")
_ROW = re.compile(_TAG + rb"row[\s/>]")
_CELL = re.compile(_TAG + rb"c[\s/>]")
_CELL_WITHOUT_REFERENCE = re.compile(rb"c(?! r=)(?<=[<:]c)(?=[\s/>])(?![^<>]{0,80}?\sr\s*=)")
"""With its letter first, the search can skip ahead to that."""
_SHARED_TEXT = re.compile(_TAG + rb"si[\s/>]")
_DECLARED_TEXTS = re.compile(rb"""\suniqueCount\s*=\s*["']\+?0*([0-9]+)""")
_USE_OF_SHARED_TEXT = re.compile(rb"""\st\s*=\s*["']s["'][^<>]*>\s*""" + _TAG + rb"v>\s*([0-9]{1,12})")


def refuse_oversized(path: Path, largest_bytes: int) -> None:
    """Raise an error if a workbook unpacks to more than `largest_bytes`, or is too large to load for its size."""
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        unpacked_bytes = sum(member.file_size for member in members)
        refuse_bomb(path, path.stat().st_size, unpacked_bytes, largest_bytes)

        cell_count = sum(_cells_spanned(archive, member) for member in members)
        most_cells = max(MOST_CELLS, unpacked_bytes // _BYTES_OF_A_FILLED_CELL)
        if cell_count > most_cells:
            problem = f"spans more than the limit of {MOST_CELLS:,} cells."
            raise error_at(path, None, f"{problem} Delete any stray cell far from the table, or save it as CSV.")

        lengths, declared_count = _measure_shared_texts(archive)
        if declared_count > most_cells:  # The reader makes room for so many, and ends the process if it cannot.
            raise error_at(path, None, f"claims more texts than the limit of {MOST_CELLS:,} cells. Save it again.")
        may_be_too_much = max(lengths, default=0) * cell_count > MOST_SHARED_BYTES
        if may_be_too_much and _shared_bytes(archive, lengths) > MOST_SHARED_BYTES:
            problem = f"repeats its texts to more than the limit of {MOST_SHARED_BYTES >> 30} GB."
            raise error_at(path, None, f"{problem} Save it as CSV.")


def _cells_spanned(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """Return the area from A1 to the last row and column of a member of the archive, or 0 if it is no sheet.

    Reading to the end also shows up a member that is larger than it claims, by its checksum.
    """
    last_row = 0
    last_column = 0
    is_a_sheet = False
    lacks_references = False
    for xml in _read_parts(archive, member):
        references = _REFERENCE.findall(xml)
        last_row = max(last_row, _highest({digits for _, digits in references}))
        last_column = max([last_column, *map(_column_number, {letters for letters, _ in references})])
        is_a_sheet = is_a_sheet or b"sheetData" in xml
        lacks_references = lacks_references or bool(_CELL_WITHOUT_REFERENCE.search(xml))

    if not is_a_sheet:
        return 0
    if lacks_references:
        row_count, width = _count_off(_read_parts(archive, member))
        return max(last_row, row_count) * max(last_column, width)
    return last_row * last_column


def _count_off(parts: Iterable[bytes]) -> tuple[int, int]:
    """Return the rows and columns of a sheet whose cells do not say where they are, and so follow the one before."""
    last_row = 0
    row_count = 0
    widest = 0
    cells_in_open_row = 0
    for xml in parts:
        widths = [len(_CELL.findall(row)) for row in _ROW.split(xml)]
        widths[0] += cells_in_open_row
        cells_in_open_row = widths[-1]
        widest = max(widest, *widths)
        row_count += len(widths) - 1
        last_row = max(last_row, row_count, _highest(_ROW_NUMBER.findall(xml)))
    return last_row, widest


def _highest(numbers: Iterable[bytes]) -> int:
    return max((int(digits[:_LONGEST_NUMBER]) for digits in numbers), default=0)


def _measure_shared_texts(archive: zipfile.ZipFile) -> tuple[list[int], int]:
    """Return the bytes of each shared text, with its markup, and how many the workbook says there are."""
    declared_count = 0
    lengths = [0]  # This one is for whatever comes before the first.
    for member in archive.infolist():
        if member.filename.lower().endswith("sharedstrings.xml"):
            for xml in _read_parts(archive, member):
                declared_count = max(declared_count, _highest(_DECLARED_TEXTS.findall(xml)))
                rest_of_last, *texts = _SHARED_TEXT.split(xml)
                lengths[-1] += len(rest_of_last)
                lengths += map(len, texts)
    return lengths[1:], declared_count


def _shared_bytes(archive: zipfile.ZipFile, lengths: list[int]) -> int:
    total = 0
    for member in archive.infolist():
        for xml in _read_parts(archive, member):
            uses = Counter(map(int, _USE_OF_SHARED_TEXT.findall(xml)))
            total += sum(lengths[index] * count for index, count in uses.items() if index < len(lengths))
    return total


def _read_parts(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Yield a member in parts, none of which ends inside a tag."""
    unfinished = b""
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK_BYTES):
            finished, bracket, rest = chunk.rpartition(b"<")
            yield unfinished + finished
            unfinished = bracket + rest
    yield unfinished


def _column_number(letters: bytes) -> int:
    """Return 1 for A, 26 for Z and 27 for AA."""
    number = 0
    for letter in letters[:_LONGEST_NUMBER].upper():
        number = 26 * number + letter - ord("A") + 1
    return number
