"""What the lists' source files hold, before any edit.

The order of some edits can be told only from that, and an entry that was moved fetches its rows from there.
"""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from lexcurate.core.layout import Layout
from lexcurate.core.settings import Settings
from lexcurate.sources.lists import Lists, ListSource, find_lists
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.cache import Cache
from lexcurate.storage.files import compact, read_json, read_table, write_json, write_table
from lexcurate.text.keys import Folding, identity

_NO_ROWS = pl.DataFrame(schema={"identity": pl.String})


@dataclass(frozen=True)
class SourceLists:
    """A workspace's lists as their files have them."""

    layout: Layout
    settings: Settings
    cache: Cache

    @cached_property
    def lists(self) -> Lists:
        return find_lists(self.layout, self.settings, self.cache)

    @property
    def sources(self) -> dict[str, list[ListSource]]:
        """The sources of each list, by the list's name."""
        return self.lists.sources

    def find_listed(self, name: str, identities: Collection[str]) -> set[str]:
        """Return those of the identities that a list's files hold."""
        rows, _ = self.find_rows(name, identities, purpose="order")
        return set(rows["identity"])

    def find_rows(self, name: str, identities: Collection[str], purpose: str) -> tuple[pl.DataFrame, list[ReadReport]]:
        """Return a list's whole rows that have these identities, with `identity`, and the reports of their files.

        The answer takes a whole read, so it is cached, apart for each `purpose`.
        """
        sources = self.sources.get(name, [])
        folding = Folding(case=name not in self.settings.case_sensitive)
        wanted = sorted(set(identities))

        def build(folder: Path) -> None:
            tables = [_NO_ROWS]
            reports = {}
            for source in sources:
                report = ReadReport()
                for batch in source.read(report):
                    batch = batch.with_columns(identity=identity(batch["entry"], folding))
                    found = batch.filter(pl.col("identity").is_in(wanted))
                    if len(found):
                        tables.append(compact(found))
                        reports[source.path] = report
            write_table(pl.concat(tables, how="diagonal"), folder / "rows.parquet")
            write_json(folder / "reports.json", [asdict(report) for report in reports.values()])

        files = [source.describe(self.cache) for source in sources]
        folder = self.cache.result("listed", f"{name}/{purpose}", [files, vars(folding), wanted], build)
        reports = [ReadReport(**fields) for fields in read_json(folder / "reports.json")]
        return read_table(folder / "rows.parquet"), reports
