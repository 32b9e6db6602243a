"""SNM beside KenLM's 5-gram, on the same text, under pyctcdecode's search over what wav2vec2 has heard.

In the first pass, the search loads each model as ARPA, with its own default weights. In rescoring, each model reorders
the n-best lists of a search that had no model, with weights that are fitted on the lists of other sentences.
"""

import json
import random
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.costs import lexcurate
from benchmarks.speech.acoustics import LABELS
from benchmarks.speech.error_rates import word_errors
from benchmarks.speech.sentences import Utterance, as_said
from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.lm.rescoring.weights import best_of_each, fit_weights

N_BEST = 100
_HELD_OUT_SHARE = 0.1
_PRUNING = {"beam_width": N_BEST, "beam_prune_logp": -20, "token_min_logp": -8}
"""Wider than pyctcdecode's defaults, under which wav2vec2 is too sure of itself to leave many hypotheses."""
_APOSTROPHE = LABELS.index("'")


class NBest(NamedTuple):
    """A sentence, and a search's hypotheses for it with their scores, the best first."""

    reference: str
    scores: dict[str, float]


class Models:
    """The language models of one text, as files in `folder`."""

    def __init__(self, sentences: Sequence[str], folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        shuffled = random.Random(0).sample(sentences, len(sentences))
        held_out_count = int(len(shuffled) * _HELD_OUT_SHARE)
        self._whole = _write_lines(folder / "whole.txt", shuffled)
        self._held_out = _write_lines(folder / "held-out.txt", shuffled[:held_out_count])
        self._counted = _write_lines(folder / "counted.txt", shuffled[held_out_count:])

    def kenlm(self, kenlm_programs: Path) -> Path:
        """Train KenLM's 5-gram, and return its ARPA file."""
        arpa = self._folder / "kenlm.arpa"
        files = ["--text", self._whole, "--arpa", arpa, "-T", self._folder]
        subprocess.run([kenlm_programs / "lmplz", "-o", "5", "-S", "100M", *files], check=True, capture_output=True)
        return arpa

    def snm(self) -> Path:
        """Train `snm5` with the command's defaults, and return its model file."""
        model = self._folder / "plain.snm"
        lexcurate("lm", "train", self._whole, "--model", model)
        return model

    def snm_with_lexicon(self, lexicon: Path) -> Path:
        """Train a class model, which holds out a part of the same text, and return its model file."""
        model = self._folder / "classes.snm"
        lexcurate("lm", "train", self._counted, "--held-out", self._held_out, "--lexicon", lexicon, "--model", model)
        return model


def as_arpa(model: Path) -> Path:
    arpa = model.with_suffix(".arpa")
    lexcurate("lm", "export", model, "--arpa", arpa)
    return arpa


def first_pass(heard: Sequence[Array], arpa: Path) -> list[str]:
    """Return the best hypothesis for each sentence, from a search that has a language model."""
    decoder = _decoder(arpa)
    transcripts = [decoder.decode(_without_apostrophes(frames), **_PRUNING) for frames in heard]
    decoder.cleanup()
    return transcripts


def n_best_lists(utterances: Sequence[Utterance], heard: Sequence[Array]) -> list[NBest]:
    """Return the hypotheses for each sentence, from a search that has no language model."""
    decoder = _decoder(None)
    lists = []
    for utterance, frames in zip(utterances, heard, strict=True):
        beams = decoder.decode_beams(_without_apostrophes(frames), **_PRUNING)
        scores: dict[str, float] = {}
        for text, *_, score in beams:
            scores.setdefault(as_said(text), float(score))
        lists.append(NBest(utterance.text, scores))
    return lists


def rescored_by_snm(model: Path, lists: Sequence[NBest], held_out: Sequence[NBest]) -> list[str]:
    """Return what `lexcurate lm rescore` picks from each list. It is not shown their references."""
    test_file = _write_lists(model.with_suffix(".test.jsonl"), lists, with_references=False)
    held_out_file = _write_lists(model.with_suffix(".held-out.jsonl"), held_out, with_references=True)
    report = json.loads(lexcurate("lm", "rescore", model, test_file, "--held-out", held_out_file, "--json").output)
    return [utterance["hypotheses"][0]["text"] for utterance in report["utterances"]]


def rescored_by_kenlm(arpa: Path, lists: Sequence[NBest], held_out: Sequence[NBest]) -> list[str]:
    """Return what KenLM picks from each list, with its weights fitted as `lm rescore` fits SNM's."""
    import kenlm

    model = kenlm.Model(str(arpa))

    def features_of(text: str, score: float) -> list[float]:
        # KenLM has one probability for all unknown words. Their letters give it a cost for spelling, as SNM has.
        unknown = [word for word in text.split() if word not in model]
        return [score, model.score(text), len(text.split()), len(unknown), sum(map(len, unknown))]

    def table(some_lists: Sequence[NBest]) -> tuple[Array, Array]:
        features = [features_of(*hypothesis) for n_best in some_lists for hypothesis in n_best.scores.items()]
        return np.array(features), offsets_of(np.array([len(n_best.scores) for n_best in some_lists]))

    features, offsets = table(held_out)
    errors = [word_errors(n_best.reference, text) for n_best in held_out for text in n_best.scores]
    weights = fit_weights(features, np.array(errors), offsets)

    features, offsets = table(lists)
    texts = [text for n_best in lists for text in n_best.scores]
    return [texts[index] for index in best_of_each(features @ weights, offsets)]


def _decoder(arpa: Path | None):
    from pyctcdecode import build_ctcdecoder

    labels = [label for label in LABELS if label != "'"]
    if arpa is None:
        return build_ctcdecoder(labels)
    return build_ctcdecoder(labels, str(arpa))


def _without_apostrophes(frames: Array) -> Array:
    """Count an apostrophe as a blank, since the models' text has none."""
    merged = np.delete(frames, _APOSTROPHE, axis=1)
    merged[:, 0] = np.logaddexp(frames[:, 0], frames[:, _APOSTROPHE])
    return merged


def _write_lists(path: Path, lists: Sequence[NBest], with_references: bool) -> Path:
    lines = []
    for number, n_best in enumerate(lists):
        hypotheses = [{"text": text, "score": score} for text, score in n_best.scores.items()]
        reference = {"reference": n_best.reference} if with_references else {}
        lines.append(json.dumps({"id": str(number), "hypotheses": hypotheses, **reference}))
    return _write_lines(path, lines)


def _write_lines(path: Path, lines: Sequence[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path
