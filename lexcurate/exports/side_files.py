"""The tables beside an export that hold what its format has no place for, such as ids.tsv.

Each has a header, and a row for each value of each entry. A cell with a tab or a quote is quoted, as in CSV.
"""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexcurate.core.errors import error_at


@dataclass(frozen=True)
class SideFile:
    """A table of `list`, `entry` and one more column, perhaps with details of that."""

    name: str
    column: str
    details: tuple[str, ...] = ()
    """Further columns, which may be empty."""

    @property
    def _header(self) -> list[str]:
        return ["list", "entry", self.column, *self.details]

    def append(self, folder: Path, list_name: str, entries: pl.Series, values: pl.Series) -> None:
        """Add the values of some entries, each of which has a list of them or null. No values make no file."""
        rows = pl.DataFrame({"entry": entries, self.column: values}).filter(pl.col(self.column).list.len() > 0)
        if rows.is_empty():
            return
        rows = rows.explode(self.column).select(pl.lit(list_name).alias("list"), "entry", self.column)

        path = folder / self.name
        text = rows.write_csv(separator="\t", include_header=not path.exists())
        with path.open("ab") as file:
            file.write(text.encode())

    def write(self, folder: Path, rows: pl.DataFrame) -> None:
        """Write a whole table, even one with no rows."""
        (folder / self.name).write_bytes(rows.select(self._header).write_csv(separator="\t").encode())

    def read(self, folder: Path) -> pl.DataFrame:
        """Return the table, with its columns as text."""
        path = folder / self.name
        try:
            table = pl.read_csv(path.read_bytes(), separator="\t", infer_schema=False)
            return table.select(self._header).drop_nulls(["list", "entry", self.column])
        except pl.exceptions.PolarsError:
            raise error_at(path, None, "is not as lexcurate wrote it. Export it again.") from None

    def is_in(self, folder: Path) -> bool:
        """Return whether a folder has this side file, and not just a list of the same name."""
        path = folder / self.name
        if not path.is_file():
            return False
        header = "\t".join(self._header).encode()
        with path.open("rb") as file:
            return file.readline(len(header) + len("\r\n")).rstrip() == header


IDS = SideFile("ids.tsv", "id")
SPELLINGS = SideFile("spellings.tsv", "spelling")
PHRASES = SideFile("phrases.tsv", "phrase", ("written", "bin"))
"""The entry that each phrase of an export for speech stands for, best first."""
HOMOPHONES = SideFile("homophones.tsv", PHRASES.column, PHRASES.details)
"""The other entries that those phrases could mean, which the export does not count as its own."""
SIDE_FILES = (IDS, SPELLINGS, PHRASES, HOMOPHONES)


def ids_warnings(folder: Path, format: str) -> list[str]:
    """Return a warning that says where the ids went, if the export in a folder has them in a side file."""
    return [f"The {format} format has no place for these ids, so they are in {IDS.name}."] if IDS.is_in(folder) else []
