"""A class model's scores, against a sum over every segmentation."""

import itertools
import math

import numpy as np
import polars as pl
import pytest

from lexcurate import LanguageModel
from lexcurate.core.progress import silent
from lexcurate.lm.lexicon import readings
from lexcurate.lm.model_file import KEY_DTYPE, VALUE_DTYPE, ModelFile
from lexcurate.lm.word_model import WordModel

LINES = ["play red owls", "is red owls in new red lodge", "the red vel leppelin xqz play", "zed", "thank you red"]


class SlowModel:
    """The same model, from its file's arrays, with dictionaries and no merging or pruning."""

    def __init__(self, file):
        self.lexicon = lexicon = file.description["lexicon"]
        self.tagged = WordModel(file)
        self.plain = WordModel(ModelFile(file.data, lexicon["plain"]))
        words = file.lines(lexicon["words"])
        self.strays = dict(zip(words, file.array(lexicon["strays"], VALUE_DTYPE).tolist(), strict=True))
        self.plain_strays = dict(zip(words, file.array(lexicon["plain_strays"], VALUE_DTYPE).tolist(), strict=True))

        nodes = [(token, ()) for token in lexicon["tokens"].values()]
        for edge in file.array(lexicon["edges"], KEY_DTYPE).tolist():
            token, phrase = nodes[edge // len(words)]
            nodes.append((token, (*phrase, words[edge % len(words)])))
        ending = file.array(lexicon["ending"], VALUE_DTYPE).tolist()
        self.phrases = [(*node, chance) for node, chance in zip(nodes, ending, strict=True) if chance]

    def ways(self, words):
        """Yield the tokens and P(words | tokens) of each way in which a sentence could start with the words."""
        if not words:
            yield [], 1.0
            return
        steps = [(words[0], 1, share_of(words[0], self.tagged, self.strays))]
        for token, phrase, chance in self.phrases:
            if phrase[: len(words)] == words[: len(phrase)]:
                steps.append((token, len(phrase), chance))
        for token, length, chance in steps:
            for tokens, rest in self.ways(words[length:]):
                # A name that runs past the last word is marked, since the sentence cannot end there.
                yield [token, *tokens], chance * rest * (-1 if length > len(words) else 1)

    def token_probabilities(self, line):
        words = tuple(line.split())
        of_prefixes = [1.0]
        for length in range(1, len(words) + 1):
            ways = self.ways(words[:length])
            of_prefixes.append(sum(abs(chance) * self.of_tokens(tokens)[:-1].prod() for tokens, chance in ways))
        whole_ways = [(tokens, chance) for tokens, chance in self.ways(words) if chance > 0]
        of_prefixes.append(sum(chance * self.of_tokens(tokens).prod() for tokens, chance in whole_ways))
        with_names = np.array([after / before for before, after in itertools.pairwise(of_prefixes)])

        shares = [share_of(word, self.plain, self.plain_strays) for word in words]
        plain = np.exp(self.plain.score([line], silent).logs) * [*shares, 1]
        return self.lexicon["plain_weight"] * plain + (1 - self.lexicon["plain_weight"]) * with_names

    def of_tokens(self, tokens):
        return np.exp(self.tagged.score([" ".join(tokens)], silent).logs)


def share_of(word, matrix, strays):
    return 1.0 if word in matrix.word_ids else strays.get(word, 1 - sum(strays.values()))


def assert_equal_to_the_slow_model(model, lines):
    slow = SlowModel(model._file)
    expected = np.concatenate([slow.token_probabilities(line) for line in lines])
    scores = model.token_scores(lines, spell_unknown=False)
    assert np.exp(scores["logprob"].to_numpy()) == pytest.approx(expected, rel=1e-5)
    for token in slow.lexicon["tokens"].values():
        assert sum(chance for of, _, chance in slow.phrases if of == token) == pytest.approx(1)


@pytest.fixture
def no_pruning(monkeypatch):
    monkeypatch.setattr(readings, "MOST_READINGS", math.inf)
    monkeypatch.setattr(readings, "LEAST_WEIGHT", 0)


def test_scores_are_the_sum_over_all_segmentations(class_model, no_pruning):
    assert_equal_to_the_slow_model(class_model, [LINES[0], LINES[3], "new red xqz"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"features": "ngram:2"}, {"features": "ngram:3,tied:1:1-4:0-1", "classes": 4, "is_held_out": True}]
)
def test_so_are_those_of_any_other_kind_of_model(spoken_lines, lexicon, tmp_path, no_pruning, options):
    options = dict(options)
    held_out = spoken_lines[200:] if options.pop("is_held_out", False) else None
    arguments = {"sentences": spoken_lines[:200], "held_out_sentences": held_out, "lexicon": lexicon, **options}
    assert_equal_to_the_slow_model(LanguageModel.train(path=tmp_path / "model", **arguments), LINES)


def test_pruning_changes_little(class_model, request):
    pruned = class_model.sentence_scores(LINES)["logprob"].to_list()
    request.getfixturevalue("no_pruning")
    assert pruned == pytest.approx(class_model.sentence_scores(LINES)["logprob"].to_list(), abs=0.01)


def test_even_the_harshest_pruning_leaves_a_distribution(class_model, monkeypatch):
    monkeypatch.setattr(readings, "MOST_READINGS", 1)
    lines = [f"the red vel {word}" for word in [*class_model.words, "xqz", ""]]
    fourth = class_model.token_scores(lines, spell_unknown=False).group_by("line").agg(pl.col("logprob").get(3))
    assert np.exp(fourth["logprob"].to_numpy()).sum() == pytest.approx(1, abs=1e-5)


def test_a_sentence_scores_the_same_in_any_company(class_model):
    together = class_model.sentence_scores(["", *LINES])["logprob"].to_list()
    assert together == pytest.approx([class_model.score([line])["logprob"] for line in LINES])
    assert class_model.token_scores([""]).is_empty()
