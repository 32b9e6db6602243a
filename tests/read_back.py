"""What a folder's lists hold, as the readers give it, without the time that a ranking takes."""

from collections import defaultdict
from dataclasses import dataclass, field

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.sources.file_warnings import warnings_of
from lexcurate.sources.lists import find_lists
from lexcurate.sources.read_report import ReadReport
from lexcurate.storage.cache import Cache


@dataclass
class ReadBack:
    """Each list's entries in the order read, the synonyms and ids of those that have any, and all the warnings."""

    entries: dict = field(default_factory=dict)
    synonyms: dict = field(default_factory=lambda: defaultdict(list))
    ids: dict = field(default_factory=lambda: defaultdict(list))
    rows: list = field(default_factory=list)
    warnings: str = ""


def read_back(path, **settings):
    """Read a folder of lists, or one file."""
    layout = locate(path)
    lists = find_lists(layout, Settings().updated(settings), Cache(layout.cache))
    result = ReadBack()
    reports = []
    for name, sources in lists.sources.items():
        rows = []
        for source in sources:
            report = ReadReport()
            rows += [row for batch in source.read(report) for row in batch.to_dicts()]
            reports.append((source.file.name, report))
        result.rows += rows
        result.entries[name] = list(dict.fromkeys(row["entry"] for row in rows))
        for row in rows:
            for column, by_entry in (("synonyms", result.synonyms), ("ids", result.ids)):
                for value in (row.get(column) or "").splitlines():
                    if value not in by_entry[row["entry"]]:
                        by_entry[row["entry"]].append(value)
    result.warnings = " ".join(warnings_of(reports, {"lists": lists.listing}))
    return result
