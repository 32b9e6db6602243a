"""Lines of CSV or JSON that a pattern shows to be regular, split by Polars.

That is several times as fast as Python's parsers, which get every other line. Polars' own readers cannot be given any
line, because they merge rows at a stray quote and rewrite numbers.
"""

import json
from collections.abc import Sequence

import polars as pl

_MOST_CELLS = 64
"""A pattern for more would be slow to compile and to run."""
_PLAIN_JSON_VALUE = (
    r'(?:"([^"\\\x00-\x1f]*)"'  # A text with no escapes,
    r"|(-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|true|false)"  # what is kept as it was typed,
    r"|null)"  # or nothing.
)


def split_csv_lines(batch: pl.DataFrame, separator: str, width: int) -> pl.DataFrame | None:
    """Return the `line` and `cells` of a batch of lines, or None unless each that has quotes is a row of `width`."""
    if separator == " ":
        return None
    has_quotes = batch["text"].str.contains('"', literal=True)
    split = pl.col("text").str.split(separator)
    if not has_quotes.any():
        return batch.select("line", cells=split)
    if not (0 < width <= _MOST_CELLS and separator.isascii()):
        return None

    quoted = batch.filter(has_quotes)
    between = f"\\x{ord(separator):02x}"
    cell = f'(?:"(?:[^"]|"")*"|[^"{between}]*)'
    if not quoted["text"].str.contains(f"^{cell}(?:{between}{cell}){{{width - 1}}}$").all():
        return None

    # Under a header, no line can be taken for a byte order mark or for the start of a compressed file.
    header = separator.join(f'"{number}"' for number in range(width))
    text = pl.concat([pl.Series([header]), quoted["text"]]).str.join("\n").cast(pl.Binary).item()
    table = pl.read_csv(text, separator=separator, infer_schema=False)
    rows = table.select(line=quoted["line"], cells=pl.concat_list(pl.all().fill_null("")))
    return in_line_order([rows, batch.filter(~has_quotes).select("line", cells=split)])


def split_json_lines(batch: pl.DataFrame, keys: Sequence[str]) -> tuple[pl.DataFrame | None, pl.DataFrame]:
    """Return the `line` and `cells` of the lines that have just these keys in this order, with plain values.

    They are None unless most lines are such. The lines that are left come second.
    """
    if not 0 < len(keys) <= _MOST_CELLS:
        return None, batch
    members = (f"{pl.escape_regex(json.dumps(key, ensure_ascii=False))}: ?{_PLAIN_JSON_VALUE}" for key in keys)
    pattern = r"^\{" + ", ?".join(members) + r"\}$"
    try:
        is_regular = batch["text"].str.contains(pattern)
    except pl.exceptions.ComputeError:  # The keys are too long for a pattern.
        return None, batch
    if 2 * is_regular.sum() <= len(batch):
        return None, batch

    regular = batch.filter(is_regular)
    groups = regular["text"].str.extract_groups(pattern).struct.unnest()
    cells = [pl.coalesce(pl.nth(2 * index), pl.nth(2 * index + 1), pl.lit("")) for index in range(len(keys))]
    return groups.select(line=regular["line"], cells=pl.concat_list(cells)), batch.filter(~is_regular)


def in_line_order(tables: list[pl.DataFrame]) -> pl.DataFrame:
    """Return the rows of some tables, each of which is in the order of `line`."""
    filled = [table for table in tables if len(table)]
    return filled[0] if len(filled) == 1 else pl.concat(filled).sort("line")
