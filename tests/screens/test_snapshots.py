"""The main screens at both sizes, against the text in `snapshots/`.

After a change that is meant, renew them, and read the difference before you commit it:

    RENEW_SNAPSHOTS=1 scripts/test -m '' tests/screens/test_snapshots.py

Fits differ between processors by up to 0.0002, so whatever shows them finely is masked: decimals, percentages, bars and
curves. Counts, ranks, words and the layout are not. The last test fails if any of those sits on a rounding boundary.
Mend that by changing a count in `travel.py`.
"""

import os
import re
from pathlib import Path

import polars as pl
import pytest
from travel import write_travel

from lexcurate import Workspace
from lexcurate.ranking.store import head_evidence

SNAPSHOTS = Path(__file__).parent / "snapshots"
SMALL = (80, 24)
LARGE = (160, 45)
SCREENS = {
    "table": ((), ()),
    "overview": (("O",), ("escape",)),
    "budget": (("b",), ("escape",)),
    "export": (("e",), ("escape",)),
    "help": (("?",), ("escape",)),
    "queue": (("1",), ()),
}
"""The keys that lead from the table to each screen, and those that lead back."""

_ESTIMATE = re.compile(r"\d+\.\d+(e-\d+)?|\d+%")
_INSIDE_A_CHART = re.compile(r"^( +(?:#+%┤|│))(.*)│ *[▁-█]? *$")
_FOLDER = re.compile(r"│ To [^│]*")


def masked(line):
    """Return a line without what may differ between machines."""
    line = _ESTIMATE.sub(lambda figure: re.sub(r"\d", "#", figure[0]), line)
    line = line.replace("━", "─")
    line = _INSIDE_A_CHART.sub(lambda chart: chart[1] + " " * len(chart[2]) + "│", line)
    line = _FOLDER.sub(lambda folder: "│ To FOLDER".ljust(len(folder[0])), line)
    return line.rstrip()


async def take_snapshots(opened, size):
    """Return the text of each screen, by the name of its file."""
    snapshots = {}
    async with opened(size) as user:
        for name, (keys_in, keys_out) in SCREENS.items():
            await user.press(*keys_in)
            snapshots[f"{name}-{size[0]}x{size[1]}.txt"] = "".join(f"{masked(line)}\n" for line in user.whole_screen())
            await user.press(*keys_out)
    return snapshots


def assert_as_stored(snapshots):
    for name, text in snapshots.items():
        assert text == (SNAPSHOTS / name).read_text(encoding="utf-8"), name


@pytest.fixture
def workspace(travel):
    return travel


@pytest.mark.parametrize("size", [SMALL, pytest.param(LARGE, marks=pytest.mark.slow)], ids=["80x24", "160x45"])
async def test_the_main_screens_look_as_they_did(opened, size):
    snapshots = await take_snapshots(opened, size)
    if os.environ.get("RENEW_SNAPSHOTS"):
        for name, text in snapshots.items():
            (SNAPSHOTS / name).write_text(text, encoding="utf-8")
    assert_as_stored(snapshots)


@pytest.mark.slow
class TestOnAnotherProcessor:
    @pytest.fixture(params=[-0.002, 0.002])
    def workspace(self, request, tmp_path, monkeypatch):
        """The same workspace, ranked with every log odds shifted. That moves a fit by up to 0.0005."""
        write_head = head_evidence.write_head

        def write_shifted_head(folder, packed, entries):
            write_head(folder, packed, entries.with_columns(pl.col("odds") + request.param))

        monkeypatch.setattr(head_evidence, "write_head", write_shifted_head)
        root = write_travel(tmp_path / "travel")
        Workspace(root).select()
        return root

    async def test_slightly_different_fits_give_the_same_snapshots(self, opened):
        assert_as_stored(await take_snapshots(opened, LARGE))
