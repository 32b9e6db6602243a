"""The projects of other tools that open as workspaces, and where each keeps its lists and its example utterances."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.project_files import holds_mindmeld_data, holds_rasa_data


@dataclass(frozen=True)
class Project:
    """One tool's layout, as patterns that start at the project's folder."""

    name: str
    markers: tuple[tuple[str, ...], ...]
    """A folder is such a project if, in each group, one of the patterns matches something."""
    lists: tuple[str, ...]
    logs: tuple[str, ...]
    export_format: str
    """The format that the tool loads."""
    holds: Callable[[Path, str], bool] | None = None
    """Whether a file that a pattern matches has "lists" or "logs" in it, for a tool that keeps others among them."""
    without_lists: str = ""
    """Why a project may have no lists, and what to do."""

    def is_in(self, folder: Path) -> bool:
        return all(any(any(folder.glob(pattern)) for pattern in group) for group in self.markers)


_RASA_SETTINGS = ("config.yml", "config.yaml", "nlu_config.yml", "domain.yml", "domain.yaml", "domain*/**/*.y*ml")
_RASA_DATA = ("data/**/*.yml", "data/**/*.yaml", "data/**/*.md", "data/**/*.json", "nlu*.yml", "nlu*.md")

PROJECTS = (
    Project(
        "Rasa",
        (_RASA_SETTINGS, _RASA_DATA),
        lists=_RASA_DATA,
        logs=_RASA_DATA,
        export_format="rasa",
        holds=holds_rasa_data,
        without_lists="the NLU data in data/ has no lookup table, no synonym and no labelled entity. Add one of them.",
    ),
    Project(
        "MindMeld",
        (("entities/*/gazetteer.txt", "entities/*/mapping.json", "domains/*/*/train*.txt"),),
        lists=("entities/*/gazetteer.txt", "entities/*/mapping.json"),
        logs=("domains/*/*/*.txt",),
        export_format="txt",
        holds=holds_mindmeld_data,
        without_lists="no entities/NAME/gazetteer.txt or mapping.json has an entry. Add some.",
    ),
    Project(
        "Dialogflow",
        (("agent.json",), ("entities", "entityTypes")),
        lists=("entities/*.json", "entityTypes/*/entities/*.json"),
        logs=("intents/*_usersays_*.json", "intents/*/trainingPhrases/*.json"),
        export_format="dialogflow",
    ),
)


def project_in(folder: Path) -> Project | None:
    """Return the kind of project that a folder is, if any."""
    return next((project for project in PROJECTS if project.is_in(folder)), None)


def project_of(location: Path) -> Project | None:
    """Return the kind of project that a location is one of the patterns of, if any."""
    found = _find_pattern(location)
    return found[0] if found else None


def files_passed_over(locations: Sequence[Path], kind: str) -> set[Path]:
    """Return the files that a project's patterns match, and that hold nothing of a kind. A named file is not one."""
    passed_over: set[Path] = set()
    for project, folder, pattern in filter(None, map(_find_pattern, locations)):
        if project.holds and kind in ("lists", "logs"):
            files = (path for path in folder.glob(pattern) if path.is_file())
            passed_over.update(path for path in files if not project.holds(path, kind))
    return passed_over.difference(locations)


def _find_pattern(location: Path) -> tuple[Project, Path, str] | None:
    """Return the project, its folder and the pattern that a location is made of."""
    for project in PROJECTS:
        for pattern in (*project.lists, *project.logs):
            if location.as_posix().endswith(f"/{pattern}"):
                folder = location.parents[pattern.count("/")]
                if project.is_in(folder):
                    return project, folder, pattern
    return None
