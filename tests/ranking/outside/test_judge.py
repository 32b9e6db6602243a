"""`--scores` counts as far as the judge agrees with the other evidence and with the decisions."""

import numpy as np
import pytest
from workspaces import EVERYDAY, SEEN_FILMS, UNSEEN_FILMS, column, media_files, sheet, write_files

from lexcurate import Workspace
from lexcurate.algorithms.arrays import logit, sigmoid
from lexcurate.ranking.outside.judge import add_shifts, weigh_judge
from lexcurate.ranking.outside.token_features import MatchedOdds

RNG = np.random.default_rng(0)
ODDS = RNG.normal(-0.5, 1.5, 2000)
IS_TRUE = RNG.random(2000) < sigmoid(ODDS)
NOISE = RNG.normal(size=2000)
GOOD = IS_TRUE + 0.5 * NOISE


def judge_of(scores):
    return weigh_judge({"film": scores}, {"film": ODDS})["film"]


def log_loss(odds):
    return np.mean(np.logaddexp(0, odds) - IS_TRUE * odds)


def test_a_good_judge_comes_near_the_best_use_of_its_scores():
    best = log_loss(ODDS + (GOOD - 0.5) / 0.5**2)
    assert log_loss(ODDS + judge_of(GOOD).shift(GOOD)) < best + 0.15 * (log_loss(ODDS) - best)


def test_a_judge_lifts_the_entries_that_it_vouches_for_where_fit_is_too_low_throughout():
    odds = logit(np.r_[np.linspace(0.1, 0.45, 17), np.full(5, 0.01)])
    scores = np.r_[np.ones(17), np.zeros(5)]
    shifts = weigh_judge({"city": scores}, {"city": odds})["city"].shift(scores)
    assert 0.9 < shifts[0] < 2
    assert shifts[-1] < -2


def test_the_scale_does_not_matter():
    log_probabilities = np.log(sigmoid(8 * GOOD)) * 1000
    assert judge_of(log_probabilities).shift(log_probabilities) == pytest.approx(judge_of(GOOD).shift(GOOD), abs=0.3)
    stars = np.clip(np.round(2 + 2 * GOOD), 1, 5)
    assert log_loss(ODDS + judge_of(stars).shift(stars)) < 0.7 * log_loss(ODDS)


@pytest.mark.parametrize(("scores", "is_upside_down"), [(NOISE, False), (np.ones(2000), False), (-GOOD, True)])
def test_a_useless_judge_gets_no_weight(scores, is_upside_down):
    judge = judge_of(scores)
    assert (judge.weight, judge.is_upside_down) == (0, is_upside_down)


def test_an_entry_without_a_score_is_not_moved():
    scores = np.where(np.arange(2000) % 2, GOOD, np.nan)
    shifts = judge_of(scores).shift(scores)
    assert not shifts[::2].any()
    assert shifts[1::2].all()


def test_each_list_has_its_own_weight_and_a_short_one_leans_on_the_others():
    odds = {"long": ODDS, "short": ODDS[:8], "random": ODDS}
    assert weigh_judge({"short": GOOD[:8]}, odds)["short"].weight == 0
    assert weigh_judge({"long": GOOD, "short": GOOD[:8]}, odds)["short"].weight > 0
    assert weigh_judge({"long": GOOD, "random": NOISE}, odds)["random"].weight == 0


def test_what_a_text_gains_in_one_list_it_loses_in_another():
    keys = np.array([1, 2, 3], np.uint64)
    lists = {"film": MatchedOdds(keys[:2], np.full(2, -np.log(3))), "city": MatchedOdds(keys[1:], np.zeros(2))}
    odds = add_shifts(lists, {"film": np.log([3, 5])})
    assert sigmoid(odds["film"]) == pytest.approx([0.5, 0.625])
    assert sigmoid(odds["city"]) == pytest.approx([0.25, 0.5])


WORDS = ["what", "is", "a", "of", "and", "show", "want", "now", "movie", "book", "two", "watch", "play", "rent", "i"]
WORDS += ["weather", "flight", "hotels", "tonight", "trailer"]
LIKED, DISLIKED = UNSEEN_FILMS[40::2], UNSEEN_FILMS[41::2]


def write_scores(root, liked, disliked, more=()):
    rows = [f"Film,{entry},{score}" for score, entries in ((-0.1, liked), (-9, disliked)) for entry in entries]
    return write_files(root, {"scores.csv": ["list,entry,score", *rows, *more]}) / "scores.csv"


@pytest.fixture
def root(make):
    files = media_files()
    return make(files | {"gazetteers/film.txt": files["gazetteers/film.txt"] + WORDS})


def test_a_good_judge_moves_seen_and_unseen_entries_and_is_reported(root, run):
    liked = SEEN_FILMS[1:] + LIKED
    scores = write_scores(
        root, liked, [SEEN_FILMS[0], *WORDS, *DISLIKED], ["film,Unlisted,0", "song,Help,0", "film,to,"]
    )
    ranking = Workspace(root, scores=scores).ranking("film")
    fit, rank = column(ranking, "fit"), column(ranking, "rank")
    assert fit[SEEN_FILMS[0]] < min(fit[entry] for entry in SEEN_FILMS[1:])
    assert min(fit[entry] for entry in LIKED) > max(fit[entry] for entry in DISLIKED)
    assert max(rank[entry] for entry in LIKED) < min(rank[entry] for entry in DISLIKED)

    report = run("select", root, "--scores", scores, "--json").json
    (film,) = report["scores"]["lists"]
    assert (film["list"], film["scored"], film["compared"]) == (
        "film",
        180,
        ranking["count"].gt(0).sum() - len(EVERYDAY),
    )
    assert film["weight"] > 1
    assert report["scores"]["unknown_lists"] == ["song"]
    assert report["warnings"] == [
        "2 rows of the scores match no entry. The first is 'Unlisted' in 'film', on line 182 of scores.csv."
    ]
    assert (report["files"][-1]["file"], report["files"][-1]["skipped"]) == ("scores/scores.csv", 3)
    assert "agreement" in run("select", root, "--scores", scores).out


def test_an_upside_down_judge_changes_nothing(root, run):
    scores = write_scores(root, WORDS + DISLIKED, SEEN_FILMS + LIKED)
    assert Workspace(root, scores=scores).ranking("film").equals(Workspace(root).ranking("film"))
    assert "If a lower score is better, negate them." in run("select", root, "--scores", scores).err


def test_decisions_give_weight_to_a_judge_that_only_they_agree_with(root):
    workspace = Workspace(root, scores=write_scores(root, LIKED, DISLIKED))

    def lead():
        fit = column(workspace.ranking("film"), "fit")
        return np.mean([fit[entry] for entry in LIKED[20:]]) - np.mean([fit[entry] for entry in DISLIKED[20:]])

    assert abs(lead()) < 0.05
    workspace.decide_many(sheet("film", LIKED[:20], "accept"))
    workspace.decide_many(sheet("film", DISLIKED[:20], "reject"))
    assert lead() > 0.15


def test_without_logs_a_judge_is_compared_with_the_unseen_entries_fit(make):
    root = make({"gazetteers/film.txt": UNSEEN_FILMS + WORDS})
    scores = write_scores(root, UNSEEN_FILMS[1:], [UNSEEN_FILMS[0], *WORDS])
    fit = column(Workspace(root, scores=scores).ranking("film"), "fit")
    assert fit[UNSEEN_FILMS[0]] < min(fit[entry] for entry in UNSEEN_FILMS[1:]) - 0.1


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["films,Up,1"], "has no row that matches an entry. On line 2: There is no list 'films'. Did you mean 'film'?"),
        (["film,Down,1"], "On line 2: The list film has no entry 'Down'."),
        (["film,Up,"], "has no scores."),
    ],
)
def test_scores_that_match_nothing_are_refused(make, run, rows, message):
    root = make({"gazetteers/film.txt": ["Up"]})
    assert message in run("select", root, "--scores", write_scores(root, [], [], rows)).refusal
