"""What a reviewer can read about the entry at the cursor: its reason, its log lines, its other names and its types."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.decisions.recorder import Change
from lexcurate.review.explain.dossier import dossier
from lexcurate.review.explain.lookup import look_up
from lexcurate.review.queues.registry import QUEUES
from lexcurate.screens.drawing import rows
from lexcurate.screens.drawing.evidence import compact_evidence_lines, evidence_lines
from lexcurate.screens.state.table.prefetch import EntryEvidence
from lexcurate.screens.state.table.row_cache import load_entries
from lexcurate.workspace.session import Session

LONG_REASON = "Kept on 1,234 matches, and about 1,000 of them look false; it teaches much too"
OPENING = "Synonym of “New York City”. "


@pytest.fixture
def workspace(travel):
    return travel


@pytest.fixture(scope="module")
def selection(ranked_travel):
    return Session(locate(ranked_travel), Settings()).select()


def evidence_for(selection, text, name="city"):
    row = next(finding.row for finding in look_up(selection, text) if finding.list == name)
    [entry] = load_entries(selection, name, np.array([row]))
    return EntryEvidence(entry, dossier(selection, name, row))


def as_text(lines):
    return ["".join(text for text, _ in line) for line in lines]


def section(evidence, title):
    """Return a section's lines in the tall pane, with single spaces and without fits."""
    lines = as_text(evidence_lines(evidence.entry, evidence, 46))
    start = next(index for index, line in enumerate(lines) if line.startswith(f"{title} ─"))
    body = lines[start + 1 : [*lines, ""].index("", start)]
    return [" ".join(re.sub(r"\d\.\d\d", "", line).split()) for line in body]


def test_each_synonym_and_spelling_has_its_count_and_its_decision(travel):
    session = Session(locate(travel), Settings())
    changes = [("NYC", "accept"), ("the city", "reject"), ("Zürich", "accept"), ("Zurich", "reject")]
    session.decisions.record([Change("city", text, action) for text, action in changes], "table")
    decided = session.select()

    new_york = evidence_for(decided, "New York City")
    assert section(new_york, "Synonyms") == ["NYC 12× ✓ accept", "the city 2× ✗ reject", "Big Apple unseen kept"]
    assert section(new_york, "Spellings") == ["New York City 56× kept", "new york city 9× kept"]
    assert section(new_york, "Columns") == ["country: United States"]
    assert section(evidence_for(decided, "Zürich"), "Spellings") == ["Zürich 5× ✓ accept", "Zurich 1× ✗ reject"]
    assert section(evidence_for(decided, "Cambridge (England)"), "Spellings") == ["Cambridge 3× kept"]

    brief = as_text(compact_evidence_lines(new_york.entry, new_york, 77))[1]
    assert brief == "Ids: Q1297, Q60 · ≡ NYC (12× ✓), the city (2× ✗), Big Apple"


def test_only_the_graph_types_that_tell_most_for_or_against_are_shown(selection):
    *types, rest = section(evidence_for(selection, "Paris"), "Graph types")
    assert (types[0], rest) == ("settlement 100% of members", "and 2 more")
    assert {"capital", "film"} < {line.split()[0] for line in types}


def test_a_judged_log_line_has_its_verdict_beside_it(selection):
    verdicts = {"have a nice day": False, "that is nice of you": True}
    evidence = replace(evidence_for(selection, "Nice"), line_verdicts=verdicts)
    assert section(evidence, "In the logs") == [
        "✗ have a nice day",
        "✓ that is nice of you",
        "a nice quiet table please",
    ]


def test_a_short_pane_has_the_whole_reason_and_four_log_lines_however_much_else_there_is(selection):
    evidence = evidence_for(selection, "New York City")
    ids = tuple(f"https://example.org/entity/{number}" for number in range(30))
    entry = replace(
        evidence.entry, entry="New York " * 20, reason=OPENING + LONG_REASON, note="Ask Ann. " * 30, ids=ids
    )

    lines = as_text(compact_evidence_lines(entry, evidence, 77))
    assert OPENING + LONG_REASON in " ".join(lines[:9])
    assert lines[5:9] == [example.before + example.match + example.after for example in evidence.dossier.examples[:4]]
    assert " ".join(lines[9:]).count("Ask Ann.") == 30


def test_a_long_reason_is_whole_under_its_row(selection):
    width = 84  # That of the table at 160 columns.
    entry = evidence_for(selection, "New York City").entry
    synonym = replace(entry, entry="NYC", synonym_of="New York City", reason=OPENING + LONG_REASON)
    columns = rows.choose_columns(width, 62_000_000, with_leverage=True)
    assert as_text(rows.reason_lines(columns, synonym, False, width, count=1)) == [LONG_REASON.rjust(width)]


@pytest.mark.slow
@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_reason_of_any_length_can_be_read_in_full(opened, monkeypatch, size):
    reason = " ".join([LONG_REASON] * 2) + " at last"
    monkeypatch.setitem(QUEUES, "harm", QUEUES["harm"]._replace(give_reasons=lambda *_: pl.lit(reason)))
    async with opened(size) as user:
        await user.press("1", "G")
        assert reason in " ".join(user.text("EvidencePane").split())
        if size == (160, 45):
            assert " ".join(user.text().replace("▌", "").split()).count(reason) == len(user.viewport)


@pytest.mark.slow
async def test_the_mouse_finds_rows_that_have_their_reasons_under_them(opened):
    async with opened((160, 24)) as user:
        await user.press("1")
        await user.pilot.click("EntryTable", offset=(20, 6))
        await user.settle()
        assert user.viewport.cursor == 2
        assert user.viewport.current.reason in user.lines()[6]


@pytest.mark.slow
async def test_leverage_is_a_key_away_on_a_small_screen(opened):
    async with opened((80, 24)) as user:
        assert "leverage" not in user.lines()[0]
        await user.press("s", "s", "s")
        assert "leverage↓" in user.lines()[0]
        await user.press("s", "P")
        assert "leverage" in user.lines()[0]
        await user.press("P")
        assert "leverage" not in user.lines()[0]


@pytest.mark.slow
async def test_a_stored_verdict_on_a_line_reaches_the_pane(opened, workspace):
    change = Change("city", "New York City", "wrong", "find a hotel in New York City for two nights")
    Session(locate(workspace), Settings()).decisions.record([change], "table")
    async with opened((80, 24)) as user:
        await user.press("/", *"york", "enter")
        assert "✗ find a hotel in New York City" in user.text("EvidencePane")
