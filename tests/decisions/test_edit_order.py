"""Edits apply in the order in which they were made, whatever the reviewers' clocks said."""

import json
import random
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import polars as pl
import pytest
from workspaces import lines_of, snapshot, stored_records, write_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.decisions.edit_commands import edit_changes
from lexcurate.decisions.list_edits import ListEdits, list_edits
from lexcurate.decisions.recorder import Change, History, Recorder
from lexcurate.decisions.source_lists import SourceLists
from lexcurate.evidence.amendments import Amender
from lexcurate.storage.cache import Cache
from lexcurate.text.keys import Folding

NO_SYNONYMS = SimpleNamespace(listed_synonyms=lambda entry: [])
START = datetime(2030, 1, 1, tzinfo=UTC)


def timestamp(second):
    return (START + timedelta(seconds=second)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Team:
    """Reviewers who edit one workspace in turn. Their clock is right, and ticks once for each step."""

    def __init__(self, root, monkeypatch, sources):
        self.root = write_files(root, {f"gazetteers/{name}.txt": entries for name, entries in sources.items()})
        self.sources = dict(sources)
        self.recorder = Recorder(locate(root))
        self.history = History(self.recorder)
        self.second = 0
        monkeypatch.setattr("lexcurate.decisions.log.datetime", self)
        monkeypatch.setattr("os.fsync", lambda descriptor: None)

    def now(self, timezone):
        self.second += 1
        return START + timedelta(seconds=self.second)

    def edit(self, author, name, entry, action, value=None):
        self.recorder.log.author = author
        live = self.recorder.log.live()
        changes = edit_changes(live, self.sources, name, entry, action, value, entries_of=lambda name: NO_SYNONYMS)
        self.history.record(changes, "table")

    def rename(self, old, new):
        (self.root / f"gazetteers/{old}.txt").rename(self.root / f"gazetteers/{new}.txt")
        self.sources[new] = self.sources.pop(old)
        self.recorder.rename(old, new, list(self.sources))
        self.history = History(self.recorder)

    def rewrite_log(self, seconds=None, *, keep_after=True):
        """Give the steps these times instead, and perhaps make the records those of the first release."""
        times = {timestamp(step): timestamp(second) for step, second in enumerate(seconds or [], 1)}
        for path in (self.root / "decisions").glob("*.jsonl"):
            records = [json.loads(line) for line in lines_of(path)]
            for record in records:
                record["time"] = times.get(record["time"], record["time"])
                if not keep_after:
                    record.pop("after", None)
            write_files(path.parent, {path.name: list(map(json.dumps, records))})
        self.recorder = Recorder(locate(self.root))

    def edits(self):
        layout = locate(self.root)
        source_lists = SourceLists(layout, Settings(), Cache(layout.cache))
        log = self.recorder.log
        edits = list_edits(log.live(), (), log.edit_history(), source_lists.find_listed)
        for of_list in edits.values():
            for amendment in of_list.amendments.values():
                amendment.merged_names.sort()  # Only the clocks say which of two merges under one entry came first.
        return edits

    def entries(self):
        """Return each list's entries as edited."""
        edits = self.edits()
        entries = {}
        for name, source in self.sources.items():
            batches = Amender(edits.get(name, ListEdits()), Folding()).edit_rows([pl.DataFrame({"entry": source})])
            entries[name] = {entry for batch in batches for entry in batch["entry"]}
        return entries


@pytest.fixture
def team(tmp_path, monkeypatch):
    return Team(tmp_path, monkeypatch, {"city": ["A", "K"], "film": ["F"]})


def respell(author, old, new):
    return author, "city", old, "respell", new


@pytest.mark.parametrize("keep_after", [True, False], ids=["new records", "first release"])
def test_chained_respellings_leave_one_spelling_in_the_ranking(team, keep_after):
    team.edit(*respell("ann", "A", "B"))
    team.edit(*respell("bo", "B", "C"))
    team.rewrite_log([100, 1], keep_after=keep_after)
    assert set(Workspace(team.root, language="none").ranking("city")["entry"]) == {"C", "K"}


CHAINS = {
    "respelled twice": ([respell("ann", "A", "B"), respell("bo", "B", "C")], {"C", "K"}, {"F"}),
    "by one reviewer": ([respell("ann", "A", "B"), respell("ann", "B", "C")], {"C", "K"}, {"F"}),
    "turned back": ([respell("bo", "A", "B"), respell("ann", "B", "A")], {"A", "K"}, {"F"}),
    "turned back, then on": (
        [respell("ann", "A", "B"), respell("bo", "B", "A"), respell("ann", "A", "C")],
        {"C", "K"},
        {"F"},
    ),
    "case, then spelling": (
        [respell("bo", "A", "B"), respell("ann", "B", "b"), respell("cy", "b", "C")],
        {"C", "K"},
        {"F"},
    ),
    "added and merged": ([("bo", "city", "N", "add"), ("ann", "city", "N", "merge", "K")], {"A", "K"}, {"F"}),
    "added again": (
        [("bo", "city", "N", "add"), respell("ann", "N", "M"), ("bo", "city", "N", "add")],
        {"A", "K", "M", "N"},
        {"F"},
    ),
    "corrected": ([respell("bo", "A", "B"), respell("ann", "A", "C")], {"C", "K"}, {"F"}),
    "moved and respelled": ([("bo", "film", "F", "move", "city"), respell("ann", "F", "G")], {"A", "G", "K"}, set()),
    "moved back": ([("bo", "film", "F", "move", "city"), ("ann", "city", "F", "move", "film")], {"A", "K"}, {"F"}),
}


@pytest.mark.parametrize("keep_after", [True, False], ids=["new records", "first release"])
@pytest.mark.parametrize("seconds", [[30, 20, 10], [5, 5, 5]], ids=["backwards", "equal"])
@pytest.mark.parametrize("chain", CHAINS)
@pytest.mark.slow
def test_a_chain_does_not_depend_on_the_clocks(team, chain, seconds, keep_after):
    edits, cities, films = CHAINS[chain]
    for edit in edits:
        team.edit(*edit)
    team.rewrite_log(seconds, keep_after=keep_after)
    assert team.entries() == {"city": cities, "film": films}


@pytest.mark.parametrize(
    ("seconds", "keep_after"),
    [([30, 20, 10], True), ([5, 5, 5], True), ([10, 20, 30], False)],
    ids=["backwards", "equal", "first release, where only the clocks can tell"],
)
def test_a_respelling_of_an_entry_that_was_added_again_corrects_no_earlier_one(team, seconds, keep_after):
    for edit in [respell("bo", "A", "B"), ("ann", "city", "A", "add"), respell("cy", "A", "C")]:
        team.edit(*edit)
    team.rewrite_log(seconds, keep_after=keep_after)
    assert team.entries()["city"] == {"B", "C", "K"}


def test_an_entry_that_was_freed_first_can_be_taken_by_another(team):
    """Only the source, which has K, tells these records from a chain under a slow clock."""
    team.edit(*respell("bo", "K", "L"))
    team.edit(*respell("ann", "A", "K"))
    team.rewrite_log(keep_after=False)
    assert team.entries()["city"] == {"K", "L"}


@pytest.mark.parametrize(("second_author", "keep_after"), [("bo", True), ("ann", False)])
def test_the_order_outlasts_an_entry_that_leaves_the_source(team, second_author, keep_after):
    team.edit(*respell("ann", "K", "L"))
    team.edit(*respell(second_author, "A", "K"))
    team.rewrite_log(keep_after=keep_after)
    team.sources["city"] = ["A"]
    write_files(team.root, {"gazetteers/city.txt": ["A"]})
    assert team.entries()["city"] == {"K", "L"}


def test_edits_that_wait_for_each_other_go_by_the_clock(team):
    team.edit(*respell("bo", "A", "B"))
    team.edit(*respell("ann", "B", "A"))
    team.rewrite_log(keep_after=False)
    team.sources["city"] = ["K"]
    write_files(team.root, {"gazetteers/city.txt": ["K"]})
    assert team.entries()["city"] == {"A", "K"}


def on_branches(team, *branches):
    """Make each branch's edits without sight of the others', and return the lines of Ann's file on each."""
    lines = []
    for edits in branches:
        for edit in edits:
            team.edit(*edit)
        lines.append(lines_of(team.root / "decisions/ann.jsonl"))
        (team.root / "decisions/ann.jsonl").unlink()
    return lines


@pytest.mark.parametrize(("seconds", "cities"), [([1, 2], {"L"}), ([2, 1], {"K", "L"})])
def test_edits_on_two_branches_come_to_the_same_whichever_way_they_are_merged(team, seconds, cities):
    ours, theirs = on_branches(team, [respell("ann", "A", "K")], [respell("ann", "K", "L")])
    for merged in (ours + theirs, theirs + ours):
        write_files(team.root, {"decisions/ann.jsonl": merged})
        team.rewrite_log(seconds)
        assert team.entries()["city"] == cities


def test_the_same_edit_on_two_branches_does_not_wait_for_the_entry_to_come_back(team):
    ours, theirs = on_branches(team, [respell("ann", "A", "B")], [respell("ann", "A", "B")])
    write_files(team.root, {"decisions/ann.jsonl": ours + theirs})
    team.edit(*respell("bo", "B", "A"))
    team.rewrite_log(keep_after=False)
    assert team.entries()["city"] == {"A", "K"}


def test_only_an_edit_that_builds_on_another_names_it_and_then_no_source_is_read(team):
    for edit in [respell("ann", "A", "B"), respell("ann", "K", "L"), respell("bo", "B", "A")]:
        team.edit(*edit)
    first, unrelated, last = stored_records(team.root)
    assert "after" not in first | unrelated
    assert (last["version"], last["after"]) == (1, [first["id"]])

    team.rewrite_log([3, 2, 1])
    assert team.entries()["city"] == {"A", "L"}
    assert not (team.root / ".lexcurate/listed").exists()


def test_a_cached_log_keeps_its_superseded_edits(team):
    for edit in CHAINS["turned back, then on"][0]:
        team.edit(*edit)
    team.recorder.record([Change("film", f"f{number}", "accept") for number in range(3000)], "test")
    team.rewrite_log([30, 20, 10], keep_after=False)
    parsed = team.recorder.log.edit_history()

    assert (team.root / ".lexcurate/decisions.arrow").exists()
    team.recorder = Recorder(locate(team.root))
    assert team.recorder.log.edit_history().equals(parsed)
    assert team.entries()["city"] == {"C", "K"}


def make_random_edits(team, rng, entries_can_meet):
    """Edit, undo, redo and rename at random, with so few spellings that entries often come back to one.

    Each step must change the lists as it says, and no more.

    Unless `entries_can_meet`, each entry keeps to spellings with its own initial, so that its edits are one chain.
    """
    unused_initials = list("MNOPQRSTUVWX")
    before_each_edit = []
    for step in range(len(unused_initials)):
        entries = team.entries()
        present = sorted((name, entry) for name in entries for entry in entries[name])
        expected = set(present)
        author = rng.choice(["ann", "bo", "cy"])
        action = rng.choices(["respell", "move", "merge", "add", "undo", "rename"], [10, 4, 1, 2, 3, 1])[0]

        if action == "undo":
            if team.history.undo():
                expected = before_each_edit.pop()
                if rng.random() < 0.5:
                    team.history.redo()
                    before_each_edit.append(expected)
                    expected = set(present)
        elif action == "rename":
            if edited_lists := sorted(team.edits()):
                old, new = rng.choice(edited_lists), f"list{step}"
                team.rename(old, new)
                expected = {(new if name == old else name, entry) for name, entry in present}
        elif action == "add" or not present:
            entry = rng.choice("AFK") if entries_can_meet else unused_initials.pop()
            name = rng.choice(sorted(entries))
            team.edit(author, name, entry, "add")
            before_each_edit.append(expected)
            expected = expected | {(name, entry)}
        else:
            name, entry = rng.choice(present)
            initial = rng.choice("AFK") if entries_can_meet else entry[0]
            other_spellings = sorted({initial, f"{initial}1", f"{initial}2"} - {entry})
            values = {"respell": rng.choice(other_spellings), "move": min(set(entries) - {name}), "merge": "Elsewhere"}
            team.edit(author, name, entry, action, values[action])
            created = {"respell": {(name, values["respell"])}, "move": {(values["move"], entry)}, "merge": set()}
            before_each_edit.append(expected)
            expected = expected - {(name, entry)} | created[action]
        assert {(name, entry) for name, of_list in team.entries().items() for entry in of_list} == expected


SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 30))]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits_under_any_clocks(team, seed):
    rng = random.Random(seed)
    make_random_edits(team, rng, entries_can_meet=True)
    expected = team.edits()

    right_records = snapshot(team.root / "decisions")
    team.rewrite_log([rng.randrange(6) for _ in range(team.second)])
    assert team.edits() == expected

    # Where entries meet, records without `after` can leave the order open, so those are tried under right clocks.
    write_files(team.root / "decisions", right_records)
    team.rewrite_log(keep_after=False)
    assert team.edits() == expected


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_random_chains_of_the_first_release_under_any_clocks(team, seed):
    rng = random.Random(seed)
    make_random_edits(team, rng, entries_can_meet=False)
    expected = team.edits()

    team.rewrite_log(rng.sample(range(100), team.second), keep_after=False)
    assert team.edits() == expected
