"""Fixtures for the checks."""

import shutil

import pytest

from lexcurate import Workspace
from lexcurate.sample_data import copy_sample


@pytest.fixture(scope="session")
def exported_sample(tmp_path_factory):
    """The sample, with an export in lexicon/ and a warm cache. Tests must not change it."""
    root = copy_sample(tmp_path_factory.mktemp("sample"))
    Workspace(root, size=2000).export(root / "lexicon")
    Workspace(root).perplexity(root / "lexicon")
    return root


@pytest.fixture
def sample(exported_sample, tmp_path):
    """A copy of `exported_sample` to work in."""
    return shutil.copytree(exported_sample, tmp_path / "sample")
