"""Kaldi's text files, in which a line is a key and then words or a number. A hypothesis's key is `ID-RANK`."""

import itertools
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from lexcurate.core.errors import error_at, unclear_at
from lexcurate.lm.rescoring.lists import Hypothesis, Location, NBestList, in_rank_order, parse_score
from lexcurate.sources.lines import BYTE_ORDER_MARK, iter_lines

_RANKED_KEY = re.compile(r"(?P<id>.+)-(?P<rank>0|[1-9][0-9]{0,8})")
_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?")
_OTHER_FORMS = "or give a table with a header such as id,text,score"


class _Entry(NamedTuple):
    line: int
    key: str
    text: str


def read_kaldi_lists(path: Path, encoding: str, costs_path: Path | None) -> list[NBestList]:
    """Return the lists of a file whose keys are `ID-RANK`, or are each utterance's id again and again."""
    entries = _entries(path, encoding)
    _refuse_columns_of_numbers(path, entries)
    has_repeated_keys = len({entry.key for entry in entries}) < len(entries)
    if has_repeated_keys and costs_path is not None:
        raise error_at(path, None, "repeats its keys, so no cost can be matched to a line. Name each as ID-RANK.")
    costs = None if costs_path is None else _by_key(costs_path, encoding)

    lists: dict[str, NBestList] = {}
    ranked: dict[str, list[tuple[int, Hypothesis]]] = defaultdict(list)
    for line, key, text in entries:
        utterance, rank = (key, line) if has_repeated_keys else _split_key(key, Location(path, line))
        hypothesis = Hypothesis(text)
        if costs_path is not None and costs is not None:
            if key not in costs:
                raise error_at(costs_path, None, f"has no cost for {key!r}. Give a line `ID-RANK COST` for each.")
            hypothesis = Hypothesis(text, parse_score(costs[key].text, Location(costs_path, costs[key].line)), "cost")
        lists.setdefault(utterance, NBestList(utterance, line))
        ranked[utterance].append((rank, hypothesis))

    for nbest in lists.values():
        location = Location(path, nbest.line)
        if not has_repeated_keys and min(rank for rank, _ in ranked[nbest.id]) > 1:
            raise location.error(f"has no {nbest.id}-1, so its keys are not ID-RANK. Add the ranks, {_OTHER_FORMS}.")
        nbest.hypotheses = in_rank_order(ranked[nbest.id], nbest.id, location)
    if has_repeated_keys:
        _refuse_repeated_ranks(path, lists)
        _require_ids_together(path, entries)
    return list(lists.values())


def read_references(path: Path, encoding: str) -> dict[str, str]:
    return {key: entry.text for key, entry in _by_key(path, encoding).items()}


def _entries(path: Path, encoding: str) -> list[_Entry]:
    entries = []
    for line, text in iter_lines(path, encoding):
        if words := text.removeprefix(BYTE_ORDER_MARK).split():
            entries.append(_Entry(line, words[0], " ".join(words[1:])))
    return entries


def _by_key(path: Path, encoding: str) -> dict[str, _Entry]:
    by_key: dict[str, _Entry] = {}
    for entry in _entries(path, encoding):
        if by_key.setdefault(entry.key, entry).text != entry.text:
            raise error_at(path, entry.line, f"has {entry.key!r} a second time. Start each line with an id of its own.")
    return by_key


def _split_key(key: str, location: Location) -> tuple[str, int]:
    match = _RANKED_KEY.fullmatch(key)
    if not match:
        raise location.error(
            f"starts with {key[:40]!r}, which is not ID-RANK. Start with one such as utt7-1, {_OTHER_FORMS}."
        )
    return match["id"], int(match["rank"])


def _refuse_repeated_ranks(path: Path, lists: dict[str, NBestList]) -> None:
    """Refuse a file of `ID-RANK` keys in which some repeat, which would seem to be an utterance for each key."""
    lone_keys = {key for key, nbest in lists.items() if len(nbest.hypotheses) == 1}
    if 2 * len(lone_keys) < len(lists):
        return
    for key, nbest in lists.items():
        if key not in lone_keys and _RANKED_KEY.fullmatch(key):
            problem = f"has {key!r} more than once, which may be an id or ID-RANK."
            raise unclear_at(path, nbest.line, f"{problem} Remove the repeats, {_OTHER_FORMS}.")


def _require_ids_together(path: Path, entries: list[_Entry]) -> None:
    """Refuse sentences with no ids, whose first words would otherwise be taken for them."""
    finished_keys = set()
    for previous, entry in itertools.pairwise(entries):
        if entry.key in finished_keys:
            problem = f"starts with {entry.key[:40]!r} again, after other lines."
            raise error_at(path, entry.line, f"{problem} Give lines of `ID WORDS`, with an utterance's together.")
        if entry.key != previous.key:
            finished_keys.add(previous.key)


def _refuse_columns_of_numbers(path: Path, entries: list[_Entry]) -> None:
    """Refuse a table with no header, or words that are still numbers, which would otherwise be scored as text."""
    texts = [entry.text.split() for entry in entries if entry.text]
    for end, name in [(0, "starts"), (-1, "ends")]:
        if len(texts) > 1 and all(_NUMBER.fullmatch(words[end]) for words in texts):
            problem = f"every hypothesis {name} with a number, which may be a score, a rank or a word's id."
            raise unclear_at(path, None, f"{problem} Give the words alone, {_OTHER_FORMS}.")
