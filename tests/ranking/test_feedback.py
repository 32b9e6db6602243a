"""Decisions change the fit of the undecided entries that resemble them.

Every threshold lies well between what the ranking gives and what it gives with that part taken out.
"""

import shutil

import polars as pl
import pytest
from workspaces import column, invented, sheet, write_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change, Recorder
from lexcurate.sample_data import copy_sample

NAMES = invented(200, "ith")
FILMS = NAMES[:40]
DISHES = NAMES[40:60]
TOOLS = NAMES[60:80]
SHARED = NAMES[80:90]
UNSEEN_WITH_DIGITS = [f"{name}2" for name in invented(40, "oth")]
CITIES = invented(40, "burg")


def requests(templates, names):
    return [template.format(name.lower()) for name in names for template in templates]


@pytest.fixture(scope="module")
def undecided(tmp_path_factory):
    """A ranked workspace whose films include dishes and tools, which differ only in the words around them."""
    logs = requests(["play the movie {} for me", "i want to watch {} tonight"], FILMS + SHARED)
    logs += requests(["how to cook {} with rice", "order some {} at noon"], DISHES)
    logs += requests(["where can one {} be fixed", "sharpen my old {} by hand"], TOOLS)
    logs += requests(["weather near {} today", "hotels around {} please"], CITIES + SHARED)
    files = {
        "gazetteers/film.txt": NAMES + UNSEEN_WITH_DIGITS,
        "gazetteers/city.txt": CITIES + SHARED,
        "logs/june.txt": logs,
    }
    root = write_files(tmp_path_factory.mktemp("undecided"), files)
    Workspace(root).select()
    return root


@pytest.fixture
def changes_after(undecided, tmp_path):
    """Decide some entries in a copy of the workspace, and give each film's `gain` in log odds and `ranks_gained`."""

    def decide(name, entries, decision):
        workspace = Workspace(shutil.copytree(undecided, tmp_path / "workspace"))
        before = workspace.ranking("film")
        workspace.decide_many(sheet(name, entries, decision))
        both = before.join(workspace.ranking("film"), "entry", suffix="_after")
        gain = log_odds("fit_after") - log_odds("fit")
        return both.select("entry", gain=gain, ranks_gained=pl.col("rank") - pl.col("rank_after"))

    return decide


def log_odds(column):
    return (pl.col(column) / (1 - pl.col(column))).log()


def mean(changes, column, entries):
    return changes.filter(pl.col("entry").is_in(entries))[column].mean()


@pytest.mark.parametrize(("decision", "sign", "least"), [("accept", 1, 0.3), ("reject", -1, 0.7)])
def test_entries_that_are_used_like_the_decided_ones_follow_them(changes_after, decision, sign, least):
    changes = changes_after("film", DISHES[:10], decision)
    dishes_moved = sign * mean(changes, "gain", DISHES[10:])
    assert dishes_moved > least

    # The tools have much the same signals, so only the vectors can leave them behind.
    share_for_tools = sign * mean(changes, "gain", TOOLS) / dishes_moved
    assert share_for_tools < 0.55


def test_entries_that_are_used_like_rejected_ones_fall_in_rank(changes_after):
    changes = changes_after("film", DISHES[:10], "reject")
    ranks_lost = -mean(changes, "ranks_gained", DISHES[10:])
    assert ranks_lost > 15


def test_unseen_entries_that_are_spelled_like_accepted_ones_rise_in_rank(changes_after):
    """These start last, and have no vectors, so only their signals can carry a decision over."""
    changes = changes_after("film", UNSEEN_WITH_DIGITS[:20], "accept")
    ranks_gained = mean(changes, "ranks_gained", UNSEEN_WITH_DIGITS[20:])
    assert ranks_gained > 40


def test_an_entry_accepted_in_one_list_loses_fit_in_another(changes_after):
    changes = changes_after("city", SHARED[:5], "accept")
    gain = mean(changes, "gain", SHARED[:5])
    assert gain < -0.7
    assert set(changes.filter(pl.col("gain") != 0)["entry"]) == set(SHARED[:5])


def test_a_rejection_in_one_list_says_nothing_of_another(changes_after):
    changes = changes_after("city", SHARED[:5], "reject")
    assert set(changes["gain"]) == {0}


def test_decisions_on_seen_entries_leave_the_unseen_ones_as_they_were(changes_after):
    changes = changes_after("film", DISHES[:10], "reject")
    assert set(changes.filter(pl.col("entry").is_in(UNSEEN_WITH_DIGITS))["gain"]) == {0}


def judge_lines(root, entries, verdict, templates=("how to cook {} with rice", "order some {} at noon")):
    changes = [Change("film", entry, verdict, line) for entry in entries for line in requests(templates, [entry])]
    Recorder(locate(root)).record(changes, "table")


def test_judged_lines_teach_as_verdicts_do_and_decide_nothing(undecided, tmp_path):
    root = shutil.copytree(undecided, tmp_path / "workspace")
    before = column(Workspace(root).ranking("film"), "fit")
    judge_lines(root, DISHES[:10], "wrong")
    ranking = Workspace(root).ranking("film")
    after = column(ranking, "fit")

    assert ranking["decision"].is_null().all()
    assert after[DISHES[0]] == pytest.approx(before[DISHES[0]] * 2**0.5 / (2**0.5 + 2), abs=1e-4)
    assert all(after[dish] < 0.8 * before[dish] for dish in DISHES[10:])


def test_a_real_member_with_wrong_lines_is_kept_and_lowers_its_like(undecided, tmp_path):
    root = shutil.copytree(undecided, tmp_path / "workspace")
    workspace = Workspace(root, use="match")
    before = column(workspace.ranking("film"), "fit")
    workspace.decide_many(sheet("film", DISHES[:10], "accept"))
    precision_if_right = workspace.summary()["expected_precision"]
    judge_lines(root, DISHES[:10], "wrong")

    ranking = workspace.ranking("film")
    assert all(column(ranking, "kept")[dish] for dish in DISHES[:10])
    assert all(column(ranking, "fit")[dish] < before[dish] for dish in DISHES[10:])
    assert workspace.summary()["expected_precision"] < precision_if_right


@pytest.mark.slow
@pytest.mark.parametrize("use", ["match", "feature"])
def test_accepting_real_titles_that_are_everyday_phrases_lets_few_matches_in(tmp_path, use):
    workspace = Workspace(copy_sample(tmp_path), use=use, per_list=2000)
    before = workspace.ranking("song")
    left_out = before.filter(~pl.col("kept")).sort("count", descending=True)
    accepted = left_out["entry"].head(7)
    workspace.decide_many(sheet("song", accepted, "accept"))

    kept = workspace.ranking("song").filter("kept")
    assert set(accepted) <= set(kept["entry"])
    assert left_out.tail(-7).join(kept, "entry", "semi")["count"].sum() < 100
