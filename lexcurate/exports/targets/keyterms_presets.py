"""The recognisers that keyterms can be cut and written for. docs/speech-formats.md gives the source of each limit."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote

from lexcurate.sources.formats.own_exports.speech import PROMPT, QUERY, REQUEST


@dataclass(frozen=True)
class Preset:
    """What one recogniser takes."""

    file_name: str
    render: Callable[[list[str]], str]
    """Returns the text of that file, given the phrases."""
    limits: Mapping[str, int]
    """The most "phrases", "words" or "tokens" in all."""
    defaults: Mapping[str, int] = field(default_factory=dict)
    """Lower limits, which hold unless the user sets others."""
    words_per_phrase: int | None = None
    characters_per_phrase: int | None = None


def _as_prompt(phrases: list[str]) -> str:
    return ", ".join(phrases) + "\n"


def _as_query(phrases: list[str]) -> str:
    # With no line end, which would become a part of the URL.
    return "&".join(f"keyterm={quote(phrase, safe='')}" for phrase in phrases)


def _as_keyterms_prompt(phrases: list[str]) -> str:
    return _as_json({"keyterms_prompt": phrases})


def _as_phrase_list(phrases: list[str]) -> str:
    return _as_json({"phraseList": {"phrases": phrases}})


def _as_json(document: object) -> str:
    return json.dumps(document, ensure_ascii=False) + "\n"


PRESETS = {
    "faster-whisper": Preset(PROMPT, _as_prompt, {"tokens": 223}),
    "deepgram": Preset(QUERY, _as_query, {"phrases": 100, "tokens": 500}, characters_per_phrase=100),
    # Each word of a phrase counts towards AssemblyAI's 1,000.
    "assemblyai": Preset(REQUEST, _as_keyterms_prompt, {"phrases": 1000, "words": 1000}, words_per_phrase=6),
    "assemblyai-streaming": Preset(REQUEST, _as_keyterms_prompt, {"phrases": 100}, characters_per_phrase=50),
    # Some of Azure's pages say 500, and others 2,000.
    "azure": Preset(REQUEST, _as_phrase_list, {"phrases": 2000}, defaults={"phrases": 500}),
}
"""By the names in `core.catalogue.PRESETS`."""
