"""Fixtures for the matcher."""

import shutil

import pytest
from workspaces import write_files

from lexcurate import Workspace

FILES = {
    "lexcurate.toml": ['language = "none"', 'size = "100%"', 'case_sensitive = ["state"]'],
    "gazetteers/city.csv": [
        "id,name,synonyms",
        "c1,New York City,NYC|Big Apple",
        "c2,New York,",
        "c3,Springfield,",
        "c4,Springfield,",
        "c5,Zürich,",
        "c6,Port Velin,The Harbour",
        "c7,Port Quill,The Harbour",
    ],
    "gazetteers/rock band.txt": ["Metallica", "Metàllica", "Springfield", "York City Lights"],
    "gazetteers/state.txt": ["OR"],
}


@pytest.fixture(scope="session")
def small_workspace(tmp_path_factory):
    """The workspace of `FILES`, with a text export in lexicon/. Tests must not change it."""
    root = write_files(tmp_path_factory.mktemp("matching"), FILES)
    workspace = Workspace(root)
    workspace.decide("rock band", "Metàllica", "accept")
    workspace.export(root / "lexicon")
    return root


@pytest.fixture
def lexicon(small_workspace, tmp_path):
    """A copy of the text export to work on."""
    return shutil.copytree(small_workspace / "lexicon", tmp_path / "lexicon [2020]")
