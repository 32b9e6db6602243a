"""Text in a CSV file that a spreadsheet would run as a formula, such as =LOVE, +44, -x or @home.

CSV cannot say that a cell is text, so the custom is to put an apostrophe in front. A text that already has apostrophes
before such a sign gets one more, so that taking one off always gives the text back.
"""

import polars as pl

_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
_NEGATIVE_NUMBER = r"^-(?:0|[1-9][0-9]*)(?:[.,][0-9]+)?(?:[eE][+-]?[0-9]+)?$"
"""This is no formula, and a column of longitudes must stay numbers."""


def guard(text: pl.Expr) -> pl.Expr:
    """Return the texts as a CSV file must hold them."""
    needs_guard = text.str.contains(f"^{_FORMULA}") & ~text.str.contains(_NEGATIVE_NUMBER)
    return pl.when(needs_guard).then("'" + text).otherwise(text)


def unguard(text: pl.Expr) -> pl.Expr:
    """Return the texts as they were before `guard`."""
    return text.str.replace(f"^'({_FORMULA})", "${1}")
