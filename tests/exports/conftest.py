"""Fixtures for the tests of exports."""

import pytest


@pytest.fixture
def out(tmp_path):
    """A folder for an export. Its name must not be taken for a pattern."""
    return tmp_path / "out [2020]"
