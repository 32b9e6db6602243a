"""What went unused in the input files, as the sentences that every command shows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from lexcurate.core.display import counted, some_of
from lexcurate.sources.folders import Listing
from lexcurate.sources.read_report import ReadReport


def warnings_of(reports: Iterable[tuple[str, ReadReport]], listings: Mapping[str, Listing]) -> list[str]:
    """Return the warnings of some named files, and those of the listings, which are by the start of their files' names.

    What several files have in common is said once.
    """
    files_by_warning: dict[str, list[str]] = defaultdict(list)
    for name, report in reports:
        for warning in report.all_warnings():
            files_by_warning[warning].append(name)
    for kind, listing in listings.items():
        for name, reason in listing.unread.items():
            files_by_warning[reason].append(f"{kind}/{name}")

    warnings = []
    for warning, names in files_by_warning.items():
        first, *others = dict.fromkeys(names)
        also = f" The same goes for {counted(len(others), 'other file')}: {some_of(others)}." if others else ""
        warnings.append(f"{first} {warning}{also}")
    for kind, listing in listings.items():
        if listing.subfolders:
            subfolders = some_of([f"{kind}/{folder.name}/" for folder in listing.subfolders])
            advice = "To read the lists there, name them with `lexcurate init --lists`."
            warnings.append(f"The subfolders of a folder of lists are not read: {subfolders}. {advice}")
    return warnings
