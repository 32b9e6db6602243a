"""A table's rows with all their columns, as the text that an entry's `cells` holds.

That text is a JSON array with an object for each row, from header to cell. Each object is on a line of its own, so rows
can be put together and told apart without being parsed.
"""

from collections.abc import Collection, Mapping, Sequence

import polars as pl

ROW_SEPARATOR = ",\n"


def distinct_headers(column_names: Sequence[str], filled: Collection[int]) -> dict[int, str]:
    """Return a different header for each column, by its index.

    A repeated header is numbered, as in `name (2)`. A column that has none is called `column 3`, if it is among the
    `filled` ones, and is otherwise left out: spreadsheets often save blank columns.
    """
    given = {name.strip() for name in column_names}
    headers: dict[int, str] = {}
    taken: set[str] = set()
    last_repeats: dict[str, int] = {}
    for index, name in enumerate(column_names):
        name = name.strip()
        if not name and index not in filled:
            continue

        first_choice = name or f"column {index + 1}"
        header = first_choice
        repeat = last_repeats.get(first_choice, 1)
        while header in taken or (header != name and header in given):
            repeat += 1
            header = f"{first_choice} ({repeat})"
        headers[index] = header
        taken.add(header)
        last_repeats[first_choice] = repeat
    return headers


def encode_rows(columns: Mapping[str, pl.Series], *, omit_empty: bool = False) -> pl.Series:
    """Return the `cells` of each row of some columns of text, which are given by their headers.

    `omit_empty` is for formats in which each row names its own fields, so that a row does not depend on those above it.
    """
    # The headers are put on last, because Polars takes a column's name such as `^a$` for a pattern.
    table = pl.DataFrame({str(index): column for index, column in enumerate(columns.values())})
    table = table.select(pl.all().str.strip_chars().fill_null(""))
    if not omit_empty:
        row = _as_object(pl.all(), list(columns))
        return table.select(pl.concat_str(pl.lit("["), row, pl.lit("]"))).to_series()

    members = []
    for index, header in enumerate(columns):
        member = _as_object(pl.nth(index), [header]).str.strip_prefix("{").str.strip_suffix("}")
        members.append(pl.when(pl.nth(index) != "").then(member))
    all_members = pl.concat_str(members, separator=",", ignore_nulls=True)
    return table.select(pl.concat_str(pl.lit("[{"), all_members, pl.lit("}]"))).to_series()


def _as_object(columns: pl.Expr, headers: list[str]) -> pl.Expr:
    return pl.struct(columns).struct.rename_fields(headers).struct.json_encode()


def merge_rows(cells: pl.Expr) -> pl.Expr:
    """Aggregate several `cells` into one that has each distinct row, in sorted order. It is null if none has any."""
    joined = cells.str.strip_prefix("[").str.strip_suffix("]").str.join(ROW_SEPARATOR)
    rows = joined.replace("", None).str.split(ROW_SEPARATOR).list.unique().list.sort()
    return "[" + rows.list.join(ROW_SEPARATOR) + "]"
