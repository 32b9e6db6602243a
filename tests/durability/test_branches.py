"""Two reviewers on branches, with real git."""

import os
import subprocess

import pytest
from workspaces import decisions_of

from lexcurate import Workspace


@pytest.mark.parametrize("torn", [None, "ours", "theirs"])
@pytest.mark.parametrize(("other", "shared_past"), [("Bo", False), ("Ann", False), ("Ann", True)])
@pytest.mark.slow
def test_branches_merge_and_disagreements_are_conflicts(make, run, sign_in, other, shared_past, torn):
    cities = ["Oslo", "Rome", "Lima", "Paris", "Bern"]
    root = make({"gazetteers/city.txt": cities, "lexcurate.toml": 'language = "none"'})

    def git(*arguments):
        no_config = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "EMAIL": "a@example.org"}
        subprocess.run(["git", *arguments], cwd=root, env=os.environ | no_config, check=True)

    def review(branch, **decisions):
        for entry, decision in decisions.items():
            Workspace(root).decide("city", entry, decision)
        if torn == branch:
            with max((root / "decisions").glob("*.jsonl")).open("ab") as file:
                file.write(b'{"version": 1, "id": "0-0", "entry": "S\xc3')
        git("add", ".")
        git("commit", "-m", branch)

    sign_in("Ann")
    git("init", "-b", "ours")
    past_decisions = {"Paris": "accept"} if shared_past else {}
    review("past", **past_decisions)
    git("branch", "theirs")
    review("ours", Oslo="accept", Bern="reject", Paris="accept")
    git("switch", "theirs")
    sign_in(other)
    review("theirs", Rome="reject", Bern="reject", Paris="reject")
    git("switch", "ours")
    git("merge", "theirs", "-m", "merge")

    agreed = {"Oslo": "accept", "Rome": "reject", "Bern": "reject"}
    assert decisions_of(Workspace(root), "city") == agreed
    Workspace(root).export(root / "lexicon")
    failed = run("check", root, root / "lexicon")
    assert failed.status == 1
    assert "1 unresolved conflict: 'Paris'" in failed.out
    Workspace(root).decide("city", "Paris", "accept")
    Workspace(root).export(root / "lexicon")
    assert decisions_of(Workspace(root), "city") == agreed | {"Paris": "accept"}
    assert run("check", root, root / "lexicon").status == 0
