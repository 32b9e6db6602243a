"""The cut under each use. Fit is set by the tests here, so that they hold whatever the ranking makes of the logs."""

import itertools
import shutil

import numpy as np
import polars as pl
import pytest
from workspaces import column, invented, write_files

from lexcurate import LexcurateError
from lexcurate.algorithms.arrays import logit
from lexcurate.algorithms.hashing import uniform
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change
from lexcurate.ranking import budget, pipeline
from lexcurate.ranking.break_even import break_even_fit
from lexcurate.ranking.expectations import expectations
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.ranking.fit.unseen import UnseenScorer
from lexcurate.ranking.reviewer import ACCEPTED_AT_WORST
from lexcurate.ranking.store import shared_keys, writer
from lexcurate.review import worth
from lexcurate.review.explain.lookup import look_up
from lexcurate.review.outlook import outlooks
from lexcurate.review.queues.registry import QUEUES, queue
from lexcurate.review.table import sort_orders
from lexcurate.review.table.view import ViewSpec, build_view
from lexcurate.text.tokens import entry_keys
from lexcurate.workspace.jobs.check import check_export
from lexcurate.workspace.session import Session

LISTS = {"city": invented(60, "burg"), "film": invented(120, "ith")}
SEEN_IN_BOTH, UNSEEN_IN_BOTH, SEEN_FOR_FILM, UNSEEN_FOR_FILM = SHARED = invented(4, "oth")
JUNK = "Wugwug Krokro"
SPARE_JUNK = "Wugwug-Krokro"
WITH_SYNONYMS, GOOD_SYNONYM, POOR_SYNONYM = "Velin Dramal", "Velindra", "Malvelin"
FITS = {
    "city": {SEEN_IN_BOTH: 0.48, UNSEEN_IN_BOTH: 0.48, SEEN_FOR_FILM: 0.25, UNSEEN_FOR_FILM: 0.25}
    | {WITH_SYNONYMS: 0.9, GOOD_SYNONYM: 0.8, POOR_SYNONYM: 0.25},
    "film": {SEEN_IN_BOTH: 0.48, UNSEEN_IN_BOTH: 0.48, SEEN_FOR_FILM: 0.7, UNSEEN_FOR_FILM: 0.7}
    | {JUNK: 0.05, GOOD_SYNONYM: 0.1},
}
"""Every other text has a random fit."""
SLOW_VARIANTS = [pytest.param(settings, marks=pytest.mark.slow) for settings in ({"use": "bias"}, {"method": "random"})]


def set_odds(name, keys):
    fit = uniform(keys, 0)
    for key, value in zip(entry_keys(pl.Series(list(FITS[name]))), FITS[name].values(), strict=True):
        fit[keys == key] = value
    return logit(fit).astype(np.float32)


@pytest.fixture(scope="module")
def ranked_root(tmp_path_factory):
    counts = {name: 1 + 7 * number % 23 for names in LISTS.values() for number, name in enumerate(names[:30])}
    counts |= {SEEN_IN_BOTH: 5, SEEN_FOR_FILM: 5, JUNK: 50, WITH_SYNONYMS: 3, GOOD_SYNONYM: 10, POOR_SYNONYM: 20}
    cities = [f"{name}," for name in LISTS["city"] + SHARED] + [f"{WITH_SYNONYMS},{GOOD_SYNONYM}|{POOR_SYNONYM}|paper"]
    files = {
        "gazetteers/city.csv": ["name,synonyms", *cities],
        "gazetteers/film.txt": [*LISTS["film"], *SHARED, JUNK, SPARE_JUNK, GOOD_SYNONYM],
        "logs/a.txt": [f"tell me about {name} now" for name, count in counts.items() for _ in range(count)],
    }
    judge = UnseenScorer.judge

    def judge_as_set(scorer, entries):
        name = "city" if scorer._entries.total < 100 else "film"
        return judge(scorer, entries)._replace(odds=set_odds(name, entries.keys))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ListFit, "odds", property(lambda fit: set_odds(list(LISTS)[int(fit.folder.name)], fit.keys)))
        patch.setattr(UnseenScorer, "judge", judge_as_set)
        patch.setattr(shared_keys, "_SCORE_WEIGHT", 0)
        patch.setattr(writer, "BEST_UNSEEN", 10)  # So that most of the unseen entries are outside the head.
        root = write_files(tmp_path_factory.mktemp("uses"), files)
        select(root)
        yield root


@pytest.fixture
def root(ranked_root, tmp_path):
    return shutil.copytree(ranked_root, tmp_path / "workspace")


def open_session(root, **settings):
    return Session.open(locate(root), {"use": "match"} | settings)


def select(root, **settings):
    return open_session(root, **settings).select()


def decide(root, *changes):
    open_session(root).decisions.record([Change(*change) for change in changes], "table")


def ranking(selection, name=None):
    tables = []
    for list_name in selection.names(name):
        ranked = selection.lists[list_name]
        tables.append(selection.describe(list_name, ranked.order.row_at(np.arange(ranked.total))))
    return pl.concat(tables).with_columns(true_matches=pl.col("fit") * pl.col("count"))


def kept_in(selection, entry):
    return ranking(selection).filter("kept", entry=entry)["list"].to_list()


def shipped_synonyms(selection):
    entry = ranking(selection, "city").filter(entry=WITH_SYNONYMS)
    return selection.with_aliases("city", entry)["synonyms"][0].to_list()


def assert_cut_at_the_break_even_fit(selection):
    for name, ranked in selection.lists.items():
        entries = ranking(selection, name).filter(pl.col("decision").is_null(), pl.col("entry") != SPARE_JUNK)
        assert entries["kept"].to_list() == (entries["fit"] >= selection.least_fit(name)).to_list()

        kept_seen, kept_unseen, other_unseen, other_seen = parts = [
            entries.filter((pl.col("count") > 0) == is_seen, kept=kept)
            for kept, is_seen in [(True, True), (True, False), (False, False), (False, True)]
        ]
        assert all(len(part) for part in parts)
        assert pl.concat(parts)["rank"].is_sorted()
        assert kept_seen["true_matches"].is_sorted(descending=True)
        assert np.diff(ranked.gain_of(kept_unseen["row"].to_numpy())).max() <= 0
        assert np.diff(other_unseen["fit"]).max() < 1e-3
        assert np.diff(other_seen["count"] - other_seen["true_matches"]).min() > -1e-3


def test_match_keeps_just_what_breaks_even_in_the_order_of_its_gain(ranked_root):
    selection = select(ranked_root)
    assert_cut_at_the_break_even_fit(selection)

    seen = ranking(selection).filter(pl.col("count") > 0, pl.col("entry") != SPARE_JUNK)
    break_even = break_even_fit(seen["fit"].to_numpy(), seen["count"].to_numpy(), beta=1)
    assert selection.least_fit("city") == selection.least_fit("film") == pytest.approx(break_even, abs=0.01)


def test_the_cut_follows_what_is_learned_of_seen_and_unseen_entries(root):
    before = ranking(select(root), "film")
    entries = before.filter(pl.col("entry").is_in(LISTS["film"]))
    unseen = entries.filter("kept", count=0)["entry"]
    rejected = [*entries["entry"][:3], *unseen[:3]]
    decide(root, *(("film", entry, "reject") for entry in rejected), ("film", entries["entry"][-1], "accept"))

    selection = select(root)
    assert_cut_at_the_break_even_fit(selection)
    both = before.join(ranking(selection, "film").filter(pl.col("decision").is_null()), "entry")
    assert set(both.filter(pl.col("fit") != pl.col("fit_right"))["count"] > 0) == {True, False}


def test_rejections_do_not_cost_the_best_unseen_entries_what_the_others_keep(root):
    before = select(root).lists["film"]
    is_unseen = before.head_count == 0
    rejected = before.store.head_rows[is_unseen][:3]
    decide(root, *(("film", entry, "reject") for entry in before.store.texts(rejected)))

    lost = logit(before.head_fit) - logit(select(root).lists["film"].head_fit)
    assert np.median(lost[is_unseen][3:]) < 0.4


def test_the_lean_moves_the_break_even_fit(ranked_root):
    kept = [sum(select(ranked_root, lean=lean).kept.values()) for lean in ("precision", None, 2)]
    assert kept[0] < kept[1] < kept[2]


@pytest.mark.parametrize("size", [1, 7, 25])
def test_a_budget_goes_to_the_most_expected_true_matches(ranked_root, size):
    selection = select(ranked_root)
    best = ranking(selection).filter("kept")["true_matches"].top_k(size).sum()
    kept = ranking(selection.with_budget(size=size)).filter("kept")
    assert (len(kept), kept["true_matches"].sum()) == (size, pytest.approx(best))


@pytest.mark.parametrize("most_steps", [4096, 5])
def test_a_budget_reaches_the_unseen_entries_that_are_likeliest_to_be_said(ranked_root, monkeypatch, most_steps):
    monkeypatch.setattr(budget, "_MOST_STEPS", most_steps)
    selection = select(ranked_root)
    seen = sum(ranked.ends.evidenced for ranked in selection.lists.values())

    def unseen_gains(selection):
        unseen = ranking(selection).filter("kept", count=0)
        gains = [ranked.gain_of(unseen.filter(list=name)["row"].to_numpy()) for name, ranked in selection.lists.items()]
        return np.sort(np.concatenate(gains))

    gains = unseen_gains(selection.with_budget(size=seen + 30))
    assert len(gains) == 30
    assert gains.sum() == pytest.approx(unseen_gains(selection)[-30:].sum(), rel=1e-9 if most_steps > 30 else 0.05)


def test_only_a_size_of_100_percent_reaches_below_the_break_even_fit(root):
    decide(root, ("film", LISTS["film"][0], "reject"))
    selection = select(root)
    for limits in [{"size": 10**6}, {"size": "99%"}, {"per_list": 1000}]:
        assert selection.with_budget(**limits).kept == selection.kept

    everything = selection.with_budget(size="100%")
    assert ranking(everything).filter(~pl.col("kept"))["entry"].to_list() == LISTS["film"][:1]
    assert shipped_synonyms(everything) == [GOOD_SYNONYM, POOR_SYNONYM, "paper"]
    assert selection.with_budget(size="100%", per_list=62).kept == {"city": 62, "film": 62}


@pytest.mark.parametrize(
    ("settings", "flags", "kept"),
    [
        ("size = 30\n[lists.city]\nsize = 4", {}, {"city": 4, "film": 26}),
        ("size = 3\n[lists.city]\nsize = 4", {}, {"city": 3, "film": 0}),
        ("per_list = 5\n[lists.city]\nsize = '20%'", {}, {"city": 13, "film": 5}),
        ("per_list = 5\n[lists.city]\nsize = '100%'", {}, {"city": 65, "film": 5}),
        ("[lists.city]\nsize = 4", {"per_list": 9}, {"city": 9, "film": 9}),
        ("[lists.city]\nsize = 4\n[lists.film]\nuse = 'feature'", {}, {"city": 4, "film": 127}),
    ],
)
def test_a_list_has_its_own_size_and_use(root, settings, flags, kept):
    write_files(root, {"lexcurate.toml": f"use = 'match'\n{settings}\n"})
    assert select(root, use=None, **flags).kept == kept


def test_the_cut_of_a_table_that_is_no_list_is_refused(make):
    files = {"gazetteers/all.csv": "name,kind\nVelin,city\n", "lexcurate.toml": "[lists.all]\nsize = 3\n"}
    with pytest.raises(LexcurateError, match="no list 'all'"):
        select(make(files), type_column="kind")


def test_an_unseen_text_goes_to_the_list_with_the_best_claim(ranked_root):
    """Its fits are equal, but the logs have the other shared texts mostly as films."""
    selection = select(ranked_root)
    assert kept_in(selection, UNSEEN_IN_BOTH) == ["film"]
    assert kept_in(selection, SEEN_IN_BOTH) == ["city", "film"]
    fits = ranking(selection).filter(entry=UNSEEN_IN_BOTH)["fit"].to_list()
    assert fits == pytest.approx([0.48 * (1 - 0.48), 0.48], abs=0.01)


def test_only_the_lists_that_are_cut_for_match_compete_for_a_text(root):
    selection = select(root, use=None, lists={"city": {"use": "match"}})
    assert "city" in kept_in(selection, UNSEEN_IN_BOTH)


@pytest.mark.parametrize("entry", [SEEN_IN_BOTH, UNSEEN_IN_BOTH])
def test_an_acceptance_settles_which_list_gets_a_text(root, entry):
    decide(root, ("city", entry, "accept"))
    selection = select(root)
    assert kept_in(selection, entry) == ["city"]
    assert_cut_at_the_break_even_fit(selection)
    assert "Another list has accepted it" in look_up(selection, entry, first="film")[0].reason
    assert entry not in queue(selection, "harm", ["film"], 1000)["entry"]

    decide(root, ("film", entry, "accept"))
    assert kept_in(select(root), entry) == ["city", "film"]


def test_with_no_logs_an_acceptance_still_settles_a_text(make):
    root = make({"gazetteers/city.txt": SHARED, "gazetteers/film.txt": SHARED})
    decide(root, ("city", UNSEEN_IN_BOTH, "accept"))
    assert select(root).kept == {"city": 4, "film": 3}


@pytest.mark.parametrize(("entry", "fit"), [(SEEN_FOR_FILM, 0.25 / 0.35), (UNSEEN_IN_BOTH, 0.48)])
def test_a_rejection_leaves_a_lists_share_to_the_others(root, entry, fit):
    assert kept_in(select(root), entry) == ["film"]
    decide(root, ("film", entry, "reject"))
    selection = select(root)
    assert kept_in(selection, entry) == ["city"]
    assert column(ranking(selection, "city"), "fit")[entry] == pytest.approx(fit, abs=0.01)
    assert_cut_at_the_break_even_fit(selection)


def test_a_synonym_must_break_even_too(root):
    selection = select(root)
    assert shipped_synonyms(selection) == [GOOD_SYNONYM]
    assert column(ranking(selection, "city"), "count")[WITH_SYNONYMS] == 3 + 10
    assert column(queue(selection, "synonyms", ["city"], 9), "reason")[POOR_SYNONYM].endswith("held back")

    decide(root, ("city", POOR_SYNONYM, "accept"), ("film", GOOD_SYNONYM, "accept"))
    assert shipped_synonyms(select(root)) == [GOOD_SYNONYM, POOR_SYNONYM]


def test_an_acceptance_takes_no_text_from_a_list_that_the_logs_favour(root):
    decide(root, ("city", SEEN_FOR_FILM, "accept"), ("city", UNSEEN_FOR_FILM, "accept"))
    selection = select(root)
    assert kept_in(selection, SEEN_FOR_FILM) == ["city", "film"]
    assert kept_in(selection, UNSEEN_FOR_FILM) == ["city"]


def test_an_acceptance_settles_a_synonym_that_the_logs_do_not_favour(make):
    files = {"gazetteers/city.csv": ["name,synonyms", f"{WITH_SYNONYMS},{GOOD_SYNONYM}"]}
    root = make(files | {"gazetteers/film.txt": [GOOD_SYNONYM]})
    assert shipped_synonyms(select(root)) == [GOOD_SYNONYM]
    decide(root, ("film", GOOD_SYNONYM, "accept"))
    assert shipped_synonyms(select(root)) == []


@pytest.mark.parametrize("settings", [{"use": "match"}, {"use": "feature"}, {"method": "frequency"}, *SLOW_VARIANTS])
def test_min_fit_bars_the_mentioned_entries_below_it_and_moves_no_other(root, settings):
    decide(root, ("film", SEEN_IN_BOTH, "accept"))
    selection = select(root, min_fit=0.6, size="100%", **settings)
    entries = ranking(selection)
    is_barred = (entries["count"] > 0) & (entries["fit"] < 0.6)
    assert entries["kept"].to_list() == (~is_barred).to_list()
    assert {JUNK, SPARE_JUNK} <= set(entries.filter(is_barred)["entry"])
    assert kept_in(selection, SEEN_IN_BOTH) == ["film"]
    assert POOR_SYNONYM not in shipped_synonyms(selection)
    assert "min-fit" in look_up(selection, JUNK)[0].reason

    films = entries.filter("kept", list="film")["entry"]
    unbarred = ranking(select(root, **settings), "film").filter(pl.col("entry").is_in(films.implode()))
    assert films.to_list() == unbarred["entry"].to_list()


def test_the_other_methods_have_one_cut_for_every_use(ranked_root):
    matched, featured = (ranking(select(ranked_root, method="frequency", use=use)) for use in ("match", "feature"))
    assert matched.equals(featured)


def test_a_recogniser_gets_the_greatest_gains_of_all_the_lists_and_nothing_harmful(ranked_root, monkeypatch):
    monkeypatch.setattr(pipeline, "DEFAULT_PHRASES", 20)  # So that these lists are not short.
    selection = select(ranked_root, use="bias", size=10**6)
    entries = ranking(selection).filter(pl.col("entry") != SPARE_JUNK)
    assert entries["kept"].to_list() == (entries["fit"] >= 0.15).to_list()

    monkeypatch.setattr(budget, "DEFAULT_PHRASES", 20)
    assert sum(selection.with_budget(size=None).kept.values()) == 20

    gains = [
        ranked.gain_of(ranked.order.row_at(np.arange(ranked.ends.worthwhile))) for ranked in selection.lists.values()
    ]
    assert all(np.diff(of_list).max() <= 1e-6 for of_list in gains)
    for size in (20, 60, 100):
        kept = selection.with_budget(size=size).kept.values()
        kept_gain = sum(of_list[:count].sum() for of_list, count in zip(gains, kept, strict=True))
        assert kept_gain == pytest.approx(np.sort(np.concatenate(gains))[-size:].sum())


def test_changing_the_use_repeats_no_work(root, monkeypatch):
    built = []
    for stage in ("build_fit", "build_vectors", "build_store", "build_order"):
        build = getattr(pipeline, stage)
        monkeypatch.setattr(
            pipeline, stage, lambda *args, stage=stage, build=build: built.append(stage) or build(*args)
        )
    monkeypatch.setattr("lexcurate.storage.cache._VERSIONS_KEPT", 1)
    monkeypatch.setattr("lexcurate.storage.cache._GRACE_SECONDS", 0)
    select(root)
    select(root, use="feature")
    assert set(built) <= {"build_store", "build_order"}

    built.clear()
    select(root)
    select(root, use="feature")
    assert built == []


def test_an_export_takes_its_use_from_the_format_and_check_from_the_manifest(root, tmp_path):
    session = open_session(root, use=None)
    kept_for_a_tagger = session.select().kept
    manifest = session.export(tmp_path / "out", "gate", reread=False)
    assert manifest["settings"]["use"] == "match"
    assert {name: counts["kept"] for name, counts in manifest["lists"].items()} == select(root).kept
    assert session.select(reread=False).kept == kept_for_a_tagger != select(root).kept
    assert check_export(session, tmp_path / "out", None, lambda *_: None)["problems"] == []


def test_the_caps_of_a_target_are_not_filled_with_what_does_not_break_even(root, tmp_path):
    assert open_session(root).export(tmp_path / "out", "alexa")["kept"] == sum(select(root).kept.values())


def test_the_overlap_queue_ends_with_the_texts_that_no_list_keeps(ranked_root):
    selection = select(ranked_root, min_fit=0.9)
    entries = queue(selection, "overlap", ["city", "film"], 100)
    assert entries["count"].to_list() == [0, 0, 0, 0, 5, 5, 5, 5]
    assert entries["kept"].sum() == 2


def test_the_cut_queue_has_the_fits_nearest_the_least(ranked_root):
    selection = select(ranked_root)
    entries = queue(selection, "cut", ["film"], 1000).filter(pl.col("count") > 0)
    seen = ranking(selection, "film").filter(pl.col("count") > 0, pl.col("entry") != SPARE_JUNK)
    assert entries.filter("kept")["fit"].to_list() == seen.filter("kept")["fit"].sort().to_list()
    assert entries.filter(kept=False)["fit"][0] == seen.filter(kept=False)["fit"].max()
    assert f"the least fit of {selection.least_fit('film')}" in entries["reason"][0]


@pytest.mark.parametrize(
    "settings", [{"use": "match"}, {"use": "bias", "size": 30}, {"use": "feature", "min_fit": 0.5}]
)
def test_every_queue_agrees_with_the_ranking_on_what_is_kept(ranked_root, settings):
    selection = select(ranked_root, **settings)
    kept = column(ranking(selection, "film"), "kept")
    queued = pl.concat(queue(selection, kind, ["film"], 1000).select("entry", "kept", "reason") for kind in QUEUES)
    assert column(queued, "kept").items() <= kept.items()
    assert queued["reason"].null_count() == 0
    assert queue(selection, "audit", ["film"], 1000)["kept"].sum() == selection.kept["film"]


def test_a_long_list_is_sorted_by_the_fit_that_decisions_have_left(root, monkeypatch):
    monkeypatch.setattr(sort_orders, "_MAX_SORTED_IN_MEMORY", 10)
    decide(root, ("city", UNSEEN_IN_BOTH, "accept"), ("film", LISTS["film"][0], "reject"), ("film", JUNK, "accept"))
    selection = select(root)
    view = build_view(selection, ViewSpec("film", sort="fit"))
    rows = view.rows_between(0, len(view))
    assert sorted(rows) == list(range(127))
    assert np.diff(selection.lists["film"].fit_of(rows)).max() <= 0
    assert view.positions_of(rows).tolist() == list(range(127))


def test_judged_lines_let_a_synonym_in_or_hold_it_back(root):
    def lines(synonym, verdict):
        return [("city", synonym, verdict, f"{number} about {synonym}") for number in range(5)]

    decide(root, *lines(GOOD_SYNONYM, "wrong"), *lines(POOR_SYNONYM, "right"))
    selection = select(root)
    assert shipped_synonyms(selection) == [POOR_SYNONYM]
    fit = column(queue(selection, "synonyms", ["city"], 9), "fit")
    assert fit[GOOD_SYNONYM] == pytest.approx(0.8 * 10**0.5 / (10**0.5 + 5), abs=0.001)


def test_next_mixes_likely_harm_and_likely_misses_across_lists(ranked_root):
    selection = select(ranked_root)
    entries = queue(selection, "next", ["city", "film"], 1000)
    assert entries["priority"].is_sorted(descending=True)
    assert set(entries.head(15).select("list", "kept").rows()) == set(itertools.product(LISTS, [True, False]))
    assert column(entries, "reason")[POOR_SYNONYM] == (
        f"Synonym of “{WITH_SYNONYMS}”. Left out, but about 5 of its 20 matches may be true"
    )
    assert entries.filter("kept")["reason"][0].startswith("Kept, but about")
    assert entries["reason"].str.starts_with("Doubtful, and would teach").any()


def test_next_does_not_offer_what_one_slip_would_make_harmful(ranked_root):
    assert JUNK in queue(select(ranked_root), "harm", ["film"], 1000)["entry"]
    assert JUNK not in queue(select(ranked_root), "next", ["film"], 1000)["entry"]


def test_next_does_not_offer_what_a_full_budget_has_no_better_use_for(ranked_root):
    selection = select(ranked_root, per_list=5)
    left_out = ranking(selection, "film").filter(~pl.col("kept"), pl.col("true_matches").is_between(1.5, 4))
    assert set(left_out["entry"]) & set(queue(select(ranked_root), "next", ["film"], 1000)["entry"])
    assert set(left_out["entry"]).isdisjoint(queue(selection, "next", ["film"], 1000)["entry"])


def test_missed_holds_what_is_left_out_with_a_fair_fit(ranked_root):
    selection = select(ranked_root)
    entries = queue(selection, "missed", ["city"], 1000)
    expected = ranking(selection, "city").filter(~pl.col("kept"), pl.col("count") > 0, pl.col("fit") >= 0.15)
    assert set(entries["entry"]) == {*expected["entry"], POOR_SYNONYM}
    assert (entries["fit"] ** 2 * entries["count"]).is_sorted(descending=True)
    assert entries["reason"].str.contains("Short of the least fit").all()
    assert queue(select(ranked_root, per_list=5), "missed", ["city"], 1)["reason"][0].startswith("Below the budget")


def test_the_outlook_is_the_mean_of_what_the_next_decisions_may_bring(ranked_root):
    selection = select(ranked_root)
    now = expectations(selection).matches["film"]
    ahead = queue(selection, "next", ["film"], 10)
    chance = worth._chance_of_being_true(ahead["fit"].to_numpy(), ahead["count"].to_numpy())
    draws = np.random.default_rng(0).random((2, 20_000, 10))
    is_true = draws[0] < chance
    is_accepted = is_true | (draws[1] < ACCEPTED_AT_WORST)
    added = (is_accepted.astype(int) - ahead["kept"].to_numpy()) * (ahead["count"].to_numpy() - 0.75)
    true_matches = now.shipped_true + (added * is_true).sum(axis=1)

    outlook = outlooks(selection, expectations(selection).matches).lists["film"]
    precision = (true_matches / (now.shipped + added.sum(axis=1))).mean()
    assert outlook["precision_gain"] == pytest.approx(precision - now.shipped_true / now.shipped, abs=0.01)
    assert outlook["coverage_gain"] == pytest.approx((true_matches.mean() - now.shipped_true) / now.all_true, abs=0.005)
    assert outlook["pays"]


@pytest.mark.slow
def test_review_stops_paying_once_the_queue_is_answered(root, run):
    assert "The next 10 decisions should bring" in run("queue", root, "--kind", "next", "--use", "match").out
    while len(entries := queue(select(root), "next", ["city", "film"], 1000)):
        verdicts = entries.select("list", "entry", pl.when("kept").then(pl.lit("accept")).otherwise(pl.lit("reject")))
        decide(root, *verdicts.rows())
    assert "More review no longer pays" in run("queue", root, "--kind", "next", "--use", "match").out
    report = run("select", root, "--use", "match", "--json").json
    assert report["outlook"] == {"decisions": 0, "precision_gain": 0, "coverage_gain": 0, "pays": False}


def test_next_and_missed_ask_about_a_synonym_only_where_its_entry_does_not_settle_it(root):
    def asked():
        selection = select(root)
        return {entry for kind in ("next", "missed") for entry in queue(selection, kind, ["city"], 1000)["entry"]}

    assert asked() & {WITH_SYNONYMS, GOOD_SYNONYM, POOR_SYNONYM} == {WITH_SYNONYMS, POOR_SYNONYM}
    decide(root, ("city", WITH_SYNONYMS, "reject"))
    assert asked().isdisjoint([WITH_SYNONYMS, GOOD_SYNONYM, POOR_SYNONYM])


@pytest.mark.slow
def test_reviewing_another_cut_than_the_format_ships_is_warned_of(root, run):
    write_files(root, {"lexcurate.toml": ['format = "spacy"']})
    for command in (["select"], ["queue", "--kind", "next"]):
        assert 'set use = "match"' in run(*command, root).err
        assert "set use" not in run(*command, root, "--use", "match").err
