"""The columns of an entry, declared once. Every table of entries takes its schema from here.

To carry one more column from a list's file, add a line to `COLUMNS` with `from_source=True` and a rule for merging, and
make `sources.inputs.read_entries` yield a column of that name.
"""

from dataclasses import dataclass

import polars as pl

from lexcurate.sources.tables.whole_rows import merge_rows


@dataclass(frozen=True, eq=False)
class EntryColumn:
    """One thing that is known about every entry."""

    name: str
    dtype: pl.DataType
    merge: pl.Expr | None = None
    """How the values of rows that are one entry become one value. None for a column that merging itself fills.

    The rule is applied twice: to the exact copies of each spelling, in no particular order, and then to those results,
    best spelling first. So it must give the right answer on its own results, as a maximum or a sum does and a mean does
    not. An empty text that comes out of it is stored as null.
    """
    from_source: bool = False
    """Whether a list's file may give the column. Its values are null where the file does not."""
    stored: bool = False
    """Whether the column goes on into the list's store, where review and exports can read it."""
    shipped_as: pl.DataType | None = None
    """The column's type in the table that a target's writer is given; None if writers do not get it."""


def _first(name: str) -> pl.Expr:
    """Keep the value of the best spelling."""
    return pl.col(name).first()


def _all_lines(name: str) -> pl.Expr:
    """Keep the distinct values of all the rows, one a line."""
    column = pl.col(name)
    lines = column.filter(column != "").sort().str.join("\n").replace("", None).str.split("\n")
    return lines.list.unique(maintain_order=True).list.join("\n")


COLUMNS = (
    EntryColumn("entry", pl.String(), _first("entry"), from_source=True, stored=True, shipped_as=pl.String()),
    EntryColumn("key", pl.UInt64(), _first("key"), stored=True),
    # The 32-bit id of each word. As a list column, they would take ten times as long to sort.
    EntryColumn("words", pl.Binary(), _first("words")),
    # A bit for each of `spellings.SPELLING_FLAGS`.
    EntryColumn("spelling_flags", pl.UInt8(), _first("spelling_flags")),
    # As `tokens.is_plain` says.
    EntryColumn("is_plain", pl.Boolean(), _first("is_plain")),
    EntryColumn("weight", pl.Float32(), pl.col("weight").max(), from_source=True),
    EntryColumn(
        "synonyms", pl.String(), _all_lines("synonyms"), from_source=True, stored=True, shipped_as=pl.List(pl.String)
    ),
    # What the user's own system calls the entry, one id a line.
    EntryColumn("ids", pl.String(), _all_lines("ids"), from_source=True, stored=True, shipped_as=pl.List(pl.String)),
    # The entry's rows in its table, with all their columns. `sources/tables/whole_rows.py` describes the text.
    EntryColumn("cells", pl.String(), merge_rows(pl.col("cells")), from_source=True, stored=True),
    # Other ways in which the same entry was written, one a line.
    EntryColumn("variants", pl.String(), stored=True),
    # 0 for the best spelling of its key, then 1, 2 and so on.
    EntryColumn("spelling", pl.UInt32(), stored=True),
)

ENTRY_SCHEMA = pl.Schema({column.name: column.dtype for column in COLUMNS})
"""A list's entries, as they are read."""
SOURCE_SCHEMA = pl.Schema({column.name: column.dtype for column in COLUMNS if column.from_source})
"""What a list's file may give."""
MERGE_RULES = {column.name: column.merge for column in COLUMNS if column.merge is not None}
"""The aggregation of each column that has one."""
STORED_SCHEMA = pl.Schema({column.name: column.dtype for column in COLUMNS if column.stored})
"""A list's entries in its store."""
SHIPPED_SCHEMA = pl.Schema({column.name: column.shipped_as for column in COLUMNS if column.shipped_as is not None})
"""What a target's writer is given of each entry, besides its bin."""
