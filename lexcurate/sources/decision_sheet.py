"""A table of decisions that the user made elsewhere, for `decide --from`."""

import csv
import io
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.sources.text import read_text

COLUMNS = ("list", "entry", "decision")


def read_decision_sheet(path: Path, encoding: str) -> pl.DataFrame:
    """`line` and COLUMNS, for the rows below the header that have a decision."""
    text = "".join(read_text(path, encoding))
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=separator != "\t")
        places, rows = None, []
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if places is not None:
                    rows.append((reader.line_num, *(cells[at] if at < len(cells) else "" for at in places)))
                elif set(COLUMNS) <= set(names := [cell.lower() for cell in cells]):
                    places = [names.index(column) for column in COLUMNS]
        except csv.Error as error:
            if places is not None:
                raise error_at(path, reader.line_num, f"{error}. Put quotes around a cell that holds one.") from None
        if places is not None:
            schema = pl.Schema({"line": pl.Int64, **dict.fromkeys(COLUMNS, pl.String)})
            return pl.DataFrame(rows, schema, orient="row").filter(pl.col("decision") != "")
    raise error_at(path, None, "has no header row with the columns list, entry and decision.")
