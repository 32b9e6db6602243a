"""Arrays that a program has saved as text in a cell."""

import json
import re

import polars as pl

from lexcurate.core.display import is_unicode

_ITEM = r"""(?:u?'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
ARRAY = rf"(?:\[|\{{|c?\()\s*{_ITEM}(?:[,\s]+{_ITEM})*[,\s]*[\])}}]\s*$"
"""Texts in brackets, as JSON, Python, NumPy and R write them."""
OBJECT = r"""\{\s*["'][^"']*["']\s*:"""
"""The start of an object."""
_START = r"^\s*(?:[\[{(]|c\(|set\()"
_START_WITH_QUOTES = r"""^\[\s*["'\]]"""
_BARE_ARRAY = r"^\s*(?:\[\s*\]|set\(\)|\{.*\}|\[[^\[\]]*,[^\[\]]*\])\s*$"
"""An empty array, or one whose items need no quotes, as PostgreSQL and Spark write them."""


def unpack_arrays(cells: pl.Series, *, with_bare_items: bool = True) -> pl.Series:
    """Return the cells with each array that was saved as text, such as `['Roma', 'Rom']`, as an item on each line.

    Without `with_bare_items` only items in quotes count, as an id may well be a GUID in braces.
    """
    may_be_array = cells.str.contains(_START) if with_bare_items else cells.str.starts_with("[")
    indices = may_be_array.arg_true()
    if not with_bare_items:
        indices = indices.filter(cells.gather(indices).str.contains(_START_WITH_QUOTES))
    if indices.is_empty():
        return cells
    return cells.clone().scatter(indices, pl.Series(map(_unpack_array, cells.gather(indices)), dtype=pl.String))


def _unpack_array(cell: str) -> str:
    if re.match(ARRAY, cell.strip()):
        items = [_read_literal(item) for item in re.findall(_ITEM, cell)]
    elif re.match(_BARE_ARRAY, cell) and not re.match(OBJECT, cell.strip()):
        inside = cell.strip().removeprefix("set")[1:-1]
        items = [_read_literal(item.strip()) for item in re.findall(r"""\s*"(?:[^"\\]|\\.)*"|[^,]+""", inside)]
    else:
        return cell
    # Even a single item ends in a line break, so that a synonym with a comma is not split at it.
    return "".join(f"{item}\n" for item in items if item not in ("None", "null", "NULL", "nan"))


def _read_literal(item: str) -> str:
    """Return what is inside an item's quotes, if it has any, with JSON's or Python's escapes undone."""
    if not re.fullmatch(_ITEM, item):
        return item
    inside = item.removeprefix("u")[1:-1]
    if "\\" not in inside:
        return inside
    try:
        as_json = re.sub(r"""\\x([0-9a-f]{2})|\\(.)|(")""", _json_escape, inside)
        text = str(json.loads(f'"{as_json}"', strict=False))
    except ValueError:
        return inside
    return text if is_unicode(text) and "\0" not in text else inside


def _json_escape(escape: re.Match[str]) -> str:
    code, character, bare_quote = escape.groups()
    if code:
        return f"\\u00{code}"
    return character if character == "'" else f"\\{character or bare_quote}"
