"""The sample workspace: invented lists, logs, clicks, graph types and labelled text for a home media assistant.

`workspace/` holds its files, and `generator/` the program that writes them.
"""

import shutil
from pathlib import Path


def copy_sample(destination: Path) -> Path:
    """Copy the sample workspace into `destination`, creating it and replacing files of the same name, and return it.

    Only contents are copied, not permissions, so the copy is writable even when the install is read-only.
    """
    workspace = Path(__file__).parent / "workspace"
    # Naming the inputs leaves behind the cache and decisions of anyone who opened the bundled folder in place.
    for folder in ("gazetteers", "logs", "clicks", "kg", "labelled"):
        (destination / folder).mkdir(parents=True, exist_ok=True)
        for source in (workspace / folder).iterdir():
            shutil.copyfile(source, destination / folder / source.name)
    return destination
