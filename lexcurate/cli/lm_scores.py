"""What `lm score` prints for each sentence or token, as the scores come."""

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

_ROWS_AT_ONCE = 10_000
_WIDEST_NUMBER = 60


def print_scores(tables: Iterable["pl.DataFrame"], by_token: bool, as_json: bool) -> None:
    """Print the tables of `LanguageModel.iter_scores`."""
    if as_json:
        _print_json_rows(tables)
    elif by_token:
        _print_token_logs(tables)
    else:
        _print_sentences(tables)


def _print_json_rows(tables: Iterable["pl.DataFrame"]) -> None:
    """Print the rows of all the tables as one array, just as `print_json` would."""
    opening = "["
    for rows in _in_slices(tables):
        items = json.dumps(rows.to_dicts(), indent=2).removeprefix("[").removesuffix("\n]")
        print(opening, items, sep="", end="")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def _print_sentences(tables: Iterable["pl.DataFrame"]) -> None:
    """Print tables of numbers as one. A column widens when a later table needs that."""
    widths: list[int] = []
    for table in tables:
        formats = [",.2f" if dtype.is_float() else "," for dtype in table.dtypes]
        needed = [_width_of(column, format) for column, format in zip(table, formats, strict=True)]
        if not widths:
            widths = needed
            print("  ".join(map(str.rjust, table.columns, widths)))
        widths = list(map(max, widths, needed))

        template = "  ".join(f"{{:>{width}{format}}}" for width, format in zip(widths, formats, strict=True))
        for row in table.iter_rows():
            print(template.format(*row))


def _print_token_logs(tables: Iterable["pl.DataFrame"]) -> None:
    """Print each token's log probability, with a sentence on each line."""
    for rows in _in_slices(tables):
        ends = ("\n" if is_end else " " for is_end in rows["token"].is_null())
        print("".join(f"{logprob:.6f}{end}" for logprob, end in zip(rows["logprob"], ends, strict=True)), end="")


def _width_of(column: "pl.Series", format: str) -> int:
    """Return the width of a column's name or numbers."""
    finite = column.filter(column.is_finite())
    extremes = [f"{number:{format}}" for number in [*finite.bottom_k(1), *finite.top_k(1)]]
    return min(max(map(len, [column.name, *extremes])), _WIDEST_NUMBER)


def _in_slices(tables: Iterable["pl.DataFrame"]) -> Iterator["pl.DataFrame"]:
    for table in tables:
        yield from table.iter_slices(_ROWS_AT_ONCE)
