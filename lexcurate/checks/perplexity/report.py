"""From scores to a verdict."""

import math
from typing import Any

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.bootstrap import bootstrap
from lexcurate.checks.lexicon import Lexicon, random_keys
from lexcurate.checks.perplexity.mixture import Mixture, Outcome
from lexcurate.checks.perplexity.texts import Texts
from lexcurate.evidence.entries import Entries

FEWEST_LINES = 100
FEWEST_BASE_LINES = 50
NEXT_TO_NOTHING = 0.97
_RANDOM_DRAWS = 3
_SHOWN = 10

Report = dict[str, Any]


def has_enough(texts: Texts) -> bool:
    return len(texts.check) >= FEWEST_LINES and len(texts.base) >= FEWEST_BASE_LINES


def no_verdict(texts: Texts, lexicon: Lexicon) -> Report:
    found, needed, cure = len(texts.check), FEWEST_LINES, "to check on. Pass more with --text."
    if found >= needed:
        found, needed, cure = len(texts.base), FEWEST_BASE_LINES, "for the base model. Add logs, or pass --base."
    lack = f"{found:,} of the {needed} distinct lines needed {cure}"
    return {
        "verdict": f"There is too little text for a verdict: {lack}",
        **dict.fromkeys(("grade", "ratio", "low", "high", "random_ratio", "coverage", "previous")),
        "optimistic": texts.optimistic,
        "text": texts.source,
        "lines": len(texts.check),
        "tokens": int(texts.check["words"].list.len().sum()) + len(texts.check),
        "entries": sum(len(part.entries) for part in lexicon),
        **{name: [] for name in ("lists", "curve", "best_entries", "best_lines")},
        "warnings": [_OPTIMISTIC] if texts.optimistic else [],
    }


def judge(mixture: Mixture, texts: Texts, lexicon: Lexicon, lists: dict[str, Entries], seed: int) -> Report:
    outcome = mixture.score([part.keys for part in lexicon])
    random = random_gains(mixture, lexicon, lists, seed)
    low, high = _interval(outcome.gains, mixture.sizes, seed)
    figures = {"ratio": mixture.ratio(outcome.gains), "low": low, "high": high, "random_ratio": mixture.ratio(random)}
    beats_random = _interval(outcome.gains - random, mixture.sizes, seed)[1] < 1
    details = {
        "coverage": mixture.coverage(outcome.arcs),
        "lists": _by_list(mixture, outcome, lexicon),
        "best_entries": _best_entries(outcome, lexicon),
        "best_lines": _best_lines(outcome, texts),
    }
    return no_verdict(texts, lexicon) | _verdict(figures, beats_random) | figures | details


def random_gains(
    mixture: Mixture, lexicon: Lexicon, lists: dict[str, Entries], seed: int, draws: int = _RANDOM_DRAWS
) -> Array:
    return np.mean(
        [mixture.score(list(random_keys(lexicon, lists, seed + draw))).gains for draw in range(draws)], axis=0
    )


_OPTIMISTIC = (
    "This result is optimistic: the ranking has read the text. Pass fresh text with --text, or put it in labelled/."
)


def _interval(gains: Array, sizes: Array, seed: int) -> tuple[float, float]:
    return bootstrap(np.column_stack([gains, sizes]), lambda sums: np.exp(-sums[0] / sums[1]), seed)


def _verdict(figures: dict[str, float], beats_random: bool) -> Report:
    saved, by_chance = 1 - figures["ratio"], max(1 - figures["random_ratio"], 0)
    if figures["ratio"] > NEXT_TO_NOTHING or figures["high"] >= 1:
        return {"grade": "useless", "verdict": "This lexicon does next to nothing to predict the text."}
    helps = f"it lowers perplexity by {saved:.0%}, and a random selection of the same size by {by_chance:.0%}."
    if beats_random:
        return {"grade": "good", "verdict": f"This lexicon helps, and beats chance: {helps}"}
    return {"grade": "weak", "verdict": f"This lexicon helps, but not clearly more than chance: {helps}"}


def _by_list(mixture: Mixture, outcome: Outcome, lexicon: Lexicon) -> list[Report]:
    found, total = [], max(float(outcome.arcs["gain"].sum()), 1e-9)
    for name in dict.fromkeys(part.list for part in lexicon):
        numbers = [number for number, part in enumerate(lexicon) if part.list == name]
        arcs = outcome.arcs.filter(pl.col("part").is_in(numbers))
        entries, share = sum(len(lexicon[number].entries) for number in numbers), float(arcs["gain"].sum()) / total
        found.append({"list": name, "entries": entries, "coverage": mixture.coverage(arcs), "share": share})
    return found


def _best_entries(outcome: Outcome, lexicon: Lexicon) -> list[Report]:
    totals = outcome.arcs.group_by("part", "key").agg(count=pl.len(), gain=pl.col("gain").sum() / math.log(2))
    best = totals.filter(pl.col("gain") >= 1).sort("gain", "key", descending=True).head(_SHOWN)
    return [
        {
            "list": lexicon[part].list,
            "entry": lexicon[part].entries.filter(key=key)["entry"][0],
            "count": count,
            "gain": gain,
        }
        for part, key, count, gain in best.iter_rows()
    ]


def _best_lines(outcome: Outcome, texts: Texts) -> list[Report]:
    lines = texts.check.select("text", gain=outcome.gains / math.log(2)).filter(pl.col("gain") >= 1)
    return lines.sort("gain", descending=True, maintain_order=True).head(_SHOWN).to_dicts()
