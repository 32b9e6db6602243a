"""From n-best lists to the same lists reordered: weigh each hypothesis's features, and measure the result."""

import math
import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.lm.rescoring.error_rates import NO_REFERENCE, error_rates, word_errors
from lexcurate.lm.rescoring.features import FEATURES, Scorer, model_features
from lexcurate.lm.rescoring.reader import Inputs, NBestSet, ReadingOptions, read_nbest
from lexcurate.lm.rescoring.weights import best_first, fit_weights

DEFAULT_WEIGHTS = {"recogniser": 1.0, "model": 0.5, "words": 1.5, "unknown": 0.0}
"""pyctcdecode's defaults, for scores that are natural log probabilities. The words' bonus offsets their cost."""
_FEWEST_TELLING_LISTS = 30
_MOST_UNKNOWN_SHARE = 0.3
_LARGEST_WEIGHT = 1e100


def rescore(
    scorer: Scorer,
    inputs: Inputs,
    held_out_inputs: Inputs,
    given_weights: Mapping[str, float] | None,
    options: ReadingOptions,
) -> dict[str, Any]:
    """Return the report that `LanguageModel.rescore` describes."""
    has_held_out = any(given is not None for given in held_out_inputs)
    if has_held_out and given_weights:
        raise LexcurateError("Give either weights, or held-out lists to fit them on.")
    weights = _checked_weights(given_weights or {})
    weights_from = "given" if given_weights else "default"
    nbest = read_nbest(inputs, "nbest", options)
    held_out = read_nbest(held_out_inputs, "held_out", options) if has_held_out else None
    sets = [nbest] if held_out is None else [nbest, held_out]

    # In one call, so that a word is spelled alike in both sets.
    of_model = model_features(scorer, [text for lists in sets for text in lists.texts])
    all_features = np.column_stack([np.concatenate([lists.scores for lists in sets]), of_model])
    features, held_out_features = np.split(all_features, [len(nbest.scores)])

    warnings = [warning for lists in sets for warning in lists.warnings] + _warnings(nbest, features)
    if held_out is not None:
        warnings += _check_held_out(nbest, held_out)
        weights = _fitted_weights(held_out, held_out_features, warnings)
        weights_from = "held-out"

    totals = features @ weights
    errors = word_errors(nbest.lists)
    return {
        "weights": dict(zip(FEATURES, weights.tolist(), strict=True)),
        "weights_from": weights_from,
        "scores": nbest.score_kind,
        "error_rates": error_rates(nbest.lists, errors, nbest.offsets, totals),
        "warnings": list(dict.fromkeys(warnings)),
        "utterances": _reordered(nbest, features, totals, errors),
    }


def _checked_weights(given: Mapping[str, float]) -> Array:
    for name, weight in given.items():
        if name not in FEATURES:
            raise LexcurateError(f"There is no weight {name!r}. The weights: {', '.join(FEATURES)}.")
        if not isinstance(weight, numbers.Real) or not math.fabs(weight) < _LARGEST_WEIGHT:
            raise LexcurateError(f"The weight of {name} must be a finite number.")
    return np.array([given.get(name, DEFAULT_WEIGHTS[name]) for name in FEATURES], float)


def _warnings(nbest: NBestSet, features: Array) -> list[str]:
    warnings = []
    _, _, words, unknown = features.sum(axis=0)
    if not words:
        warnings.append(f"Every hypothesis of {nbest.path} is empty.")
    if unknown > _MOST_UNKNOWN_SHARE * words:
        problem = f"The model does not know {unknown / words:.0%} of the hypotheses' words."
        warnings.append(f"{problem} Check that its text is in their language, and is split into words as they are.")
    if len(features) == len(nbest.lists):
        warnings.append(f"Each list of {nbest.path} has one hypothesis, so there is nothing to reorder.")

    lacking = sum(utterance.reference is None for utterance in nbest.lists)
    if 0 < lacking < len(nbest.lists):
        warnings.append(f"The error rates leave out {counted(lacking, 'utterance')} with no reference.")
    return warnings


def _check_held_out(nbest: NBestSet, held_out: NBestSet) -> list[str]:
    """Refuse lists whose weights would not carry over, and return the warnings."""
    if held_out.score_kind != nbest.score_kind:
        problem = f"goes by {held_out.score_kind}, and {nbest.path} by {nbest.score_kind}."
        raise error_at(held_out.path, None, f"{problem} Give both the same kind of score.")
    seen = {(utterance.id, *utterance.hypotheses) for utterance in held_out.lists}
    shared = sum((utterance.id, *utterance.hypotheses) in seen for utterance in nbest.lists)
    return [f"The held-out lists include {shared:,} of those rescored, which flatters the result."] if shared else []


def _fitted_weights(held_out: NBestSet, features: Array, warnings: list[str]) -> Array:
    errors = word_errors(held_out.lists)
    if np.all(errors == NO_REFERENCE):
        raise error_at(held_out.path, None, "has no references. Add them to it, or give --held-out-references.")

    # A list tells nothing if all its hypotheses are equally wrong, as they seem to be where it has no reference.
    starts = held_out.offsets[:-1]
    is_telling = np.maximum.reduceat(errors, starts) > np.minimum.reduceat(errors, starts)
    if not is_telling.any():
        raise error_at(held_out.path, None, "has no list in which one hypothesis is better. Give more or longer lists.")
    if is_telling.sum() < _FEWEST_TELLING_LISTS:
        warnings.append(f"The weights rest on only {counted(is_telling.sum(), 'list')}. Give a few hundred.")

    lengths = np.diff(held_out.offsets)
    is_used = np.repeat(is_telling, lengths)
    weights = fit_weights(features[is_used], errors[is_used], offsets_of(lengths[is_telling]))
    # Only the ratios matter. Make the recogniser's weight 1 in size or, if it is zero, the largest of the others.
    scale = abs(weights[0]) or np.abs(weights).max()
    return weights / scale if scale else weights


def _reordered(nbest: NBestSet, features: Array, totals: Array, errors: Array) -> list[dict[str, Any]]:
    in_order = best_first(totals, nbest.offsets).tolist()
    utterances = []
    for utterance, start in zip(nbest.lists, nbest.offsets.tolist(), strict=False):
        hypotheses = []
        for index in in_order[start : start + len(utterance.hypotheses)]:
            hypothesis = utterance.hypotheses[index - start]
            _, model_logprob, words, unknown = features[index].tolist()
            hypotheses.append(
                {
                    "text": hypothesis.text,
                    "total": float(totals[index]),
                    "first_pass_rank": index - start + 1,
                    "score": None if hypothesis.score in (math.inf, -math.inf) else hypothesis.score,  # As JSON needs.
                    "model": model_logprob,
                    "words": int(words),
                    "unknown": int(unknown),
                    "errors": None if utterance.reference is None else int(errors[index]),
                }
            )
        utterances.append({"id": utterance.id, "reference": utterance.reference, "hypotheses": hypotheses})
    return utterances
