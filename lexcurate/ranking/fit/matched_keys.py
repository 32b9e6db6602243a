"""Each list's matched keys, with the signals that need no idea of who the list's members are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Keys, distinct, find
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.word_counts import tokenize_to_ids
from lexcurate.ranking.features import key_blocks
from lexcurate.ranking.fit.mention_signals import CONTEXTS, MentionSignals
from lexcurate.ranking.fit.signals import ByList, SignalValues, as_float32
from lexcurate.ranking.fit.word_signals import Phrases, Uses, word_signals
from lexcurate.ranking.packed_list.reader import PackedList
from lexcurate.runtime.threads import in_parallel, pipelined
from lexcurate.text.tokens import Tokens


@dataclass(frozen=True)
class MatchedKeys:
    """The keys of one list's entries and aliases that the logs match, ascending."""

    mention_indices: Array
    """The index of each in `Mentions.keys`."""
    tokens: Tokens
    """The words of each key's best spelling."""
    is_entry: Array
    """False for a key that only an alias has."""
    counts: Array
    """How often the logs mention each."""
    contexts: Array
    """How many distinct contexts each has in the sample."""
    signals: SignalValues


def describe_matched(evidence: Evidence, packed_lists: Mapping[str, PackedList]) -> dict[str, MatchedKeys]:
    """Return each list's matched keys, with the signals of the first round."""
    mention_signals = MentionSignals(evidence)
    of_mentions = _concatenate(pipelined(mention_signals.of, key_blocks(evidence)))
    contexts_of_mentions = of_mentions.pop(CONTEXTS)
    matched_keys = evidence.mentions.keys[evidence.mentions.total("count") > 0]

    def describe(name: str) -> MatchedKeys:
        packed = packed_lists[name]
        phrases = _matched_phrases(packed, evidence.seen_aliases(name), matched_keys)
        mentions = evidence.mentions
        mention_indices = find(mentions.keys, phrases.keys).astype(np.int32)
        contexts = contexts_of_mentions[mention_indices]
        uses = Uses(contexts, mentions.totals[mention_indices])

        signals = {signal: values.take(mention_indices) for signal, values in of_mentions.items()}
        counts = uses.total("count").copy()
        capitalised_words = mention_signals.capitalised_words
        signals |= as_float32(word_signals(evidence, evidence.lists[name], packed, phrases, uses, capitalised_words))
        return MatchedKeys(mention_indices, phrases.tokens, phrases.is_entry, counts, contexts, signals)

    lists = dict(zip(evidence.lists, in_parallel(describe, evidence.lists), strict=True))
    _add_sharing_signal(lists, evidence)
    return lists


def sum_over_lists(lists: dict[str, MatchedKeys], values: ByList, key_count: int = 0) -> Array:
    """Return the sum of each key's values in the lists that hold it, by its index in `Mentions.keys`.

    The result has at least `key_count` items, and reaches the last key that a list holds.
    """
    indices = np.concatenate([matched.mention_indices for matched in lists.values()])
    sums = np.bincount(indices, np.concatenate([values[name] for name in lists]), key_count)
    return sums.astype(np.float64, copy=False)  # The sums of no values come as integers.


def _matched_phrases(packed: PackedList, seen_aliases: pl.DataFrame, matched_keys: Keys) -> Phrases:
    indices = packed.indices_with(matched_keys, best_only=True)
    names = packed.arrays(indices)
    keys = names.keys
    texts = packed.take(indices, ["entry"])["entry"]
    tokens = packed.word_ids(names)
    is_alias_only = find(keys, seen_aliases["key"].to_numpy()) < 0
    if not is_alias_only.any():
        return Phrases(keys, texts, tokens, np.ones(len(keys), bool), tokens.lengths)

    aliases = seen_aliases.filter(is_alias_only).sort("key", "entry_key")
    aliases = aliases.unique("key", keep="first", maintain_order=True)
    entry_keys = aliases["entry_key"].to_numpy()
    owners = packed.arrays(packed.indices_with(distinct(entry_keys), best_only=True))
    owner_lengths = owners.words.lengths[find(owners.keys, entry_keys)]

    all_keys = np.concatenate([keys, aliases["key"].to_numpy()])
    all_texts = pl.concat([texts, aliases["text"]])
    all_tokens = Tokens.joined([tokens, tokenize_to_ids(aliases["text"])])
    name_lengths = np.concatenate([tokens.lengths, owner_lengths])
    by_key = np.argsort(all_keys, kind="stable")
    is_entry = by_key < len(keys)
    return Phrases(all_keys[by_key], all_texts[by_key], all_tokens.take(by_key), is_entry, name_lengths[by_key])


def _add_sharing_signal(lists: dict[str, MatchedKeys], evidence: Evidence) -> None:
    """A key that several lists hold is likelier to belong to the shorter ones."""
    claims = {
        name: np.full(len(matched.is_entry), max(evidence.lists[name].total, 1) ** -0.5)
        for name, matched in lists.items()
    }
    all_claims = sum_over_lists(lists, claims)
    for name, matched in lists.items():
        shares = claims[name] / all_claims[matched.mention_indices]
        matched.signals["shortest list that holds it"] = np.log(shares, dtype=np.float32)


def _concatenate(blocks: Iterable[SignalValues]) -> SignalValues:
    """Join the blocks' signals end to end, in float32. Each piece is let go once it is copied."""
    pieces = [as_float32(block) for block in blocks]
    names = list(pieces[0])
    return {name: np.concatenate([piece.pop(name) for piece in pieces]) for name in names}
