"""ranking.csv, ranking.parquet and review.xlsx: tables in which each row names its list.

The ranking's own columns tell such a table from any other, and are not read back, as the next ranking replaces them.
"""

import json
import re
import zipfile
import zlib
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.formats.base import Batches, Format
from lexcurate.sources.formats.csv_files import read_csv
from lexcurate.sources.formats.formula_guard import unguard
from lexcurate.sources.formats.parquet_files import read_in_batches
from lexcurate.sources.formats.text_files import first_lines
from lexcurate.sources.formats.xlsx_files import load_sheet_as_text, open_workbook
from lexcurate.sources.limits import refuse_wide_table
from lexcurate.sources.lines import read_lines
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.cells import split_synonyms
from lexcurate.sources.tables.headers import LEAVE_OUT, ColumnFinder
from lexcurate.sources.tables.roles import LIST, simplify_name
from lexcurate.sources.tables.whole_rows import distinct_headers, encode_rows

_IN_EVERY_RANKING = {"list", "entry", "rank", "fit", "count", "decision", "bin"}
_CSV_COLUMNS = {*_IN_EVERY_RANKING, "kept", "entry_ids", "kept_synonyms", "kept_spellings", "held_back"}
_SHEET_COLUMNS = {*_IN_EVERY_RANKING, "example", "types", "current", "ids", "synonyms", "spellings"}
_REVIEW_SHEET = re.compile(r"review(?: [0-9]+)?")
_START_BYTES = 1 << 15
_JSON_TEXT = r'"(?:[^"\\]|\\.)*"'
_DAMAGED = "is not a ranking as lexcurate wrote it. Export it again, or pick its columns with --entry-column."


def _has_picked_columns(options: ReadOptions) -> bool:
    """Return whether the user has said how to read the file as an ordinary table."""
    return options.no_header or any(column != LEAVE_OUT for column in options.columns.values())


def _is_ranking_csv(path: Path, options: ReadOptions) -> bool:
    if _has_picked_columns(options):
        return False
    header = "".join(first_lines(path, options)[:1])
    return {*_IN_EVERY_RANKING, "kept"} <= {cell.strip('" ') for cell in re.split("[,;\t]", header)}


def _read_ranking_csv(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    lines = read_lines(path, options.encoding, is_input=True)
    grid = read_csv(ColumnFinder(path, LIST, options), lines, report)
    header_line, header = next(iter(grid.first_rows()), (0, []))
    refuse_wide_table(path, len(header))
    header = pl.select(unguard(pl.lit(pl.Series(header, dtype=pl.String)))).to_series().to_list()

    for batch in grid.batches:
        rows = batch.filter(pl.col("line") > header_line)
        cells = [unguard(pl.col("cells").list.get(index, null_on_oob=True)) for index in range(len(header))]
        columns = _by_header(path, header, rows.select(cell.alias(str(index)) for index, cell in enumerate(cells)))
        own = {name: column for name, column in columns.items() if name not in _CSV_COLUMNS}
        _warn_of_entries_not_kept(columns.get("kept"), report)

        ids = _lines_of_arrays(path, columns.get("entry_ids"), len(rows))
        # Only a kept entry has its synonyms in our column. The user's own column has those of the rest.
        synonyms = [_lines_of_arrays(path, columns.get("kept_synonyms"), len(rows)), *_own_synonyms(own)]
        all_synonyms = pl.concat_str(map(pl.lit, synonyms), separator="\n", ignore_nulls=True)
        table = rows.select("line", entry=columns["entry"], type=columns["list"], synonyms=all_synonyms, ids=ids)
        yield _with_cells(table, own, report)


def _lines_of_arrays(path: Path, arrays: pl.Series | None, length: int) -> pl.Series:
    """Return cells with a text on each line, from cells that hold JSON arrays. The earliest exports lack them."""
    if arrays is None:
        return pl.repeat(None, length, dtype=pl.String, eager=True)
    try:
        lines = arrays.replace("", None).str.json_decode(pl.List(pl.String)).list.join("\n")
    except pl.exceptions.PolarsError:
        raise error_at(path, None, _DAMAGED) from None
    if lines.str.contains("\0", literal=True).any():
        raise error_at(path, None, _DAMAGED)
    return lines


def _own_synonyms(own: dict[str, pl.Series]) -> list[pl.Series]:
    usual_names = LIST.roles[2].header_names[0].split()
    columns = [column for name, column in own.items() if simplify_name(name) in usual_names]
    return [pl.select(split_synonyms(pl.lit(column))).to_series() for column in columns[:1]]


def _is_ranking_parquet(path: Path, options: ReadOptions) -> bool:
    try:
        names = pl.scan_parquet(path, glob=False).collect_schema().names()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return False  # The reader of other Parquet files says what is wrong.
    return not _has_picked_columns(options) and {*_IN_EVERY_RANKING, "kept", "leverage"} <= set(names)


def _read_ranking_parquet(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    try:
        scan = pl.scan_parquet(path, glob=False)
        names = scan.collect_schema().names()
        texts = [pl.col(name).cast(pl.List(pl.String)).list.join("\n") for name in ("ids", "synonyms") if name in names]
        if "columns" in names:
            texts.append(pl.col("columns").alias("cells"))
        scan = scan.select("kept", "entry", *texts, type="list").cast(pl.String).with_row_index("line", 1)

        for _, rows in read_in_batches(scan, path):
            _warn_of_entries_not_kept(rows["kept"], report)
            headers = _headers_in(rows["cells"]) if "cells" in rows.columns else []
            _note_headers(headers, report)
            yield rows.drop("kept") if headers else rows.drop("kept", "cells", strict=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError):
        raise error_at(path, None, _DAMAGED) from None


def _headers_in(cells: pl.Series) -> list[str]:
    """Return the headers that some entries' `cells` use, which must be valid."""
    members = cells.drop_nulls().str.extract_all(f"{_JSON_TEXT}:{_JSON_TEXT}").explode(empty_as_null=False)
    headers = list(map(json.loads, members.str.extract(f"^({_JSON_TEXT})").unique(maintain_order=True)))
    if headers:
        cells.str.json_decode(pl.List(pl.Struct(dict.fromkeys(headers, pl.String))))
    return headers


def _is_review_workbook(path: Path, options: ReadOptions) -> bool:
    """Return whether a sheet is called review and the first texts are our header, without loading any sheet."""
    if options.sheet or _has_picked_columns(options):
        return False
    starts = b""
    try:
        with zipfile.ZipFile(path) as archive:
            for name in {"xl/workbook.xml", "xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"} & {*archive.namelist()}:
                with archive.open(name) as member:
                    starts += member.read(_START_BYTES)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError):
        return False  # The reader of other workbooks says what is wrong.
    return b'name="review"' in starts and all(f">{name}<".encode() in starts for name in _IN_EVERY_RANKING)


def _read_review_workbook(path: Path, options: ReadOptions, report: ReadReport) -> Batches:
    with open_workbook(path) as book:
        report.sheets = [name for name in book.sheet_names if _REVIEW_SHEET.fullmatch(name)]
        if others := [name for name in book.sheet_names if name not in [*report.sheets, *options.ignore]]:
            report.warn(f"has sheets that are no part of the review, and are not read: {', '.join(others)}.")

        for name in report.sheets:
            sheet = load_sheet_as_text(book, name).to_polars().cast(pl.String).fill_null("")
            if sheet.is_empty():
                continue
            columns = _by_header(path, list(sheet.row(0)), sheet[1:])
            texts = {column: columns[column] for column in ("entry", "ids", "synonyms") if column in columns}
            table = pl.DataFrame(texts).with_columns(type=columns["list"]).with_row_index("line", 2)
            own = {header: column for header, column in columns.items() if header not in _SHEET_COLUMNS}
            yield _with_cells(table, own, report)


def _by_header(path: Path, header: list[str], table: pl.DataFrame) -> dict[str, pl.Series]:
    """Return a table's columns by their headers, which must take in `list` and `entry`."""
    columns = {name: table.to_series(index).fill_null("") for index, name in distinct_headers(header, ()).items()}
    if not {"list", "entry"} <= columns.keys():
        raise error_at(path, None, _DAMAGED)
    return columns


def _with_cells(table: pl.DataFrame, own: dict[str, pl.Series], report: ReadReport) -> pl.DataFrame:
    """Return the rows with the user's own columns as `cells`."""
    if not own:
        return table
    _note_headers(list(own), report)
    cells = encode_rows(own, omit_empty=True)
    return table.with_columns(cells=cells.replace("[{}]", None))


def _note_headers(headers: list[str], report: ReadReport) -> None:
    report.column_names = list(dict.fromkeys([*report.column_names, *headers]))


def _warn_of_entries_not_kept(kept: pl.Series | None, report: ReadReport) -> None:
    if kept is not None and (kept.str.to_lowercase() == "false").any():
        report.warn("is a whole ranking, so the entries that it did not keep are read too.")


RANKING_CSV = Format("ranking-csv", "lexcurate's ranking", {".csv"}, _is_ranking_csv, read_lists=_read_ranking_csv)
RANKING_PARQUET = Format(
    "ranking-parquet", "lexcurate's ranking", {".parquet"}, _is_ranking_parquet, read_lists=_read_ranking_parquet
)
REVIEW_XLSX = Format(
    "review-xlsx", "lexcurate's review sheets", {".xlsx"}, _is_review_workbook, read_lists=_read_review_workbook
)
