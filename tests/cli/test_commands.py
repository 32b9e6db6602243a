"""The names, flags, fields and exit codes that scripts are written against."""

import io
import os
import subprocess
import sys

import pytest
from workspaces import decisions_of, lines_of, media_files, snapshot, stored_records, write_files

from lexcurate import Workspace, __version__
from lexcurate.cli import main


@pytest.mark.parametrize("command", ["open", "demo", "select", "export", "decide", "queue"])
def test_every_command_is_listed_and_has_help(run, command):
    assert command in run("--help").out
    outcome = run(command, "--help")
    assert (outcome.status, f"lexcurate {command}" in outcome.out) == (0, True)


def test_version(run):
    assert run("--version").out.strip() == __version__


def test_select_prints_a_row_for_each_list(run, ranked_media):
    outcome = run("select", ranked_media, "--per-list", 80)
    rows = [line.split()[:3] for line in outcome.out.splitlines()]
    assert rows[:3] == [["list", "total", "kept"], ["city", "100", "80"], ["film", "205", "80"]]
    assert (outcome.status, outcome.err) == (0, "")


def test_select_reports_the_objective_only_below_the_rank(run, ranked_media):
    def objective(size):
        return run("select", ranked_media, "--per-list", size, "--json").json["lists"][1]["objective"]

    assert 0 < objective(1)["residual"] < objective(1)["norm"]
    assert objective(200) is None


def test_path_is_a_workspace_or_its_folder_of_lists(run, media, monkeypatch):
    expected = run("select", media, "--json").json
    monkeypatch.chdir(media / "gazetteers")
    assert run("select", ".", "--json").json == run("select", "..", "--json").json == expected
    monkeypatch.chdir(media)
    (media / "gazetteers").rename(media / "mined")
    assert run("select", "mined/", "--json").json == expected


def test_inputs_can_be_elsewhere(run, media, tmp_path):
    expected = run("queue", media, "--limit", 999, "--json").json
    for name in ("logs", "clicks", "kg"):
        (media / name).rename(tmp_path / name)
    flags = ["--logs", tmp_path / "logs/june.txt", "--clicks", tmp_path / "clicks", "--kg", tmp_path / "kg"]
    assert run("queue", media, "--limit", 999, "--json", *flags).json == expected


def test_flags_override_the_settings_file(run, media, tmp_path, monkeypatch):
    write_files(media, {"lexcurate.toml": 'size = 10\nbins = [2]\nout = "built"\n'})
    monkeypatch.chdir(tmp_path)
    assert run("export", media, "--json").json["kept"] == 10
    assert len(lines_of(media / "built/film.bin1.txt")) == 2
    manifest = run("export", media, "--out", "here", "--size", 20, "--bins", "none", "--json").json
    assert (manifest["kept"], set(snapshot(tmp_path / "here"))) == (20, {"city.txt", "film.txt", "manifest.json"})


def test_with_a_state_folder_nothing_is_written_beside_the_data(run, make, tmp_path):
    root, state = make(media_files()), ["--state", tmp_path / "new/state"]
    before = snapshot(root), sorted(root.rglob("*"))
    assert run("decide", root, "film", "the", "accept", *state).status == 0
    assert run("export", root, "--out", tmp_path / "out", *state).status == 0
    assert lines_of(tmp_path / "out/film.txt")[0] == "the"
    assert (snapshot(root), sorted(root.rglob("*"))) == before


def test_read_only_data_asks_for_a_state_folder(run, make, monkeypatch):
    def refuse(path, *arguments, **options):
        raise PermissionError(13, "Permission denied", path)

    root = make({"gazetteers/city.txt": ["Oslo"]})
    monkeypatch.setattr(os, "mkdir", refuse)  # Permissions do not bind the root user of a container.
    assert "--state" in run("select", root).refusal
    assert "--state" in run("decide", root, "city", "Oslo", "accept").refusal


def test_inputs_are_never_modified(run, media, tmp_path):
    def inputs():
        return {name: ((media / name).read_bytes(), (media / name).stat().st_mtime_ns) for name in media_files()}

    before = inputs()
    assert run("decide", media, "film", "the", "reject").status == 0
    assert run("export", media, "--out", tmp_path / "out").status == 0
    assert inputs() == before


def test_queue_gives_undecided_entries_with_the_seen_and_unsure_first(run, media):
    everything = run("queue", media, "--limit", 10**30, "--json").json
    order = [(each["count"] == 0, round(abs(each["fit"] - 0.5), 3)) for each in everything]
    assert [unseen for unseen, _ in order] == sorted(unseen for unseen, _ in order)
    assert order[0] == min(order)
    first = everything[0]
    assert run("decide", media, first["list"], first["entry"], "reject", "--json").json == {"recorded": 1}
    rest = run("queue", media, "--kind", "unsure", "--list", first["list"], "--limit", 999, "--json").json
    assert {each["entry"] for each in rest} == {
        each["entry"] for each in everything[1:] if each["list"] == first["list"]
    }
    assert run("queue", media, "--limit", 0, "--json").json == []
    assert len(run("queue", media, "--limit", 3).out.splitlines()) == 1 + 3


@pytest.mark.parametrize("entry", ["007", "-1", "--help", "[1, 2]", "None", "null", "a=b"])
def test_decide_takes_any_entry_as_text(run, make, entry):
    root = make({"gazetteers/1999.txt": [entry]})
    assert run("decide", root, "1999", *["--"] * entry.startswith("-"), entry, "reject").status == 0
    assert [record["entry"] for record in stored_records(root)] == [entry]


def test_decide_from_a_sheet(run, media):
    rows = ["list,entry,decision", "film,the,accept", "film,to,", "film,me,accept", "film,the,reject"]
    path = write_files(media, {"sheet.csv": rows}) / "sheet.csv"
    assert run("decide", media, "--from", path, "--json").json == {"recorded": 2}
    assert decisions_of(Workspace(media), "film") == {"the": "reject", "me": "accept"}
    write_files(media, {"sheet.csv": [*rows, "film,Nowhere,accept"]})
    assert "sheet.csv, line 6" in run("decide", media, "--from", path).refusal
    assert len(stored_records(media)) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("select --size lots", "size must be"),
        ("select --per-list 0", "per-list must be"),
        ("select --method best", "curated, rrqr"),
        ("select --language xx", "language must be"),
        ("select --colour", "--colour"),
        ("select --logs nowhere", "--logs: nowhere does not exist"),
        ("select --logs ~nobody-at-all/logs", "does not exist"),
        ("export", "--out"),
        ("export --out out --format doc", "txt, parquet"),
        ("export --out out --bins 9,3", "bins must be"),
        ("queue --kind best", "unsure"),
        ("queue --list flim", "Did you mean 'film'"),
        ("queue --limit -1", "limit"),
        ("queue --limit many", "limit"),
        ("decide film the", "LIST ENTRY"),
        ("decide film the accept --from a.csv", "LIST ENTRY"),
        ("decide --from nowhere.csv", "nowhere.csv"),
        ("decide film caf\udce9 accept", "UTF-8"),
        ("selcet", "selcet"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(run, ranked_media, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    command, *flags = arguments.split()
    assert cause in run(command, ranked_media, *flags).refusal


def test_demo_leaves_a_folder_with_other_files_alone(run, make):
    root = make({"mine.txt": "mine"})
    assert "is not empty" in run("demo", root).refusal
    assert snapshot(root) == {"mine.txt": b"mine"}


def test_control_characters_do_not_reach_the_terminal(run, make):
    out = run("queue", make({"gazetteers/a.txt": ["Red\x1b[31m [b]Dawn"]})).out
    assert "Red␛[31m [b]Dawn" in out


def test_output_survives_a_console_that_is_not_unicode(make, monkeypatch):
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["queue", str(make({"gazetteers/a.txt": ["Café 東京"]}))]) == 0
    assert b"Caf\xe9" in console.buffer.getvalue()


@pytest.mark.slow
def test_a_closed_pipe_is_no_error(ranked_media):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "lexcurate", "queue", ranked_media]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_starting_loads_nothing_slow():
    code = "import sys, lexcurate.cli; print(*{'numpy', 'polars', 'scipy', 'textual'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_a_stray_argument_is_named(run, media):
    assert "no use for 'stray'" in run("select", media, "stray").refusal
