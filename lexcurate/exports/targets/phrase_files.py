"""Synonyms that must go where a phrase can stand for only one entry of a list.

What the targets that match text against labelled phrases have in common.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from lexcurate.core.errors import error_at
from lexcurate.exports.targets.base import read_rows

REASON = "ignoring case, it is also an exported entry or an earlier synonym"


def synonym_pairs(entries: pl.DataFrame) -> pl.DataFrame:
    """A row for each `synonym` of the entries, which are best first, and whether it `clashes`."""
    pairs = entries.filter(pl.col("synonyms").list.len() > 0).rename({"synonyms": "synonym"}).explode("synonym")
    lower = pl.col("synonym").str.to_lowercase()
    is_an_entry = lower.is_in(entries["entry"].str.to_lowercase().implode())
    return pairs.with_columns(clashes=is_an_entry | ~lower.is_first_distinct())


Row = tuple[str, str, int | None]
"""List, entry and bin."""

# These end a line for one reader or another, or are forbidden in YAML.
_UNPRINTABLE = r"[\p{Cc}\x{2028}\x{2029}\x{FEFF}\x{FFFE}\x{FFFF}]"


def unprintable(text: pl.Expr) -> pl.Expr:
    return pl.when(text.str.contains(_UNPRINTABLE)).then(pl.lit("it holds a control character or a line break"))


def phrases_by_bin(entries: pl.DataFrame) -> Iterator[tuple[int | None, pl.DataFrame]]:
    """Each bin's `text` and the `entry` that it stands for: entries, then synonyms. An empty list is one empty part.

    A phrase can stand for one entry only, so a synonym yields to an entry, and to the same synonym of a better entry.
    """
    own = entries.select("entry", "bin", text="entry")
    others = synonym_pairs(entries).filter(~pl.col("clashes")).select("entry", "bin", text="synonym")
    phrases = pl.concat([own, others])
    for part in phrases.partition_by("bin", maintain_order=True) or [phrases]:
        yield (part["bin"][0] if len(part) else None), part.select("text", "entry")


def label(name: str, bin: int | None) -> str:
    """`name` is a safe name, which has no full stop, so the label can be split again."""
    return name if bin is None else f"{name}.bin{bin}"


def labelled_row(label: str, entry: str) -> Row:
    if not isinstance(entry, str):
        raise TypeError(entry)
    binned = re.fullmatch(r"(.*)\.bin([0-9]{1,9})", label)
    return (binned[1], entry, int(binned[2])) if binned else (label, entry, None)


def quoted(text: str) -> str:
    """A JSON string, which is also a YAML string if the text is printable."""
    return json.dumps(text, ensure_ascii=False)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("x", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)


def read_lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_yaml(path: Path) -> Any:
    """Every scalar is text."""
    import yaml

    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError(path) from error


def read_files(paths: Iterable[Path], read: Callable[[Path], Iterable[Row]]) -> pl.DataFrame:
    rows: list[Row] = []
    for path in sorted(paths):
        try:
            rows += read(path)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise error_at(path, None, "is not as lexcurate wrote it. Export it again.") from None
    return read_rows(rows)
