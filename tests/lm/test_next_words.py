"""The next word's distribution and random sentences, for every kind of model."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

from lexcurate import LanguageModel, LexcurateError

KINDS = {
    "skip-grams and gates": {"features": "snm5-skip", "held_out": "dev"},
    "clusters and tags": {"features": "ngram:3", "classes": 5, "corpus_tags": True, "held_out": "dev"},
    "across sentences": {"features": "ngram:2,tied:1:2-9:0", "across_sentences": True},
    "no context": {"features": "ngram:1"},
    "a lexicon with the rest": {"features": "ngram:3", "classes": 5, "corpus_tags": True, "lexicon": True},
}


@pytest.fixture(
    scope="module", params=["plain", "lexicon", *(pytest.param(kind, marks=pytest.mark.slow) for kind in KINDS)]
)
def model(request, texts, lexicon, model_path, tmp_path_factory):
    if request.param == "plain":
        return LanguageModel.load(model_path)
    if request.param == "lexicon":
        return request.getfixturevalue("class_model")
    options = dict(KINDS[request.param])
    options["held_out"] = texts.get(options.get("held_out"))
    options["lexicon"] = lexicon if options.get("lexicon") else None
    return LanguageModel.train([texts["music"], texts["food"]], tmp_path_factory.mktemp("kind") / "model", **options)


@pytest.mark.parametrize("history", [["play"], ["song please", "is the xqz a very very big red"]])
def test_the_distribution_sums_to_one_and_agrees_with_the_scores(model, history):
    table = model.next_words(history)
    assert table["probability"].sum() == pytest.approx(1, abs=1e-5)
    assert table["probability"].is_sorted(descending=True)
    assert sorted(table["token"].drop_nulls()) == sorted(model.words)

    *earlier, last = history
    words = table.select(pl.when("oov").then(pl.lit("qqq")).otherwise("token").fill_null("")).to_series()
    documents = [line for word in words for line in (*earlier, f"{last} {word}", "")]
    scores = model.token_scores(documents, spell_unknown=False).filter(
        pl.col("line") % (len(history) + 1) == len(history)
    )
    of_next = scores.group_by("line", maintain_order=True).agg(pl.col("logprob").get(len(last.split())))
    assert table["logprob"].to_numpy() == pytest.approx(of_next["logprob"].to_numpy(), abs=1e-5)


def test_samples_follow_the_distribution_of_the_known_words(model):
    def known_words_after(history):
        table = model.next_words(history).filter(~pl.col("oov"), pl.col("token").is_not_null() | bool(history))
        return dict(zip(table["token"], table["probability"] / table["probability"].sum(), strict=True))

    samples = [sentence.split() for sentence in model.sample(3000, max_words=3)]
    assert {word for words in samples for word in words} <= set(model.words)
    prefix = []
    for _ in range(3):
        counts = Counter([*words, None][len(prefix)] for words in samples if words[: len(prefix)] == prefix)
        chances = known_words_after(" ".join(prefix))
        expected = np.array(list(chances.values())) * counts.total()
        assert (abs([counts[word] for word in chances] - expected) < 4 * np.sqrt(expected) + 3).all()
        prefix.append(max(filter(None, counts), key=counts.get))


def test_a_seed_decides_the_sample(model):
    assert model.sample(5, seed=1) == model.sample(5, seed=np.int64(1)) != model.sample(5, seed=2)
    assert model.sample(0) == []


@pytest.mark.parametrize(("name", "value"), [("count", -1), ("count", 10**9), ("seed", -1), ("max_words", 0)])
def test_a_sample_names_an_argument_that_is_out_of_range(model_path, name, value):
    with pytest.raises(LexcurateError, match=f"^{name} must be"):
        LanguageModel.load(model_path).sample(**{name: value})
