"""The bundled sample workspace is what its generator makes, and copies of it are usable."""

import stat
import subprocess
import sys
from pathlib import Path

import pytest

from lexcurate import sample_data
from lexcurate.sample_data import copy_sample


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_generator_reproduces_the_bundled_files(tmp_path: Path) -> None:
    command = [sys.executable, "-m", "lexcurate.sample_data.generator", str(tmp_path / "generated")]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[1])
    generated, bundled = contents(tmp_path / "generated"), contents(copy_sample(tmp_path / "bundled"))
    assert generated.keys() == bundled.keys()
    assert [path for path in bundled if generated[path] != bundled[path]] == []


def test_sample_stays_small(tmp_path: Path) -> None:
    assert sum(map(len, contents(copy_sample(tmp_path)).values())) < 1_300_000


def test_copy_of_a_read_only_install_is_writable(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    installed = copy_sample(tmp_path / "install" / "workspace")
    for path in contents(installed):
        (installed / path).chmod(0o444)
    monkeypatch.setattr(sample_data, "__file__", str(installed.parent / "__init__.py"))
    destination = tmp_path / "new" / "demo"
    assert copy_sample(destination) == destination
    assert contents(destination) == contents(installed)
    assert all(path.stat().st_mode & stat.S_IWUSR for path in destination.rglob("*"))
