"""The app's `junk` queue flags the user's offensive words."""

import pytest
from workspaces import write_files


@pytest.mark.slow
async def test_the_junk_queue_follows_the_file_of_offensive_words(opened, workspace):
    write_files(workspace, {"gazetteers/a port.txt": ["Darn Bay", "Darnley"]})
    async with opened(offensive_words=str(workspace / "words.txt")) as user:
        await user.press("5")
        assert "words.txt, does not exist" in user.state.messages.failure

        write_files(workspace, {"words.txt": ["darn"]})
        await user.press("5")
        assert user.entries() == ["Darn Bay"]
        assert "Has the offensive word “darn”" in user.text("EvidencePane")
        await user.press("r")
        assert user.saved() == [("Darn Bay", "reject")]
