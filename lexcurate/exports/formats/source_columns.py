"""The columns of the user's own tables, as the formats that are tables show them beside lexcurate's."""

from collections.abc import Iterable, Sequence

import polars as pl

_PREFIX = "source_"


def distinct_titles(headers: Sequence[str], our_titles: Iterable[str]) -> list[str]:
    """Return a title for each header. One that is also a title of ours, in any case, gets `source_` in front."""
    ours = {title.lower() for title in our_titles}
    taken = ours | {header.lower() for header in headers}
    titles = []
    for header in headers:
        title = header
        if header.lower() in ours:
            while title.lower() in taken:
                title = _PREFIX + title
            taken.add(title.lower())
        titles.append(title)
    return titles


def field_names(headers: Sequence[str]) -> list[str]:
    """Return what `source_rows` calls each header's column. Polars would take a header such as `^a$` for a pattern."""
    return [f"source {index}" for index in range(len(headers))]


def source_rows(entries: pl.DataFrame, headers: Sequence[str]) -> pl.DataFrame:
    """Return the entries, each repeated for each of its source rows, with a text column for each header.

    The new columns have `field_names`, and are null where a cell is empty. An entry with no source row appears once.
    """
    fields = field_names(headers)
    if not headers or entries["cells"].null_count() == len(entries):
        return entries.with_columns(pl.lit(None, pl.String).alias(field) for field in fields)

    rows = entries["cells"].str.json_decode(pl.List(pl.Struct(dict.fromkeys(headers, pl.String))))
    table = entries.with_columns(cells=rows).explode("cells")
    table = table.with_columns(pl.col("cells").struct.rename_fields(fields)).unnest("cells")
    return table.with_columns(pl.col(fields).replace("", None))
