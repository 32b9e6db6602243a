"""From n-best lists in any form to lists with their references, and with scores of which the higher is the better."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of, offsets_within, reduce_segments
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError, error_at, unclear_at
from lexcurate.lm.arguments import BestScore, NBestLists, PathLike
from lexcurate.lm.corpus import LONGEST_SENTENCE
from lexcurate.lm.rescoring.json_lists import lists_of_objects, read_json_lists
from lexcurate.lm.rescoring.kaldi_files import read_kaldi_lists, read_references
from lexcurate.lm.rescoring.lists import Hypothesis, NBestList
from lexcurate.lm.rescoring.table_lists import read_table_lists, separator_of_header
from lexcurate.sources.file_names import suffix
from lexcurate.sources.lines import read_start

ScoreKind = Literal["score", "probability", "rank"]

_LINES_ABOVE_A_HEADER = 5
_LARGEST_SCORE = 1e30
"""A beam search gives a hopeless hypothesis minus infinity, which is cut to this size so that it can be weighted."""


class Inputs(NamedTuple):
    """Some lists, and the Kaldi files that go with them."""

    lists: NBestLists | None
    references: PathLike | None
    costs: PathLike | None


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    encoding: str
    score_field: str | None
    best_score: BestScore | None


@dataclass(frozen=True)
class NBestSet:
    """The lists of one file. An array has a value for each hypothesis, list after list."""

    path: Path
    lists: list[NBestList]
    offsets: Array
    scores: Array
    """The higher, the better. A probability is given as its logarithm, and rank r as the probability 1 / r."""
    score_kind: ScoreKind
    warnings: list[str]

    @property
    def texts(self) -> list[str]:
        return [hypothesis.text for nbest in self.lists for hypothesis in nbest.hypotheses]


def read_nbest(inputs: Inputs, name: str, options: ReadingOptions) -> NBestSet:
    """Return some lists, with the references and costs that other files hold. Lists in memory go by `name`."""
    given, references, _ = inputs
    costs = None if inputs.costs is None else Path(inputs.costs)
    if given is None:
        raise LexcurateError("Held-out references and costs need the lists that they belong to. Add --held-out.")
    if isinstance(given, str | os.PathLike):
        path = Path(given)
        lists = _read_file(path, costs, options)
    else:
        path = Path(name)
        _refuse_costs(path, costs)
        lists = lists_of_objects(path, ((None, fields) for fields in given), options.score_field)
    _require_distinct_ids(path, lists)
    _refuse_long_hypotheses(path, lists)

    warnings = [] if references is None else _add_references(lists, Path(references), options.encoding)
    for nbest in lists:
        nbest.hypotheses = nbest.hypotheses or [Hypothesis("")]  # The recogniser heard nothing.
    offsets = offsets_of(np.array([len(nbest.hypotheses) for nbest in lists]))
    scores, kind = _comparable_scores(path, lists, offsets, options, warnings)
    return NBestSet(path, lists, offsets, scores, kind, warnings)


def _read_file(path: Path, costs: Path | None, options: ReadingOptions) -> list[NBestList]:
    if path.exists() and not path.is_file():
        raise error_at(path, None, "is a folder or a pipe. Name a file of n-best lists.")
    first_lines = [line.strip() for line in read_start(path, options.encoding) if line.strip()]
    if not first_lines:
        return []
    if first_lines[0].startswith("[") or any(line.startswith("{") for line in first_lines[:_LINES_ABOVE_A_HEADER]):
        _refuse_costs(path, costs)
        return read_json_lists(path, options.encoding, options.score_field)
    if any(map(separator_of_header, first_lines[:_LINES_ABOVE_A_HEADER])):
        _refuse_costs(path, costs)
        return read_table_lists(path, options.encoding, options.score_field)
    has_cells = first_lines[0].count("\t") > 1 or any(separator in first_lines[0].split()[0] for separator in ",;")
    if has_cells or suffix(path) == ".csv":
        raise unclear_at(path, None, "has no header that names its columns. Add one such as id,text,score.")
    return read_kaldi_lists(path, options.encoding, costs)


def _refuse_costs(path: Path, costs: Path | None) -> None:
    if costs is not None:
        raise error_at(costs, None, f"can go only with Kaldi's text. Put the costs in {path}, in a field named cost.")


def _require_distinct_ids(path: Path, lists: list[NBestList]) -> None:
    if not lists:
        raise error_at(path, None, "has no n-best lists.")
    ids = set()
    for nbest in lists:
        if nbest.id in ids:
            raise error_at(path, nbest.line, f"has the id {nbest.id!r} a second time. Give each utterance its own.")
        ids.add(nbest.id)


def _refuse_long_hypotheses(path: Path, lists: list[NBestList]) -> None:
    for nbest in lists:
        if any(hypothesis.text.count(" ") >= LONGEST_SENTENCE for hypothesis in nbest.hypotheses):
            problem = f"a hypothesis of {nbest.id!r} has over {LONGEST_SENTENCE:,} words."
            raise error_at(path, nbest.line, f"{problem} Cut the recording into utterances.")


def _add_references(lists: list[NBestList], path: Path, encoding: str) -> list[str]:
    """Give the lists their references from a file, in place of any of their own. Return the warnings."""
    references = read_references(path, encoding)
    unused = len(references.keys() - {nbest.id for nbest in lists})
    if unused == len(references):
        raise error_at(path, None, f"has none of the lists' ids, such as {lists[0].id!r}. Give lines of `ID WORDS`.")
    for nbest in lists:
        nbest.reference = references.get(nbest.id, nbest.reference)
    return [f"{path} has {counted(unused, 'reference')} with no list, which no error rate counts."] if unused else []


def _comparable_scores(
    path: Path, lists: list[NBestList], offsets: Array, options: ReadingOptions, warnings: list[str]
) -> tuple[Array, ScoreKind]:
    hypotheses = [hypothesis for nbest in lists for hypothesis in nbest.hypotheses]
    scores = np.array([hypothesis.score for hypothesis in hypotheses], float)
    is_missing = np.isnan(scores)
    if is_missing.all() and options.score_field is not None:
        raise error_at(path, None, f"has no scores in a field named {options.score_field!r}.")

    lengths = np.diff(offsets)
    lacking = int((is_missing & np.repeat(lengths > 1, lengths)).sum())  # A lone hypothesis needs no score.
    if lacking and not is_missing.all():
        warnings.append(f"{path} has no score for {counted(lacking, 'hypothesis', 'hypotheses')}, so all go by rank.")
    if lacking or is_missing.all():
        return -np.log1p(offsets_within(lengths)), "rank"

    names = {str(hypothesis.score_name) for hypothesis in hypotheses if hypothesis.score is not None}
    if len(names) > 1:
        raise error_at(path, None, f"has scores named {' and '.join(sorted(names))}. Give all of them one name.")
    is_cost = "cost" in names.pop().lower()
    best_score = options.best_score or ("low" if is_cost else "high")
    scores = np.where(is_missing, 0, scores if best_score == "high" else -scores)
    _refuse_infinitely_good(path, lists, offsets, scores)
    scores = np.maximum(scores, -_LARGEST_SCORE)
    _check_order(path, scores, offsets, best_score, options, warnings)

    if scores.min() >= 0 and 0 < scores.max() <= 1:
        floor = scores[scores > 0].min() / 2  # Zero has no logarithm.
        return np.log(np.maximum(scores, floor)), "probability"
    return scores, "score"


def _refuse_infinitely_good(path: Path, lists: list[NBestList], offsets: Array, scores: Array) -> None:
    is_too_good = reduce_segments(np.maximum, scores, offsets) > _LARGEST_SCORE
    if is_too_good.any():
        nbest = lists[is_too_good.argmax()]
        problem = f"a hypothesis of {nbest.id!r} has an infinitely good score."
        raise error_at(path, nbest.line, f"{problem} Give it a number such as -12.5.")


def _check_order(
    path: Path, scores: Array, offsets: Array, best_score: BestScore, options: ReadingOptions, warnings: list[str]
) -> None:
    """Lists come best first. Refuse scores that say the opposite, and warn of those that say something else."""
    firsts = scores[offsets[:-1]]
    highest = reduce_segments(np.maximum, scores, offsets)
    lowest = reduce_segments(np.minimum, scores, offsets)
    differ = highest > lowest
    if 2 * np.sum(firsts[differ] < highest[differ]) <= differ.sum():
        return
    if options.best_score is None and 2 * np.sum(firsts[differ] == lowest[differ]) > differ.sum():
        other = "low" if best_score == "high" else "high"
        problem = f"most lists start with their {other}est score. If that is the best, add --best-score {other}."
        raise unclear_at(path, None, f"{problem} If it is not, add --best-score {best_score}.")
    warnings.append(f"In {path}, most lists do not start with their best score. The first pass is still the first.")
