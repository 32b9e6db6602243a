"""The precision that an export for `--use match` is expected to have, beside the one that it has on labelled text.

    python -m benchmarks.expected_precision DOMAIN...

The export is matched in each domain's `labelled/test.conll` with `lexcurate.Matcher`. A match is true if a span has its
start, its end and its list's name as a label. It counts once for each list that holds it.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from lexcurate import Matcher, Workspace
from lexcurate.sources.labelled import read_labelled
from lexcurate.sources.running_text import RunningText, Slot, as_running_text

ALL_LISTS = "(all)"
FEWEST_MATCHES = 20
"""A list with fewer is shown, but left out of the mean: its measured precision is mostly chance."""


class Comparison(NamedTuple):
    """The precision of one list, or of all of a domain's. The figures are in per cent."""

    domain: str
    list: str
    matches: int
    expected: float
    measured: float

    @property
    def gap(self) -> float:
        return self.expected - self.measured


def count_matches(matcher: Matcher, texts: list[RunningText]) -> tuple[Counter[str], Counter[str]]:
    """Return each list's number of matches, and of true ones."""
    matches: Counter[str] = Counter()
    true_matches: Counter[str] = Counter()
    for text, found in zip(texts, matcher.match_many(text.text for text in texts), strict=True):
        labelled = {_without_outer_marks(text.text, slot) for slot in text.slots}
        spans = {_without_outer_marks(text.text, Slot(match.start, match.end, match.list)) for match in found}
        matches.update(span.label for span in spans)
        true_matches.update(span.label for span in spans & labelled)
    return matches, true_matches


def _without_outer_marks(text: str, slot: Slot) -> Slot:
    """Return a span from its first letter or digit to its last, so that "Inc." and "Inc" are the same."""
    inside = [index for index in range(slot.start, slot.end) if text[index].isalnum()]
    return Slot(inside[0], inside[-1] + 1, slot.label) if inside else slot


def compare(domain: Path) -> list[Comparison]:
    """Return a comparison for each list that has both figures, and then one for all the lists together."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "lexicon")
        manifest = Workspace(domain, state=Path(folder, "state"), use="match").export(out)
        matcher = Matcher(out)

    texts = as_running_text(read_labelled(domain / "labelled" / "test.conll", "utf-8"))
    matches, true_matches = count_matches(matcher, texts)
    for counts in (matches, true_matches):
        counts[ALL_LISTS] = counts.total()

    comparisons = []
    for name, figures in [*manifest["lists"].items(), (ALL_LISTS, manifest)]:
        expected = figures["expected_precision"]
        if matches[name] and expected is not None:
            measured = true_matches[name] / matches[name]
            comparisons.append(Comparison(domain.name, name, matches[name], 100 * expected, 100 * measured))
    return comparisons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("domains", nargs="+", type=Path, metavar="DOMAIN")
    args = parser.parse_args()

    print("| Domain | List | Matches | Expected | Measured | Gap |")
    print("|---|---|--:|--:|--:|--:|")
    rows = []
    for domain in args.domains:
        for row in compare(domain):
            figures = f"{row.matches:,} | {row.expected:.1f} | {row.measured:.1f} | {row.gap:+.1f}"
            print(f"| {row.domain} | {row.list} | {figures} |", flush=True)
            rows.append(row)

    groups = {
        "domains": [row for row in rows if row.list == ALL_LISTS],
        "lists": [row for row in rows if row.list != ALL_LISTS and row.matches >= FEWEST_MATCHES],
    }
    print()
    for name, group in groups.items():
        if group:
            print(f"Mean absolute gap of {len(group)} {name}: {mean(abs(row.gap) for row in group):.1f} points")


if __name__ == "__main__":
    main()
