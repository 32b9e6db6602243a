"""A synonym is shown with its entry, and is decided alone."""

import pytest
from workspaces import write_files

from lexcurate import Workspace


@pytest.mark.slow
async def test_a_synonym_is_rejected_from_its_queue_and_its_entry_stays(opened, workspace):
    rows = ["id,name,synonyms,country", "Q60,Port Velinor,PVH,Zorland"]
    write_files(workspace, {"gazetteers/a port.csv": rows, "logs/ports.txt": ["sail to pvh", "ferry to PVH today"]})
    async with opened() as user:
        evidence = user.text("EvidencePane")
        assert all(text in evidence for text in ("Id: Q60", "country: Zorland", "2 matches", "sail to pvh"))

        await user.press("Y")
        assert "PVH ≡ Port Velinor" in user.lines()[1]
        await user.press("C")
        assert "This stands for “Port Velinor”" in user.text("#status")
        await user.press("r")
        assert user.saved() == [("PVH", "reject")]

    ranking = Workspace(workspace).ranking("a port")
    assert ranking.select("count", "kept", "held_back").rows() == [(0, True, ["PVH"])]
