"""From a model file to an ARPA file: walk, fit, prune, measure and write."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lexcurate.core.display import counted, some_of
from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.progress import Progress, progress_between
from lexcurate.lm.arpa.check import compare
from lexcurate.lm.arpa.fit import fit
from lexcurate.lm.arpa.growing import grow
from lexcurate.lm.arpa.limits import Limits, within_limits
from lexcurate.lm.arpa.mixture import Mixture
from lexcurate.lm.arpa.ngrams import Levels
from lexcurate.lm.arpa.sampling import draw_sentences
from lexcurate.lm.arpa.source import Source
from lexcurate.lm.arpa.traffic import Traffic, expected_traffic
from lexcurate.lm.arpa.walk import walk
from lexcurate.lm.arpa.writer import ngram_counts, write_arpa
from lexcurate.lm.model_file import ModelFile
from lexcurate.sources.lines import read_bytes

_HIGHEST_ORDERS = {"PocketSphinx": 5, "KenLM, as it is usually built,": 6}
_GOOD_RATIO = 1.005
"""Of the perplexities on drawn sentences. The aim is 1%, and half is left for how real text differs from those."""
_GROWTH_STEPS = (10, 1)
"""In turn, an n-gram is added if it is expected so many times in a text with a token for each n-gram of the model."""
_FEW_NGRAMS = 100_000
_START_BYTES = 1 << 12
_ARPA_HEADER = re.compile(rb"^\\data\\\s+ngram +1 *=", re.MULTILINE)


def export_arpa(
    file: ModelFile, path: Path, limits: Limits, class_tokens: bool, check: Iterable[str] | None, progress: Progress
) -> dict[str, Any]:
    """Write the ARPA file, and return the report that `LanguageModel.export_arpa` describes."""
    limits.check()
    _require_back_off_form(file, class_tokens)
    _check_path(path)
    lines = None if check is None else list(check)  # A file that cannot be read is refused before the work.

    source = Source(file)
    mixture = walk(source, progress_between(progress, 0, 0.3))
    progress("Fitting", 0.3)
    drawn = [" ".join(source.spellings[word] for word in sentence) for sentence in draw_sentences(mixture)]
    levels = mixture.levels
    traffic = None
    if mixture.has_gates:
        levels, traffic = _nearest_back_off_model(source, mixture, drawn)

    full_count = _count(levels)
    if limits != Limits():
        progress("Pruning", 0.6)
        levels = within_limits(levels, traffic or expected_traffic(mixture), limits, source.spellings)
    measured = compare(source, levels, drawn if lines is None else lines)

    progress("Writing", 0.8)
    write_arpa(path, levels, source.spellings)
    pruned = full_count - _count(levels)
    return {
        "path": str(path),
        "bytes": path.stat().st_size,
        "ngrams": ngram_counts(levels),
        "pruned": pruned,
        "exact": not (mixture.has_gates or pruned or source.marks),
        "check": {"text": "drawn" if check is None else "given", **measured},
        "class_tokens": _class_tokens(file),
        "warnings": _warnings(source, levels),
    }


def _require_back_off_form(file: ModelFile, class_tokens: bool) -> None:
    summary = file.description["summary"]
    has_skips = any(table["keying"]["remote"] for table in file.description["factors"][0]["tables"])
    obstacles = [
        (has_skips, "has skip-grams", "with --features snm5 or ngram:N"),
        (summary["classes"] is not None, "predicts word clusters first", "without --classes"),
        (summary["across_sentences"], "looks across sentences", "without --across-sentences"),
    ]
    faults = " and ".join(fault for applies, fault, _ in obstacles if applies)
    remedies = " and ".join(remedy for applies, _, remedy in obstacles if applies)
    if faults:
        problem = f"This model {faults}, so it has no back-off form."
        raise LexcurateError(f"{problem} Train one {remedies} for the decoder, and use this one in `lm rescore`.")

    if _class_tokens(file) and not class_tokens:
        raise LexcurateError(
            "This model was trained with --lexicon, and ARPA has no form for its lists. Add --class-tokens to write "
            "each list as one word, for a decoder that replaces it with the list's `fst` export. Or train one without "
            "--lexicon for the decoder, and use this one in `lm rescore`."
        )
    if class_tokens and not _class_tokens(file):
        raise LexcurateError("--class-tokens needs a model that was trained with --lexicon, and this one was not.")


def _class_tokens(file: ModelFile) -> dict[str, str]:
    """Return the word that stands for each list."""
    lexicon: Any = file.description.get("lexicon")
    return {} if lexicon is None else dict(lexicon["tokens"])


def _check_path(path: Path) -> None:
    """Refuse to replace anything but an ARPA file, and so never a model or a text."""
    if path.is_dir():
        raise error_at(path, None, "is a folder. Name a file for the export.")
    if not path.exists():
        return
    if not path.is_file():
        raise error_at(path, None, "is a device or a pipe. Name a file for the export.")
    start = next(read_bytes(path, _START_BYTES), b"") if path.stat().st_size else b""
    if start and not _ARPA_HEADER.search(start):
        raise error_at(path, None, "exists, and is not an ARPA file. Name another file, or delete it first.")


def _nearest_back_off_model(source: Source, mixture: Mixture, drawn: list[str]) -> tuple[Levels, Traffic]:
    """Fit a back-off model to one with gates. While it is too far off on the drawn sentences, give it more n-grams."""
    tokens = max(_count(mixture.levels), _FEW_NGRAMS)
    least_flows = [times / tokens for times in _GROWTH_STEPS]
    while True:
        traffic = expected_traffic(mixture)
        fit(mixture.levels, traffic)
        if not least_flows or compare(source, mixture.levels, drawn)["ratio"] <= _GOOD_RATIO:
            return mixture.levels, traffic
        mixture = grow(mixture, traffic, least_flows.pop(0))


def _count(levels: Levels) -> int:
    return sum(ngram_counts(levels))


def _warnings(source: Source, levels: Levels) -> list[str]:
    warnings = []
    for decoder, highest in _HIGHEST_ORDERS.items():
        if len(levels) > highest:
            warnings.append(
                f"The file has {len(levels)}-grams, and {decoder} stops at {highest}. Add --order {highest}."
            )
    if source.marks:
        marks = f"{counted(len(source.marks), 'word')} that ARPA reserves: {some_of(source.marks)}"
        warnings.append(f"The training text has {marks}. The file takes each in ARPA's sense, so its scores differ.")
    return warnings
