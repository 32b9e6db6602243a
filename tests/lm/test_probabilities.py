"""The model is a distribution, is the one that the formulas define, and does not depend on how it was counted."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from lexcurate import LanguageModel
from lexcurate.algorithms.snm import metafeatures
from lexcurate.lm import corpus, tables
from lexcurate.lm.model_file import ModelWriter
from lexcurate.lm.templates import parse_templates
from lexcurate.lm.training import block_counter, fitters, stored_text
from lexcurate.lm.training.fitters import HeldOutFitter, LeaveOneOutFitter
from lexcurate.lm.training.memory_plan import MemoryPlan
from lexcurate.runtime.threads import limit_threads

VARIANTS = [
    {},
    {"features": "snm5-skip"},
    {"features": "snm10-skip", "across_sentences": True},
    {"features": "tied:2:1-4:0-1", "table_size": 7},
    {"classes": 5},
    {"corpus_tags": True},
    {"features": "ngram:3,tied:1:1-5:0-1", "classes": 5, "corpus_tags": True, "across_sentences": True},
]


def train(texts, path, held_out=False, **options):
    return LanguageModel.train(
        [texts["music"], texts["food"]], path, held_out=texts["dev"] if held_out else None, **options
    )


@pytest.mark.parametrize("held_out", [False, True])
@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_probabilities_sum_to_one(texts, tmp_path, options, held_out):
    model = train(texts, tmp_path / "model", held_out, **options)
    for history in ["is", "play the very very big song for", "never seen the"]:
        outcomes = [*model.words, "unheard-of", ""]
        scores = model.token_scores(line for word in outcomes for line in ("tune please", f"{history} {word}", ""))
        second = scores.filter(scores["line"] % 3 == 2).group_by("line").agg("logprob")["logprob"]
        chances = np.exp(second.list.get(len(history.split())).to_numpy())
        assert len(chances) == len(outcomes) and chances.min() > 0
        assert chances.sum() == pytest.approx(1, abs=1e-5)


def plain_events(lines, templates, across_sentences):
    """Each token, and the set of features that its history fires."""
    history = ["<edge>"]
    for line in lines:
        if not (across_sentences and line):
            history = ["<edge>"]
        if not line:
            continue
        for word in [*line.split(), "<edge>"]:
            fired = set()
            for number, (remote, first_skip, last_skip, adjacent) in enumerate(templates):
                for skip in range(first_skip, last_skip + 1):
                    if (start := len(history) - adjacent - skip - remote) >= 0:
                        fired.add((number, *history[start : start + remote], *history[len(history) - adjacent :]))
            yield word, fired
            history.append(word)


@pytest.mark.parametrize("across_sentences", [False, True])
@pytest.mark.parametrize("features", ["snm5", "snm5-skip", "snm10-skip"])
def test_fast_path_equals_dictionaries(texts, tmp_path, monkeypatch, features, across_sentences):
    weights = np.random.default_rng(0).normal(0, 0.3, 512).astype(np.float32)
    masks = metafeatures.BASIC[0]  # Template and counts: the meta-features that need no word numbers or hashes.
    monkeypatch.setattr(metafeatures, "BASIC", (masks,))
    monkeypatch.setattr(LeaveOneOutFitter, "fit", lambda *_: weights)
    monkeypatch.setattr(corpus, "_BATCH_LINES", 7)
    model = LanguageModel.train(
        texts["music"], tmp_path / "model", features=features, across_sentences=across_sentences
    )

    templates = parse_templates(features)
    rows = defaultdict(Counter)
    for word, fired in plain_events(texts["music"].read_text().splitlines(), templates, across_sentences):
        for feature in fired:
            rows[feature][word] += 1
    rows[0,]["<unknown>"] = list(rows[0,].values()).count(1)

    def value(feature, count):
        total = rows[feature].total()
        code = feature[0] | int(2 * math.log2(total)) << 10 | int(2 * math.log2(count)) << 16
        adjustment = sum(weights[metafeatures.weight_index(code, mask, 512)] for mask in masks)
        return math.exp(adjustment) * count / total

    lines = texts["test"].read_text().splitlines()[:12]
    expected = []
    for word, fired in plain_events(lines, templates, across_sentences):
        target = word if word in rows[0,] else "<unknown>"
        numerator = sum(value(feature, rows[feature][target]) for feature in fired if target in rows[feature])
        denominator = sum(value(feature, count) for feature in fired for count in rows[feature].values())
        expected.append(math.log(numerator / denominator))
    scores = model.token_scores(lines)
    assert scores["oov"].any()
    assert scores["logprob"].to_list() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("held_out", [False, True])
def test_many_small_tasks_on_disk_give_the_same_model(texts, tmp_path, monkeypatch, held_out):
    monkeypatch.setattr(tables, "PARTITION_EVENTS", 500)
    monkeypatch.setattr(fitters, "SAMPLE_EVENTS", 20_000)
    options = {"features": "ngram:3,tied:1:1-5:0", "corpus_tags": True, "across_sentences": True}
    train(texts, tmp_path / "whole", held_out, **options)
    for name, events in {"SCATTER": 900, "COUNT": 1200, "MERGE": 400, "WAVE": 1}.items():
        monkeypatch.setattr(block_counter, f"{name}_EVENTS", events)
    monkeypatch.setattr(stored_text, "CHUNK_TOKENS", 700)
    monkeypatch.setattr("lexcurate.sources.lines.BATCH_BYTES", 1000)
    monkeypatch.setattr(MemoryPlan, "counts_fit_in_memory", lambda *_: False)
    with limit_threads(1):
        train(texts, tmp_path / "split", held_out, **options)
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "split").read_bytes()


@pytest.mark.parametrize("fitter", [LeaveOneOutFitter, HeldOutFitter])
@pytest.mark.parametrize("options", [{}, {"classes": 5, "corpus_tags": True}], ids=str)
def test_fitting_on_a_sample_beats_relative_frequencies(texts, tmp_path, monkeypatch, fitter, options):
    monkeypatch.setattr(fitters, "SAMPLE_EVENTS", 8_000)
    fitted = train(texts, tmp_path / "fitted", fitter is HeldOutFitter, **options)
    monkeypatch.setattr(fitter, "fit", lambda *_: np.zeros(1, np.float32))
    plain = train(texts, tmp_path / "plain", fitter is HeldOutFitter, **options)
    assert fitted.score(texts["test"])["perplexity"] < plain.score(texts["test"])["perplexity"]


def test_corpus_tags_adapt_to_the_held_out_text(texts, tmp_path):
    pooled = train(texts, tmp_path / "pooled", held_out=True)
    tagged = train(texts, tmp_path / "tagged", held_out=True, corpus_tags=True)
    assert tagged.score(texts["test"])["perplexity"] < pooled.score(texts["test"])["perplexity"]


def test_skip_grams_see_past_a_gap(texts, tmp_path):
    bigram = train(texts, tmp_path / "bigram", held_out=True, features="ngram:2")
    skipping = train(texts, tmp_path / "skipping", held_out=True, features="ngram:2,tied:1:1-6:1")
    assert skipping.score(texts["test"])["perplexity"] < 0.95 * bigram.score(texts["test"])["perplexity"]


def test_an_interrupted_run_leaves_the_old_model(texts, model_path, tmp_path, monkeypatch):
    old_model = model_path.read_bytes()
    (tmp_path / "model").write_bytes(old_model)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ModelWriter, "finish", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(texts, tmp_path / "model")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old_model]
