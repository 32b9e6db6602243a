"""Key terms: one list of phrases for all the lists, best first, for a recogniser that takes no weights.

keyterms.txt has a phrase on each line. A preset adds its recogniser's limits, and a file in that recogniser's own form.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl

from lexcurate.core.settings import Settings
from lexcurate.exports.targets.alphabet import speech_for_model
from lexcurate.exports.targets.base import Caps, Cost, Speech, Target, TargetLists
from lexcurate.exports.targets.keyterms_presets import PRESETS, Preset
from lexcurate.exports.targets.keyterms_tokens import most_tokens
from lexcurate.exports.targets.speech import best_first, held, refuse_wordless
from lexcurate.sources.formats.own_exports.speech import KEYTERMS, phrases_in

_WORD = r"[^\s-]+"
"""A recogniser may well count each part of a hyphenated name."""
_MEASURES: dict[str, Callable[[pl.DataFrame], int]] = {
    "phrases": len,
    "words": lambda phrases: int(phrases["phrase"].str.count_matches(_WORD).sum()),
    "tokens": lambda phrases: most_tokens(phrases["phrase"]),
}


def target(settings: Settings, language: str) -> Target:
    """Return the target, under the preset and the caps of the settings."""
    preset = PRESETS[settings.preset] if settings.preset else None
    limits, warnings = _limits(settings, preset)
    if settings.tokens and not preset:
        speech = speech_for_model(Path(settings.tokens), language)
    else:
        speech = Speech(in_words=False, remarks=lambda tried, unspelled: warnings)

    caps = Caps(
        characters_per_entry=preset.characters_per_phrase if preset else None,
        bytes_per_file=settings.max_bytes,
        costs=[Cost(unit, most, _MEASURES[unit]) for unit, most in limits.items()],
    )
    return Target(
        write=partial(_write, preset), read=_read, caps=caps, refusal=partial(_refusal, preset), speech=speech
    )


def _limits(settings: Settings, preset: Preset | None) -> tuple[dict[str, int], list[str]]:
    """Return the most of each unit, and a warning for each cap of the user's that is past the recogniser's own."""
    limits = {**preset.limits, **preset.defaults} if preset else {}
    warnings = []
    for unit, wanted in (("phrases", settings.max_phrases), ("tokens", settings.max_tokens)):
        if wanted is None:
            continue
        limits[unit] = min(wanted, preset.limits.get(unit, wanted)) if preset else wanted
        if limits[unit] < wanted:
            warnings.append(f"max-{unit} is {wanted:,}, but {settings.preset} takes only {limits[unit]:,} {unit}.")
    return limits, warnings


def _write(preset: Preset | None, lists: TargetLists, folder: Path) -> None:
    phrases = best_first(lists)["phrase"].to_list()
    (folder / KEYTERMS).write_bytes("".join(f"{phrase}\n" for phrase in phrases).encode())
    if preset:
        (folder / preset.file_name).write_bytes(preset.render(phrases).encode())


def _read(folder: Path) -> pl.DataFrame:
    return held(phrases_in(folder / KEYTERMS))


def _refusal(preset: Preset | None, text: pl.Expr) -> pl.Expr:
    is_special = text.str.contains(r"<\|.*\|>")
    special = pl.when(is_special).then(pl.lit("has <|...|>, which a recogniser reads as a special token"))
    reasons = [refuse_wordless(text), special]
    if preset and preset.words_per_phrase:
        is_long = text.str.count_matches(_WORD) > preset.words_per_phrase
        reasons.append(pl.when(is_long).then(pl.lit(f"has over {preset.words_per_phrase} words")))
    return pl.coalesce(reasons)
