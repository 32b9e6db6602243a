"""The answers to "What will load the lexicon?", each of which is a format and a use."""

from typing import NamedTuple

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.settings import Settings


class Consumer(NamedTuple):
    title: str
    format: str
    use: str


_OWN_CODE = (
    Consumer("A tagger of my own, or not decided yet", "txt", "feature"),
    Consumer("Code of my own that takes every match", "txt", "match"),
)
_TITLES = {
    "spacy": "spaCy's entity ruler",
    "rasa": "Rasa",
    "hassil": "Home Assistant",
    "gate": "GATE's gazetteer",
    "hotwords": "A speech recogniser's hotwords",
    "lex": "Amazon Lex",
    "alexa": "An Alexa skill",
    "dialogflow": "Dialogflow",
    "google-speech": "Google Speech-to-Text",
    "keyterms": "Whisper, Deepgram, AssemblyAI or Azure",
    "transcribe": "Amazon Transcribe",
    "fst": "A decoder that takes OpenFst grammars",
    "parquet": "A data pipeline",
    "csv": "A database, with my own rows and columns",
    "xlsx": "People, in a spreadsheet",
}


def consumers() -> list[Consumer]:
    """Return an answer for every format: plain text, then the systems, and then the other files."""
    formats = sorted((format for format in FORMATS.values() if format.name != "txt"), key=lambda f: not f.is_target)
    return [*_OWN_CODE, *(Consumer(_TITLES.get(f.name, f.name), f.name, f.use) for f in formats)]


def consumers_for(settings: Settings) -> tuple[list[Consumer], int]:
    """Return the answers, and the index of the one that the settings give. If none does, it is added."""
    format = settings.format_or(None)
    choices = consumers()
    in_force = (format, settings.use or FORMATS[format].use)
    pairs = [(choice.format, choice.use) for choice in choices]
    if in_force in pairs:
        return choices, pairs.index(in_force)
    return [Consumer("As it is set now", *in_force), *choices], 0
