"""Fixtures for the whole suite."""

import json
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path

import hypothesis
import pytest
from workspaces import media_files, write_files

from lexcurate import Workspace
from lexcurate.cli import main
from lexcurate.evidence import word_frequencies

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[hypothesis.HealthCheck.too_slow, hypothesis.HealthCheck.large_base_example],
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def word_tables_built_once(tmp_path_factory):
    """Build each language's table of words once, because that is most of the cost of ranking a small workspace."""
    build = word_frequencies.build_word_frequencies
    originals = {}
    lock = threading.Lock()

    def copy(folder, language):
        with lock:
            if language not in originals:
                original = tmp_path_factory.mktemp("words")
                build(original, language)
                originals[language] = original
        shutil.copytree(originals[language], folder, dirs_exist_ok=True)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(word_frequencies, "build_word_frequencies", copy)
        yield


@pytest.fixture(scope="session")
def ranked_media(tmp_path_factory):
    """The workspace of `media_files`, with a warm cache. Tests must not change it."""
    root = write_files(tmp_path_factory.mktemp("media"), media_files())
    Workspace(root).select()
    return root


@pytest.fixture
def media(ranked_media, tmp_path):
    """A copy of `ranked_media` to work in."""
    return Path(shutil.copytree(ranked_media, tmp_path / "media"))


@pytest.fixture
def make(tmp_path):
    """A function that writes files into a workspace, and returns its folder."""
    return lambda files, name="workspace": write_files(tmp_path / name, files)


@pytest.fixture
def stored_v1(tmp_path):
    """A workspace and an export as the first release wrote them."""
    return Path(shutil.copytree(Path(__file__).parent / "fixtures" / "version1", tmp_path / "version1"))


@pytest.fixture
def sign_in(monkeypatch):
    """A function that sets the name that git gives for the user."""

    def as_user(name):
        monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
        monkeypatch.setenv("GIT_CONFIG_KEY_0", "user.name")
        monkeypatch.setenv("GIT_CONFIG_VALUE_0", name)

    return as_user


@dataclass
class Outcome:
    """A command's exit status, and what it printed."""

    status: int
    out: str
    err: str

    @property
    def json(self):
        """The parsed output of a command that must have succeeded."""
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The message, which must be one line on stderr with status 2."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def run(capsys):
    """A function that runs a command in this process, and returns its `Outcome`."""

    def command(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return Outcome(status, printed.out, printed.err)

    return command
