"""OpenFst: for each list, a weighted grammar of its spoken forms in the text form, and one table of symbols for all.

A grammar is a tree of shared prefixes, with the same word on both sides of each arc. A cost is a negative natural log.
The ways out of each state sum to one, so all the paths do too, and a decoder meets each cost as early as it can.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from lexcurate.core.settings import Settings
from lexcurate.exports.list_names import file_stems
from lexcurate.exports.manifest import require_manifest
from lexcurate.exports.targets.base import READ_SCHEMA, Caps, Target, TargetLists
from lexcurate.exports.targets.fst_words import speech_for_grammar
from lexcurate.exports.targets.speech import best_first, cap_on_phrases, held
from lexcurate.sources.formats.own_exports.speech import GRAMMAR_ENDING, SYMBOLS, phrases_in
from lexcurate.text.class_tokens import class_tokens

_EPSILON = "<eps>"


def target(settings: Settings, language: str) -> Target:
    """Return the target, for the words or tokens that the settings name."""
    caps = Caps(costs=cap_on_phrases(settings))
    speech = speech_for_grammar(Path(settings.tokens) if settings.tokens else None, language)
    return Target(write=_write, read=_read, caps=caps, list_names=file_stems, speech=speech)


@dataclass(slots=True)
class _State:
    """The phrases that start with the same words."""

    mentions: float = 0
    final_mentions: float = 0
    """Those of the phrase that ends here."""
    next_states: dict[str, int] = field(default_factory=dict)


def _write(lists: TargetLists, folder: Path) -> None:
    words: set[str] = set()
    for name, stem in file_stems(lists).items():
        if lists[name].is_empty():  # A grammar with no path would cut every sentence that has the list.
            continue
        phrases = best_first({name: lists[name]})
        shares = phrases.select("phrase", pl.col("mentions") / pl.len().over("entry"))
        states = _prefix_tree(shares.iter_rows())
        with (folder / f"{stem}{GRAMMAR_ENDING}").open("x", encoding="utf-8", newline="") as file:
            file.writelines(_lines(states))
        words.update(word for state in states for word in state.next_states)

    # A spoken word has only letters and apostrophes, so it is never one of the others, or Kaldi's #0.
    symbols = [_EPSILON, *sorted(words), *class_tokens(sorted(lists)).values()]
    (folder / SYMBOLS).write_bytes("".join(f"{symbol} {number}\n" for number, symbol in enumerate(symbols)).encode())


def _prefix_tree(phrases: Iterable[tuple[str, float]]) -> list[_State]:
    """Return the states, given each phrase and its mentions. The first is the start."""
    states = [_State()]
    for phrase, mentions in phrases:
        state = states[0]
        state.mentions += mentions
        for word in phrase.split(" "):
            if word not in state.next_states:
                state.next_states[word] = len(states)
                states.append(_State())
            state = states[state.next_states[word]]
            state.mentions += mentions
        state.final_mentions += mentions
    return states


def _lines(states: list[_State]) -> Iterator[str]:
    """Yield the text form. Each state's arcs are in the order of the symbols, which composition needs."""
    for number, state in enumerate(states):
        for word, next_number in sorted(state.next_states.items()):
            yield f"{number}\t{next_number}\t{word}\t{word}\t{_cost(states[next_number].mentions, state.mentions)}\n"
        if state.final_mentions:
            yield f"{number}\t{_cost(state.final_mentions, state.mentions)}\n"


def _cost(part: float, whole: float) -> str:
    return f"{math.log(whole / part):.6f}".rstrip("0").removesuffix(".")


def _read(folder: Path) -> pl.DataFrame:
    manifest = require_manifest(folder)
    names = [Path(name).name for name in manifest["files"] if name.endswith(GRAMMAR_ENDING)]
    tables = [held(phrases_in(folder / name), name.removesuffix(GRAMMAR_ENDING)) for name in names]
    return pl.concat([READ_SCHEMA.to_frame(), *tables])
