"""The commands that open the app."""

import gc
import tempfile
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from lexcurate.cli.options import RankingFlags, WorkspacePath
from lexcurate.core.errors import error_at
from lexcurate.core.settings_file import load_settings
from lexcurate.sample_data import copy_sample
from lexcurate.workspace.worker.unranked_client import start_if_never_ranked

_DEMO_FLAG_FILE = ".lexcurate-demo"
"""The file by which a folder is known to hold an earlier demo, which is then opened as it is."""


def open(path: WorkspacePath, /, *, options: RankingFlags | None = None) -> int:
    """Rank the lists, and review them by keyboard."""
    opening = (options or RankingFlags()).opening(path)
    draft = opening.draft() if opening.needs_setup() else None
    layout = draft.layout if draft else opening.locate()[0]
    settings = load_settings(layout).overridden(opening.flags)
    # Another core can read the lists while this one imports Textual.
    unranked = None if draft else start_if_never_ranked(layout, settings)

    gc.disable()  # Imports make no garbage, and searching them for it delays the first paint.
    from lexcurate.screens.app import LexcurateApp

    gc.freeze()
    gc.enable()

    app = LexcurateApp(layout, settings, opening, draft, unranked)
    app.run()
    return app.return_code or 0


def demo(
    dir: Annotated[Path | None, Parameter(help="Where to put the copy. Default: a temporary folder.")] = None,
    /,
    *,
    options: RankingFlags | None = None,
) -> int:
    """Open a copy of the sample workspace."""
    folder = dir or Path(tempfile.mkdtemp(prefix="lexcurate-demo-"))
    if not (folder / _DEMO_FLAG_FILE).exists():
        if folder.exists() and any(folder.iterdir()):
            raise error_at(folder, None, "is not empty. Name a new folder for the demo, or use `lexcurate open`.")
        copy_sample(folder)
        (folder / _DEMO_FLAG_FILE).touch()
    status = open(folder, options=options)
    print(f"The demo workspace, with your decisions, is in {folder}")
    return status
