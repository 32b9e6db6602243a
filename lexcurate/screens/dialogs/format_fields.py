"""The export dialog's fields that only some formats have: the preset, the tokens file and Lex's switch for speech."""

from pathlib import Path
from typing import Any

from textual.containers import VerticalGroup
from textual.widgets import Input

from lexcurate.core.catalogue import PRESETS
from lexcurate.core.format_settings import taken_by
from lexcurate.core.settings import Settings
from lexcurate.screens.dialogs.dialog import field
from lexcurate.screens.widgets.choice_field import ChoiceField

_NO_PRESET = "none"
_PRESET_WIDTH = 18
"""Only the last of a line may be longer."""
_SWITCH = {"by the use": None, "on": True, "off": False}


class FormatFields(VerticalGroup):
    """They start from the settings. Each is on show only for a format that takes it."""

    def __init__(self, settings: Settings, root: Path) -> None:
        tokens = settings.for_manifest(root).tokens or settings.tokens
        presets = [_NO_PRESET, *sorted(PRESETS, key=len)]
        switch = next(name for name, value in _SWITCH.items() if value is settings.custom_vocabulary)
        self._preset = ChoiceField(presets, settings.preset or _NO_PRESET, "preset", columns=3, widest=_PRESET_WIDTH)
        self._tokens = Input(
            tokens or "", placeholder="the model's tokens.txt, if it has one", id="tokens", compact=True
        )
        self._switch = ChoiceField(list(_SWITCH), switch, "custom_vocabulary")
        self._rows = {
            "preset": field("Preset", self._preset),
            "tokens": field("Tokens file", self._tokens),
            "custom_vocabulary": field("Bias speech", self._switch),
        }
        self._first_values = self._values()
        super().__init__(*self._rows.values())

    def show_for(self, format: str) -> None:
        taken = taken_by(format, self._values()["preset"])
        for name, row in self._rows.items():
            row.display = name in taken

    def changes(self, format: str) -> dict[str, Any]:
        """Return the format's settings that the user has changed, as lexcurate.toml would have them."""
        values = self._values()
        taken = taken_by(format, values["preset"])
        return {name: value for name, value in values.items() if name in taken and value != self._first_values[name]}

    def _values(self) -> dict[str, Any]:
        return {
            "preset": None if self._preset.chosen == _NO_PRESET else self._preset.chosen,
            "tokens": self._tokens.value.strip() or None,
            "custom_vocabulary": _SWITCH[self._switch.chosen],
        }
