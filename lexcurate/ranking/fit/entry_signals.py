"""The signals of a matched entry by itself, which need no idea of who its list's members are.

`signals.py` says what each one means. Their thresholds and caps set the scale that the weights in `weights.json` were
estimated on, so estimate the weights again after changing one.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, find
from lexcurate.evidence.entries import Entries, words_of
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.word_counts import word_ids
from lexcurate.evidence.word_frequencies import ZIPF_EVERYDAY, ZIPF_FUNCTION_WORD
from lexcurate.ranking.features import key_blocks, rare_neighbours
from lexcurate.ranking.fit.signals import SignalValues, excess
from lexcurate.ranking.function_words import is_function_word
from lexcurate.runtime.threads import in_parallel, pipelined
from lexcurate.text.languages import ZIPF_OF_ALL_WORDS
from lexcurate.text.tokens import Tokens, tokenize

# Points on the Zipf scale.
_ZIPF_SURE_FUNCTION_WORD = 5.8
_ZIPF_VERY_RARE = 1.5

_LONG = 4
"""Entries of this many words or more count as having one length."""
_LEAST_LENGTH_SHARE = 0.01
"""Added to the share of a list that has some length, so that its logarithm is finite."""


@dataclass(frozen=True)
class MatchedKeys:
    """The keys of one list's entries and aliases that the logs match, ascending."""

    mention_indices: Array
    """The index of each in `Mentions.keys`."""
    tokens: Tokens
    """The words of each key's best spelling."""
    is_entry: Array
    """False for a key that only an alias has."""
    signals: SignalValues


class _Phrases(NamedTuple):
    keys: Keys
    tokens: Tokens
    is_entry: Array
    name_lengths: Array
    """The number of words in each one's entry. An alias is often shorter than any name of its list."""


def describe_matched(evidence: Evidence) -> dict[str, MatchedKeys]:
    """Return each list's matched keys, with the signals of the first round."""
    usage = _concatenate(pipelined(partial(_usage_signals, evidence), key_blocks(evidence)))
    matched_keys = evidence.mentions.keys[evidence.mentions.total("count") > 0]

    def describe(name: str) -> MatchedKeys:
        entries = evidence.lists[name]
        phrases = _matched_phrases(entries, evidence.seen_aliases(name), matched_keys)
        mention_indices = find(evidence.mentions.keys, phrases.keys).astype(np.int32)

        signals = {signal: values[mention_indices] for signal, values in usage.items()}
        signals |= _as_float32(_word_signals(evidence, entries, mention_indices, phrases))
        return MatchedKeys(mention_indices, phrases.tokens, phrases.is_entry, signals)

    lists = dict(zip(evidence.lists, in_parallel(describe, evidence.lists), strict=True))
    _add_sharing_signals(lists, evidence)
    return lists


def _matched_phrases(entries: Entries, seen_aliases: pl.DataFrame, matched_keys: Keys) -> _Phrases:
    def words_by_key(keys: Keys) -> tuple[Keys, Tokens]:
        best_spellings = entries.with_keys(keys, "key", "words", "spelling").filter(spelling=0)
        return best_spellings["key"].to_numpy(), words_of(best_spellings)

    keys, tokens = words_by_key(matched_keys)
    aliases = seen_aliases.filter(find(keys, seen_aliases["key"].to_numpy()) < 0)
    if aliases.is_empty():
        return _Phrases(keys, tokens, np.ones(len(keys), bool), tokens.lengths)

    aliases = aliases.sort("key", "entry_key").unique("key", keep="first", maintain_order=True)
    alias_tokens = tokenize(aliases["text"])
    owner_keys, owner_tokens = words_by_key(distinct(aliases["entry_key"].to_numpy()))
    owner_lengths = owner_tokens.lengths[find(owner_keys, aliases["entry_key"].to_numpy())]

    all_keys = np.concatenate([keys, aliases["key"].to_numpy()])
    all_tokens = Tokens.joined([tokens, Tokens(word_ids(alias_tokens.words), alias_tokens.offsets)])
    by_key = np.argsort(all_keys, kind="stable")
    name_lengths = np.concatenate([tokens.lengths, owner_lengths])
    return _Phrases(all_keys[by_key], all_tokens.take(by_key), by_key < len(keys), name_lengths[by_key])


def _usage_signals(evidence: Evidence, block: slice) -> SignalValues:
    """Return the signals that come from a key's matches, for a block of `Mentions.keys`. They hold in every list."""
    mentions = evidence.mentions.of_key_slice(block)
    count = mentions.total("count")
    nested = mentions.total("nested")
    cased = mentions.total("cased")
    capitalised = mentions.total("capitalised")

    has_rare_neighbour = rare_neighbours(mentions, evidence.log_words).any(axis=1)
    sampled = np.bincount(mentions.owners, mentions.weights, len(count))
    sampled_beside_rare = np.bincount(mentions.owners, mentions.weights * has_rare_neighbour, len(count))

    type_owners, _, _ = evidence.types.of(mentions.keys)
    has_type = np.bincount(type_owners, minlength=len(count)) > 0

    # What is added to a denominator keeps a share from looking certain on one or two matches.
    return {
        "count": np.log(np.maximum(count, 1)),
        "inside longer entries": nested / (nested + count + 1),
        "capitalised": capitalised / (cased + 0.5),
        "lower case": (cased - capitalised) / (cased + 1),
        "overlaps another match": mentions.total("overlapping") / np.maximum(count, 1),
        "beside a rare word": sampled_beside_rare / np.maximum(sampled, 1),
        "in the graph": has_type,
    }


def _word_signals(evidence: Evidence, entries: Entries, mention_indices: Array, phrases: _Phrases) -> SignalValues:
    """Return the signals that come from the words of one list's matched keys."""
    count = evidence.mentions.total("count")[mention_indices]
    nested = evidence.mentions.total("nested")[mention_indices]
    tokens = phrases.tokens
    is_one_word = tokens.lengths == 1

    # In the language at large: how common each phrase would be, on the Zipf scale, if its words met by chance.
    zipf = evidence.word_frequencies.of(tokens.words)
    by_chance = evidence.word_frequencies.by_chance(tokens)
    commonness = excess(by_chance, over=_ZIPF_VERY_RARE, at_most=4) / 4
    # Noisy aliases say nothing against the list's names. But in any list, one can be a function word by accident.
    noisiness_of_names = _noisiness(entries, by_chance[phrases.is_entry])
    noisiness_of_aliases = np.maximum(noisiness_of_names, is_function_word(evidence, phrases.keys, by_chance))
    noisiness = np.where(phrases.is_entry, noisiness_of_names, noisiness_of_aliases)

    # In the logs: the pointwise mutual information of a phrase's words, in powers of ten.
    log_size = max(evidence.log_words.total, 1)
    # A word that the logs have only with something attached, as in "Quill's", has no count of its own.
    word_counts = np.maximum(evidence.log_words.count(tokens.words), np.repeat(count + nested, tokens.lengths))
    share_by_chance = tokens.total(np.log10(word_counts / log_size))
    cohesion = np.log10((count + nested) / log_size) - share_by_chance

    # This is above zero unless the logs use a phrase ten times as often as the language at large would by chance.
    ordinariness = 1 + by_chance - ZIPF_OF_ALL_WORDS - np.log10(count / log_size)
    return {
        "one word": is_one_word,
        "words belong together": np.clip(cohesion, 0, 4) * ~is_one_word,
        "usual length": np.log(_length_shares(entries, phrases.name_lengths) + _LEAST_LENGTH_SHARE),
        "common": commonness,
        "common, in a noisy list": commonness * noisiness,
        "count, in a noisy list": np.log(count) * noisiness,
        "function word": excess(by_chance, over=ZIPF_FUNCTION_WORD, at_most=2),
        "only everyday words": excess(tokens.least(zipf), over=ZIPF_EVERYDAY, at_most=3) * ~is_one_word,
        "no more frequent than anywhere": np.clip(ordinariness, 0, 2) * commonness,
    }


def _length_shares(entries: Entries, lengths: Array) -> Array:
    """Return the share of the list's keys that have each of these numbers of words."""
    capped_lengths = np.minimum(np.arange(len(entries.lengths)), _LONG)
    keys_by_length = np.bincount(capped_lengths, entries.lengths)
    return keys_by_length[np.minimum(lengths, _LONG)] / max(keys_by_length.sum(), 1)


def _noisiness(entries: Entries, by_chance: Array) -> float:
    """Return, from 0 to 1, how readily a list holds a common word by accident. Titles do, and genres do not.

    A list is noisy if it is long, from 0 at 1,000 entries to 1 at 100,000, or if it holds function words.
    """
    by_size = excess(np.log10(max(entries.total, 1)), over=3, at_most=2) / 2
    function_words = np.count_nonzero(by_chance > _ZIPF_SURE_FUNCTION_WORD)
    by_function_words = function_words / (function_words + 2)
    return float(max(float(by_size), by_function_words))


def _add_sharing_signals(lists: dict[str, MatchedKeys], evidence: Evidence) -> None:
    """A key that several lists hold is in doubt, and is likelier to belong to the shorter ones."""
    claim_of_list = {name: max(entries.total, 1) ** -0.5 for name, entries in evidence.lists.items()}
    holders = np.zeros(len(evidence.mentions.keys), np.float32)
    total_claim = np.zeros(len(evidence.mentions.keys), np.float32)
    for name, matched in lists.items():
        holders[matched.mention_indices] += 1
        total_claim[matched.mention_indices] += claim_of_list[name]

    for name, matched in lists.items():
        indices = matched.mention_indices
        matched.signals["lists that hold it"] = np.log(holders[indices])
        matched.signals["shortest list that holds it"] = np.log(claim_of_list[name] / total_claim[indices])


def _as_float32(signals: SignalValues) -> SignalValues:
    return {name: values.astype(np.float32) for name, values in signals.items()}


def _concatenate(blocks: Iterable[SignalValues]) -> SignalValues:
    """Join the blocks' signals end to end, in float32. Each piece is let go once it is copied."""
    pieces = [_as_float32(block) for block in blocks]
    names = list(pieces[0])
    return {name: np.concatenate([piece.pop(name) for piece in pieces]) for name in names}
