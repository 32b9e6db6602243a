"""Exports that two people have made and git has merged. One export mends them, and nothing else reads them."""

import json
import os
import subprocess

import pytest
from workspaces import CITIES, EVERYDAY, FILMS, SEEN_CITIES, SEEN_FILMS, invented, media_files, snapshot, write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.core.git_merges import sides_of

_WITHOUT_THE_USERS_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


def git(folder, *arguments, status=0):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
    result = subprocess.run(command, cwd=folder, env=os.environ | _WITHOUT_THE_USERS_CONFIG, capture_output=True)
    assert result.returncode == status, result
    return result.stdout.decode()


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Work")


@pytest.fixture(scope="module")
def exports(ranked_media, tmp_path_factory):
    """The files of several exports of one workspace, by a name for each."""
    folder = tmp_path_factory.mktemp("exports")
    Workspace(ranked_media, per_list=50).export(folder / "base")
    Workspace(ranked_media, per_list=60).export(folder / "more")
    Workspace(ranked_media, per_list=70).export(folder / "most")
    Workspace(ranked_media, per_list=55).export(folder / "binned", bins=[52])
    Workspace(ranked_media, per_list=55).export(folder / "rasa", format="rasa")
    Workspace(ranked_media, per_list=55).export(folder / "parquet", format="parquet")
    return {path.name: snapshot(path) for path in folder.iterdir()}


@pytest.fixture
def merge(tmp_path):
    """A function that commits three versions of a folder, merges two of them, and returns the folder."""

    def merge_versions(base, ours, theirs, *config):
        git(tmp_path, "init", "-b", "base", "repository")
        root = tmp_path / "repository"
        for setting in config:
            git(root, "config", *setting.split("="))
        for branch, files in (("base", base), ("theirs", theirs), ("ours", ours)):
            if branch != "base":
                git(root, "switch", "-c", branch, "base")
                git(root, "rm", "-r", "--ignore-unmatch", "lexicon")
            write_files(root / "lexicon", files)
            commit(write_files(root, {branch: "work"}))
        git(root, "merge", "theirs", status=1)
        return root / "lexicon"

    return merge_versions


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    "config",
    [
        ["merge.conflictStyle=diff3", "core.autocrlf=true"],
        slow(["merge.conflictStyle=merge"]),
        slow(["merge.conflictStyle=zdiff3"]),
    ],
)
@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("base", "more", "binned"),
        slow("base", "more", "most"),
        slow("base", "rasa", "more"),
        slow("base", "parquet", "rasa"),
        slow(None, "more", "most"),
        slow(None, "binned", "rasa"),
    ],
)
def test_one_export_mends_a_merge_and_leaves_other_files(ranked_media, exports, merge, base, ours, theirs, config):
    folder = merge(exports.get(base, {}), exports[ours], exports[theirs], *config)
    others = {"notes.md": b"mine", "film.txt.orig": b"<<<<<<< HEAD\n", "manifest.json.orig": b"{"}
    write_files(folder, others)
    assert "has a conflict from a git merge" in Workspace(ranked_media).check(folder)["problems"][0]["cause"]

    Workspace(ranked_media, per_list=50).export(folder)
    assert snapshot(folder) == exports["base"] | others
    assert Workspace(ranked_media).check(folder)["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("side", ["--ours", "--theirs"])
def test_taking_one_sides_manifest_strands_no_file_of_the_other(ranked_media, exports, merge, side, is_committed):
    folder = merge({}, exports["more"], exports["rasa"])
    git(folder, "checkout", side, "manifest.json")
    if is_committed:
        commit(folder)
    Workspace(ranked_media, per_list=50).export(folder)
    assert snapshot(folder) == exports["base"]


def test_someones_own_file_that_the_other_side_exports_is_not_replaced(ranked_media, exports, merge):
    folder = merge({}, exports["rasa"] | {"film.txt": b"My own film\n"}, exports["more"])
    before = snapshot(folder)
    with pytest.raises(LexcurateError, match=r"film\.txt was not written by lexcurate"):
        Workspace(ranked_media).export(folder)
    assert snapshot(folder) == before

    Workspace(ranked_media).export(folder, format="parquet")
    assert snapshot(folder).keys() == {"manifest.json", "ranking.parquet", "film.txt"}
    assert b"My own film" in (folder / "film.txt").read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("is_ours", [True, False])
def test_nor_is_it_taken_for_an_exported_file_that_git_has_renamed(ranked_media, exports, merge, is_ours):
    """The side with the own film.txt lacks the file that its manifest names, as it would after a rename."""
    sides = [{"manifest.json": exports["rasa"]["manifest.json"], "film.txt": b"My own film\n"}, exports["more"]]
    folder = merge({}, *(sides if is_ours else reversed(sides)))
    Workspace(ranked_media).export(folder, format="parquet")
    assert snapshot(folder).keys() == {"manifest.json", "ranking.parquet", "film.txt"}
    assert b"My own film" in (folder / "film.txt").read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(b'"lexcurate', b'"another program', "not a manifest"), (b'"version": 1', b'"version": 99', "newer release")],
)
def test_a_conflict_with_a_manifest_that_is_not_ours_is_refused(ranked_media, exports, merge, old, new, message):
    folder = merge({}, exports["more"], {"manifest.json": exports["most"]["manifest.json"].replace(old, new)})
    before = snapshot(folder)
    with pytest.raises(LexcurateError, match=message):
        Workspace(ranked_media).export(folder)
    assert snapshot(folder) == before


@pytest.mark.parametrize("marker", [b"<<<<<<< HEAD", b"=======", b">>>>>>> theirs"])
def test_a_marker_that_was_left_behind_is_mended(ranked_media, exports, out, marker):
    manifest = exports["binned"]["manifest.json"].replace(b"{\n", b"{\n" + marker + b"\n", 1)
    write_files(out, exports["binned"] | {"manifest.json": manifest})
    Workspace(ranked_media, per_list=50).export(out)
    assert snapshot(out) == exports["base"]


@pytest.mark.parametrize("conflicted", ["manifest.json", slow("film.txt")])
def test_whatever_reads_a_conflicted_export_says_how_to_mend_it(ranked_media, exports, out, run, conflicted):
    conflict = b"<<<<<<< HEAD\n%b=======\n%b>>>>>>> theirs\n" % (
        exports["more"][conflicted],
        exports["most"][conflicted],
    )
    write_files(out, exports["more"] | {conflicted: conflict})

    messages = [
        run("diff", out, out).refusal,
        run("perplexity", ranked_media, out).refusal,
        run("match", out, out / "city.txt").refusal,
    ]
    checked = run("check", ranked_media, out)
    assert checked.status == 1
    messages.append(checked.out)
    for kind in ("new", "changed"):
        with pytest.raises(LexcurateError) as refusal:
            Workspace(ranked_media, out=str(out)).queue(kind)
        messages.append(str(refusal.value))

    for message in messages:
        assert str(out / conflicted) in message
        assert "has a conflict from a git merge. Do not merge it by hand: run `lexcurate export`" in message


def test_a_conflict_inside_the_ancestors_part_belongs_to_neither_side():
    inner = ["<<<<<<<<< a", "x", "=========", "y", ">>>>>>>>> b"]
    lines = ["both", "<<<<<<< HEAD", "ours", "||||||| base", *inner, "=======", "theirs", ">>>>>>> other", "end"]
    assert sides_of("\r\n".join(lines)) == (["both", "ours", "end"], ["both", "theirs", "end"])


@pytest.mark.slow
@pytest.mark.parametrize("format", ["txt", "spacy"])
def test_a_month_of_two_reviewers(tmp_path, run, sign_in, format):
    def queue(root, kind):
        return {
            row["entry"]: row["reason"] for row in run("queue", root, "--kind", kind, "--limit", 500, "--json").json
        }

    def export(root):
        return run("export", root, "--json").json

    settings = f'out = "lexicon"\nformat = "{format}"\nper_list = 80\n'
    first = write_files(tmp_path / "first", media_files() | {"lexcurate.toml": settings})
    git(first, "init", "-b", "main")
    export(first)
    commit(first)
    git(tmp_path, "clone", "--bare", first, "origin")
    ann, bo, ci = (tmp_path / name for name in ("ann", "bo", "ci"))
    for clone in (ann, bo):
        git(tmp_path, "clone", "origin", clone)

    # Ann mines the films again, and reviews what is new.
    sign_in("Ann")
    arrivals = invented(4, "ock")
    write_files(ann, {"gazetteers/film.txt": [*FILMS[1:], *EVERYDAY, *arrivals]})
    assert set(queue(ann, "new")) == set(arrivals)
    assert queue(ann, "changed")[FILMS[0]].startswith("Left: no longer in the list")
    for text, action in ((arrivals[0], "accept"), (SEEN_FILMS[1], "reject"), (CITIES[-1], "accept")):
        assert run("decide", ann, "film" if text != CITIES[-1] else "city", text, action).status == 0
    export(ann)
    commit(ann)
    git(ann, "push")

    # Meanwhile Bo reviews the old lists, and disagrees with her on one city.
    sign_in("Bo")
    for name, text in (("film", SEEN_FILMS[2]), ("city", SEEN_CITIES[0]), ("city", CITIES[-1])):
        assert run("decide", bo, name, text, "reject").status == 0
    export(bo)
    commit(bo)
    git(bo, "pull", "--no-rebase", status=1)
    assert all(name.startswith("lexicon/") for name in git(bo, "diff", "--name-only", "--diff-filter=U").split())
    assert "git merge" in run("check", bo, bo / "lexicon").out
    assert "git merge" in run("queue", bo, "--kind", "changed").refusal

    export(bo)
    problems = json.loads(run("check", bo, bo / "lexicon", "--json").out)["problems"]
    assert [problem["kind"] for problem in problems] == ["conflict"]
    assert run("decide", bo, "city", CITIES[-1], "accept").status == 0
    export(bo)
    commit(bo)
    git(bo, "push")

    git(tmp_path, "clone", "origin", ci)
    assert run("check", ci, ci / "lexicon").status == 0
    assert queue(ci, "changed") == queue(ci, "new") == {}
    texts = [arrivals[0], CITIES[-1], SEEN_FILMS[3], FILMS[0], SEEN_FILMS[1], SEEN_FILMS[2], SEEN_CITIES[0]]
    tagged = run("match", ci / "lexicon", write_files(tmp_path, {"texts.txt": texts}) / "texts.txt", "--json").out
    assert [bool(json.loads(line)["matches"]) for line in tagged.splitlines()] == [True] * 3 + [False] * 4
    export(ci)
    assert git(ci, "status", "--porcelain") == ""
