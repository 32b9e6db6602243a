"""The projects of other tools that open as workspaces, and where each keeps its lists and its example utterances."""

from dataclasses import dataclass
from pathlib import Path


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

    def is_in(self, folder: Path) -> bool:
        return all(any(any(folder.glob(pattern)) for pattern in group) for group in self.markers)


_RASA_DATA = ("data/**/*.yml", "data/**/*.yaml")
PROJECTS = (
    Project("Rasa", (("config.yml", "domain.yml", "domain"), ("data",)), _RASA_DATA, _RASA_DATA, "rasa"),
    Project(
        "MindMeld",
        (("entities/*/gazetteer.txt", "entities/*/mapping.json"),),
        lists=("entities/*/gazetteer.txt", "entities/*/mapping.json"),
        logs=("domains/*/*/train*.txt",),
        export_format="txt",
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
