"""Whatever is done to an export's files, reading it or replacing it gives a result or a `LexcurateError`."""

import shutil
import warnings
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest
from fuzzing import check_parser
from workspaces import write_files

from lexcurate import LexcurateError, Matcher, Workspace
from lexcurate.checks.lexicon import read_export
from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import system_errors_explained


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    files = {"gazetteers/city.csv": ["name,id,synonyms", "New York,1,Gotham", "Oslo,2,", "São Paulo,3,"]}
    return Workspace(write_files(tmp_path_factory.mktemp("workspace"), files), size="100%", language="en")


def read_back(out):
    with suppress(LexcurateError), warnings.catch_warnings(action="ignore"):
        Matcher(out)("from Gotham to Oslo")
    with system_errors_explained():
        read_export(out, "utf-8")


@pytest.mark.parametrize(
    "format", [format if format == "gate" else pytest.param(format, marks=pytest.mark.slow) for format in FORMATS]
)
def test_any_bytes_in_the_files_of_an_export(workspace, out, format):
    for name in workspace.export(out, format=format)["files"]:
        sample = (out / name).read_bytes()
        check_parser(lambda data, name=name: read_back(write_files(out, {name: data})), sample, rounds=3)
        write_files(out, {name: sample})


@pytest.mark.slow
@pytest.mark.parametrize("format", ["txt", "lex", "hotwords"])
def test_any_bytes_in_a_manifest(workspace, out, tmp_path, format):
    def parse(data):
        shutil.rmtree(out)
        write_files(shutil.copytree(tmp_path / "sound", out), {"manifest.json": data})
        with suppress(LexcurateError):
            read_back(out)
        with suppress(LexcurateError):
            workspace.check(out)
        workspace.export(out, format=format)

    workspace.export(out, format=format)
    shutil.copytree(out, tmp_path / "sound")
    check_parser(parse, (out / "manifest.json").read_bytes(), rounds=3)


@pytest.mark.slow
def test_parquet_that_was_rewritten_is_read_and_one_that_would_abort_polars_is_refused(workspace, out):
    workspace.export(out, format="parquet")
    path = out / "ranking.parquet"
    pl.read_parquet(path.read_bytes()).filter(entry="Oslo").write_parquet(path)
    assert [part.entries["entry"].to_list() for part in read_export(out, "utf-8")] == [["Oslo"]]
    shutil.copy(Path(__file__).parents[1] / "fixtures/aborts-polars.parquet", path)
    with pytest.raises(LexcurateError, match="Export it again"):
        read_export(out, "utf-8")
