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
from lexcurate.evidence import word_frequencies as general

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
    """A language's table is the same in every workspace, and is most of the cost of ranking a small one."""
    build, built, lock = general.build_word_frequencies, {}, threading.Lock()

    def copy(folder, *arguments):
        with lock:
            if arguments not in built:
                build(original := tmp_path_factory.mktemp("words"), *arguments)
                built[arguments] = original
        shutil.copytree(built[arguments], folder, dirs_exist_ok=True)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(general, "build_word_frequencies", copy)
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
    """Writes files into a workspace, and gives its folder."""
    return lambda files, name="workspace": write_files(tmp_path / name, files)


@pytest.fixture
def stored_v1(tmp_path):
    """A workspace and an export as the first release wrote them."""
    return Path(shutil.copytree(Path(__file__).parent / "fixtures" / "version1", tmp_path / "version1"))


@pytest.fixture
def sign_in(monkeypatch):
    """Sets the name that git gives for the user."""

    def as_user(name):
        for variable, value in {"COUNT": "1", "KEY_0": "user.name", "VALUE_0": name}.items():
            monkeypatch.setenv(f"GIT_CONFIG_{variable}", value)

    return as_user


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The message, which must be one line on stderr with status 2."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def run(capsys):
    """Runs a command in this process."""

    def command(*arguments):
        capsys.readouterr()
        return Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return command
