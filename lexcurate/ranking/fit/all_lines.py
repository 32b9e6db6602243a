"""The step from fit in the lists' domain to fit on all the lines, when `--mixed-logs` has set some aside.

Fit is estimated from the in-domain lines, but an export will meet the others too. So a key's fit becomes the mean over
all its matches, of which those in other domains are less often true. Its count is that of all the lines. Then
count × (1 − fit) is its harm anywhere, and count × fit follows its matches in the domain.
"""

import shutil
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, gather, logit, sigmoid
from lexcurate.evidence.evidence import Evidence
from lexcurate.ranking.fit.stage import ListFit
from lexcurate.storage.files import ArrayWriter, key_chunks, write_arrays

_LOG_ODDS_LOST_OUTSIDE = 1.0
"""A sure name is mostly still one in another domain, and a doubtful one is not."""
_MOST_RELATIVE_FREQUENCY = 4.0
"""True mentions of a key are at most this many times as frequent in other domains as in the lists' own."""
_TRUE_MATCHES_IF_ONLY_OUTSIDE = 0.1
"""A key that only other domains use is harmful, and the more so the more they use it."""


def build_fit_on_all_lines(folder: Path, evidence: Evidence, in_domain_fit: Path) -> None:
    """Write what `build_fit` does, for every key that any line matches, given its result for `evidence.in_domain`."""
    # What else that stage learned, such as the members' words, is of the domain and stays as it is.
    shutil.copytree(in_domain_fit, folder, dirs_exist_ok=True)
    for name in evidence.lists:
        source = ListFit.of(in_domain_fit, evidence, name)
        _extend(ListFit.of(folder, evidence, name).folder, source, evidence, name)


def _extend(folder: Path, source: ListFit, evidence: Evidence, name: str) -> None:
    entry_keys = _mentioned_entry_keys(evidence, name)
    keys = distinct(np.concatenate([entry_keys, evidence.seen_aliases(name)["key"].to_numpy()]))
    indices = find(source.keys, keys)

    in_domain = evidence.in_domain
    inside = in_domain.mentions.total("count", keys)
    outside = evidence.mentions.total("count", keys) - inside
    size_ratio = max(evidence.log_words.total / max(in_domain.log_words.total, 1) - 1, 0)
    odds = _mean_odds(gather(source.odds, indices), inside, outside, size_ratio)
    write_arrays(folder, keys=keys, odds=odds, counts=inside + outside, is_entry=find(entry_keys, keys) >= 0)

    # A key with no context in the domain is average in every signal, so decisions on it teach nothing about those.
    with ArrayWriter(folder, signals=np.float32) as writer:
        for signal in source.signal_names:
            values = source.signal(signal)
            writer.append(signals=gather(values, indices, missing=values.mean() if len(values) else 0)[None])


def _mentioned_entry_keys(evidence: Evidence, name: str) -> Keys:
    entries = evidence.lists[name]
    keys = evidence.mentions.keys[evidence.mentions.total("count") > 0]
    held = [keys[chunk][entries.holds(keys[chunk])] for chunk in key_chunks(keys, entries.keys.nbytes)]
    return np.concatenate([keys[:0], *held])


def _mean_odds(odds_in_domain: Array, inside: Array, outside: Array, size_ratio: float) -> Array:
    """Return the log odds that any one match of each key is true, given its counts inside the domain and outside.

    `size_ratio` is the number of words outside for each word inside. A name may turn up in any domain, but hardly more
    often than in its own. So a few matches outside are nearly as good as those inside, and any excess is taken for
    another meaning.
    """
    most_alike = _MOST_RELATIVE_FREQUENCY * size_ratio * inside
    alike = outside * most_alike / np.maximum(outside + most_alike, 1e-9)
    true_matches = inside * sigmoid(odds_in_domain) + alike * sigmoid(odds_in_domain - _LOG_ODDS_LOST_OUTSIDE)
    true_matches = np.where(inside > 0, true_matches, _TRUE_MATCHES_IF_ONLY_OUTSIDE)
    # `logit` clips, which would tie the surest keys.
    odds = np.where(outside > 0, logit(true_matches / (inside + outside)), odds_in_domain)
    return odds.astype(odds_in_domain.dtype)
