"""What can be said of a list's matched entries one at a time, before any idea of how its members are used."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array, find
from lexcurate.evidence.entries import Entries, words_of
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.mentions import Mentions
from lexcurate.ranking.features import blocks_of, rare_neighbours
from lexcurate.runtime.threads import in_parallel, pipelined
from lexcurate.text.tokens import Tokens

Signals = dict[str, Array]

_FUNCTION_WORD = 5.8
_LONG = 4


@dataclass(frozen=True)
class Matched:
    """The keys of one list that were matched in the logs."""

    rows: Array
    """Their places in `Mentions.keys`."""
    tokens: Tokens
    signals: Signals


def describe_matched(evidence: Evidence) -> dict[str, Matched]:
    usage = _joined(pipelined(lambda rows: _usage(evidence.mentions.of_rows(rows), evidence), blocks_of(evidence)))
    keys = evidence.mentions.keys[evidence.mentions.total("count") > 0]

    def describe(entries: Entries) -> Matched:
        table = entries.with_keys(keys, "key", "words", "spelling").filter(spelling=0)
        rows, tokens = find(evidence.mentions.keys, table["key"].to_numpy()).astype(np.int32), words_of(table)
        signals = {name: values[rows] for name, values in usage.items()}
        return Matched(rows, tokens, signals | _joined([_wording(evidence, entries, rows, tokens)]))

    lists = dict(zip(evidence.lists, in_parallel(describe, evidence.lists.values()), strict=True))
    _add_sharing(lists, evidence)
    return lists


def _joined(blocks: Iterable[Signals]) -> Signals:
    parts = [{name: values.astype(np.float32) for name, values in block.items()} for block in blocks]
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}


def _usage(mentions: Mentions, evidence: Evidence) -> Signals:
    count, nested, cased, capitalised = map(mentions.total, ("count", "nested", "cased", "capitalised"))
    beside_rare = rare_neighbours(mentions, evidence.log_words).any(axis=1)
    sampled = np.bincount(mentions.owners, mentions.weights, len(count))
    typed = np.bincount(evidence.types.of(mentions.keys)[0], minlength=len(count)) > 0
    return {
        "count": np.log(np.maximum(count, 1)),
        "inside longer entries": nested / (nested + count + 1),
        "capitalised": capitalised / (cased + 0.5),
        "lower case": (cased - capitalised) / (cased + 1),
        "straddles a match": mentions.total("overlapping") / np.maximum(count, 1),
        "beside a rare word": np.bincount(mentions.owners, mentions.weights * beside_rare, len(count))
        / np.maximum(sampled, 1),
        "in the graph": typed.astype(float),
    }


def _wording(evidence: Evidence, entries: Entries, rows: Array, tokens: Tokens) -> Signals:
    count, nested = evidence.mentions.total("count")[rows], evidence.mentions.total("nested")[rows]
    log_words, zipf = evidence.log_words, evidence.word_frequencies.of(tokens.words)
    size = max(log_words.total, 1)
    single = tokens.lengths == 1
    # How common the phrase would be, on the Zipf scale, if its words met by chance.
    by_chance = tokens.total(zipf - 9) + 9
    common = np.clip(by_chance - 1.5, 0, 4) / 4
    cohesion = np.log10((count + nested) / size) - tokens.total(np.log10(log_words.count(tokens.words) / size))
    lengths = np.bincount(np.minimum(np.arange(len(entries.lengths)), _LONG), entries.lengths)
    trawled = _noisiness(entries, by_chance)
    return {
        "one word": single.astype(float),
        "words belong together": np.clip(cohesion, 0, 4) * ~single,
        "usual length": np.log(lengths[np.minimum(tokens.lengths, _LONG)] / max(lengths.sum(), 1) + 0.01),
        "common": common,
        "common, in a trawled list": common * trawled,
        "count, in a trawled list": np.log(count) * trawled,
        "function word": np.clip(by_chance - 5.3, 0, 2),
        "only everyday words": np.clip(tokens.least(zipf) - 4, 0, 3) * ~single,
        "no more frequent than anywhere": np.clip(1 + by_chance - 9 - np.log10(count / size), 0, 2) * common,
    }


def _noisiness(entries: Entries, by_chance: Array) -> float:
    """From 0 to 1, how readily this list holds a common word by accident. A list of genres does not; titles do."""
    by_size = np.clip(np.log10(max(entries.total, 1)) - 3, 0, 2) / 2
    function_words = np.count_nonzero(by_chance > _FUNCTION_WORD)
    return float(max(by_size, function_words / (function_words + 2)))


def _add_sharing(lists: dict[str, Matched], evidence: Evidence) -> None:
    """A key that several lists hold is in doubt, and likelier to belong to the smaller ones."""
    claims = {name: max(entries.total, 1) ** -0.5 for name, entries in evidence.lists.items()}
    holders, claimed = np.zeros((2, len(evidence.mentions.keys)), np.float32)
    for name, matched in lists.items():
        holders[matched.rows] += 1
        claimed[matched.rows] += claims[name]
    for name, matched in lists.items():
        matched.signals["lists that hold it"] = np.log(holders[matched.rows])
        matched.signals["claim by list size"] = np.log(claims[name] / claimed[matched.rows])
