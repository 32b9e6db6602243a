"""Every review queue and every export format, once.

The commands' help, the app's keys and menus, and the checks of a user's choice all derive from these records. The
module imports nothing of its own package, so the app can read it before its first paint.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class QueueKind:
    """A queue as the user meets it. `review.queues.registry` has the code that fills it."""

    name: str
    keys: str
    """The keys that open it in the app, separated by commas."""
    title: str
    """A few words for the menu and the help."""
    hint: str = ""
    """What the app says when the queue opens."""


@dataclass(frozen=True)
class ExportFormat:
    """A format as the user meets it. `exports.registry` finds the code that writes it."""

    name: str
    is_target: bool = True
    """Whether it is for a system that has caps of its own, which may then decide how many entries it gets."""
    use: str = "feature"
    """What its consumer does with a lexicon, which decides the cut unless the user names a use."""
    settings: tuple[str, ...] = ()
    """The settings that it takes, of those that not every format does."""


DEFAULT_QUEUE = "unsure"
QUEUE_KINDS = {
    kind.name: kind
    for kind in (
        QueueKind("next", "n", "start here", "Accept an entry if its matches in the log lines are mostly right."),
        QueueKind("harm", "1", "match often, fit badly"),
        QueueKind("missed", "X", "out, but maybe real"),
        QueueKind("unsure", "2", "teach the most"),
        QueueKind("cut", "3", "near the cut"),
        QueueKind("duplicates", "4", "one thing twice", "Press M to merge an entry under its partner."),
        QueueKind("junk", "5", "debris or offensive"),
        QueueKind("overlap", "6", "in several lists", "Press enter to decide an entry in all its lists, side by side."),
        QueueKind("missing", "7", "only in the logs"),
        QueueKind("new", "8", "since the last export", "What the list has gained since the shipped export."),
        QueueKind("changed", "D", "entered or left", "What an export would gain and lose against the shipped one."),
        QueueKind("conflicts", "9", "disputed"),
        QueueKind(
            "audit", "0", "sample for precision", "Decide these one by one, in order. Only they feed the estimate."
        ),
        QueueKind("synonyms", "Y", "and spellings", "A decision here is on the synonym alone."),
    )
}

DEFAULT_FORMAT = "txt"
FORMATS = {
    format.name: format
    for format in (
        ExportFormat("txt", is_target=False),
        ExportFormat("parquet", is_target=False),
        ExportFormat("csv", is_target=False),
        ExportFormat("xlsx", is_target=False),
        ExportFormat("spacy", use="match"),
        ExportFormat("rasa"),
        ExportFormat("hassil", use="match"),
        ExportFormat("gate", use="match"),
        ExportFormat("hotwords", use="bias", settings=("tokens", "max_phrases", "max_bytes")),
        ExportFormat("lex", use="match", settings=("custom_vocabulary",)),
        ExportFormat("alexa", use="match"),
        ExportFormat("dialogflow", use="match"),
        ExportFormat("google-speech", use="bias"),
        ExportFormat("keyterms", use="bias", settings=("preset", "tokens", "max_phrases", "max_tokens", "max_bytes")),
        ExportFormat("transcribe", use="bias", settings=("max_phrases", "max_bytes")),
        ExportFormat("fst", use="bias", settings=("tokens", "max_phrases")),
    )
}

PRESETS = ("faster-whisper", "deepgram", "assemblyai", "assemblyai-streaming", "azure")
"""The recognisers that the format keyterms can be cut and written for."""
