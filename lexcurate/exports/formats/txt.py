"""One text file for each list, or for each bin of it: the kept entries, best first."""

import itertools
from pathlib import Path

from lexcurate.ranking.selection import Selection


def write(selection: Selection, folder: Path) -> None:
    binned = selection.settings.bins not in (None, "none")
    for name, ranked in selection.lists.items():
        for number, (start, stop) in enumerate(itertools.pairwise([0, *selection.bin_ends(name)]), 1):
            path = folder / (f"{name}.bin{number}.txt" if binned else f"{name}.txt")
            with path.open("x", encoding="utf-8", newline="") as file:
                for batch in ranked.between(start, stop):
                    file.write(batch["entry"].str.join("\n").item() + "\n")
