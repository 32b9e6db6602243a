"""The export dialog's fields for the formats for speech."""

import tomllib

import pytest

from lexcurate.core.settings_file import load_settings


def shown(user):
    return "\n".join(user.whole_screen())


@pytest.mark.slow
async def test_a_preset_and_a_tokens_file_are_offered_where_they_apply_and_are_saved(opened, workspace):
    tokens = workspace / "t.txt"
    tokens.write_text("".join(f"{token} {id}\n" for id, token in enumerate("▁ABCDEFGHIJKLMNOPQRSTUVWXYZ")))
    async with opened(format="transcribe") as user:
        await user.press("e")
        assert "Preset" not in shown(user) and "Tokens file" not in shown(user)
        await user.press("tab", "left")
        assert "assemblyai-streaming" in shown(user) and "Tokens file" in shown(user)
        await user.press("tab", "tab", *"t.tx")
        assert "does not exist" in " ".join(user.page().split())
        await user.press("t", "enter")
        assert (workspace / "lexicon/keyterms.txt").read_text().isupper()
        assert tomllib.loads((workspace / "lexcurate.toml").read_text())["tokens"] == "t.txt"

        await user.press("escape", "e", "tab", "tab", "right")
        assert "● azure" in shown(user) and "Tokens file" not in shown(user)
        await user.press("enter")
        assert "phraseList" in (workspace / "lexicon/request.json").read_text()
        saved = load_settings(user.state.layout)
        assert (saved.format, saved.preset, saved.tokens) == ("keyterms", "azure", str(tokens))
