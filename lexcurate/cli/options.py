"""Flags that several commands share."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.output import warn_at_the_end
from lexcurate.core.catalogue import PRESETS
from lexcurate.core.layout import Layout, locate
from lexcurate.core.setting_values import METHODS
from lexcurate.core.settings import Settings
from lexcurate.workspace.draft import Opening

if TYPE_CHECKING:
    from lexcurate.workspace.session import Session

WorkspacePath = Annotated[
    Path, Parameter(help="A workspace, a Rasa or MindMeld project, a folder of lists, or one list.")
]
AsJson = Annotated[bool, Parameter(name="--json", help="Print the result as JSON.")]
_PATH_FLAGS = ("logs", "clicks", "kg", "labelled", "state")
"""The flags that say where files are. Every other flag is a setting."""


def list_choices(names: Iterable[str], default: str | None = None) -> str:
    """Return the help of a flag that takes one of some names: "a (the default), b or c."."""
    choices = [f"{name} (the default)" if name == default else name for name in names]
    return f"{', '.join(choices[:-1])} or {choices[-1]}."


def _column(help: str) -> Parameter:
    return Parameter(help=help, group="Columns")


def _ranking(help: str) -> Parameter:
    return Parameter(help=help, group="Ranking")


def _speech(help: str, negative: str | None = None) -> Parameter:
    return Parameter(help=help, group="Speech", negative=negative)


def _scale(help: str) -> Parameter:
    return Parameter(help=help, group="Scale")


@Parameter(name="*", group="Inputs")
@dataclass(kw_only=True)
class InputFlags:
    """The flags of every command that reads a workspace. None means that a flag was not given."""

    logs: Annotated[list[Path] | None, Parameter(help="Files, folders or patterns of utterances, if not logs/.")] = None
    clicks: Annotated[list[Path] | None, Parameter(help="Queries and clicked URLs, if not in clicks/.")] = None
    kg: Annotated[list[Path] | None, Parameter(help="Graph triples, if not in kg/.")] = None
    labelled: Annotated[Path | None, Parameter(help="Labelled text, if not in labelled/.")] = None
    state: Annotated[Path | None, Parameter(help="Keep decisions, settings and the cache here instead.")] = None
    encoding: Annotated[str | None, Parameter(help="Of files with no byte order mark. Default: utf-8.")] = None
    case_sensitive: Annotated[str | None, Parameter(help="Lists that match only in their own case: a,b.")] = None
    accent_sensitive: Annotated[str | None, Parameter(help="Lists that match only with their accents.")] = None
    inflected: Annotated[str | None, Parameter(help="Lists that also match in inflected forms.")] = None
    language: Annotated[str | None, Parameter(help="Of the logs: auto (the default), none, or a code.")] = None
    examples: Annotated[Path | None, Parameter(help="Labelled sentences that the ranking may learn from.")] = None
    scores: Annotated[Path | None, Parameter(help="An outside judge's table of list, entry and score.")] = None
    offensive_words: Annotated[Path | None, Parameter(help="Words for the junk queue to flag, one a line.")] = None
    mixed_logs: Annotated[
        bool | None, Parameter(negative="--no-mixed-logs", help="The logs hold other domains too.")
    ] = None
    use: Annotated[str | None, _ranking("match, feature or bias. Default: by the format, or else feature.")] = None
    lean: Annotated[str | None, _ranking("Under match: precision, balanced (the default), recall, or a beta.")] = None
    min_fit: Annotated[str | None, _ranking("Keep no mentioned entry below this fit, unless accepted.")] = None
    entry_column: Annotated[str | None, _column("Of entries, in lists: a name, or a number from 1.")] = None
    weight_column: Annotated[str | None, _column("Of weights, in lists; or none.")] = None
    synonym_column: Annotated[str | None, _column("Of synonyms, in lists; or none.")] = None
    id_column: Annotated[str | None, _column("Of ids, in lists; or none.")] = None
    type_column: Annotated[str | None, _column("Of types, to split a table into a list for each.")] = None
    text_column: Annotated[str | None, _column("Of utterances, in logs.")] = None
    count_column: Annotated[str | None, _column("Of counts, in logs; or none.")] = None
    query_column: Annotated[str | None, _column("Of queries, in clicks.")] = None
    url_column: Annotated[str | None, _column("Of URLs, in clicks.")] = None
    clicks_column: Annotated[str | None, _column("Of counts, in clicks; or none.")] = None
    no_header: Annotated[str | None, _column("Tables that start with data: lists,logs,clicks,kg.")] = None
    read_lists_as: Annotated[str | None, _column("The lists' format, if their endings mislead: lines, csv...")] = None
    read_logs_as: Annotated[str | None, _column("The logs' format, likewise.")] = None
    separator: Annotated[str | None, _column("Between the cells of CSV files. Default: found in each.")] = None
    sheet: Annotated[str | None, _column("Of workbooks. Default: the first with a header.")] = None
    tokens: Annotated[Path | None, _speech("A recogniser's tokens.txt, to spell spoken forms in its alphabet.")] = None
    preset: Annotated[str | None, _speech(f"The recogniser that keyterms is for: {list_choices(PRESETS)}")] = None
    max_phrases: Annotated[str | None, _speech("The most phrases in the export, best first.")] = None
    max_tokens: Annotated[str | None, _speech("The most tokens that keyterms may take in a prompt.")] = None
    max_bytes: Annotated[str | None, _speech("The largest size of the file of phrases.")] = None
    custom_vocabulary: Annotated[
        bool | None,
        _speech("Have Lex bias speech with the slot values. Default: under bias.", "--no-custom-vocabulary"),
    ] = None
    memory: Annotated[str | None, _scale("The most memory to use, such as 4G.")] = None
    scheduler: Annotated[str | None, _scale("A Dask scheduler to work on, such as tcp://HOST:8786.")] = None

    def layout(self, path: Path) -> Layout:
        return locate(path, **{name: getattr(self, name) for name in _PATH_FLAGS})

    def opening(self, path: Path) -> Opening:
        return Opening(path, {name: getattr(self, name) for name in _PATH_FLAGS}, self.settings())

    def settings(self) -> dict[str, Any]:
        """Return the flags that are settings, by name."""
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name not in _PATH_FLAGS}

    def open(self, path: Path, **more_settings: Any) -> "Session":
        """Return a session on the workspace, under these flags and any of the command's own."""
        layout = self.layout(path)
        from lexcurate.workspace.session import Session  # Slow to import, so a wrong path is refused first.

        session = Session.open(layout, self.settings() | more_settings)
        warn_at_the_end(session.file_warnings)
        return session


@Parameter(name="*", group="Inputs")
@dataclass(kw_only=True)
class RankingFlags(InputFlags):
    """The flags of every command that ranks."""

    size: Annotated[str | None, _ranking("The most entries to keep in all: N or P%. Default: by the use.")] = None
    per_list: Annotated[str | None, _ranking("Entries to keep in each list, at most.")] = None
    method: Annotated[str | None, _ranking(list_choices(METHODS, Settings.method))] = None
    seed: Annotated[str | None, _ranking("For sampling and ties. Default: 0.")] = None
