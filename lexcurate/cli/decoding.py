"""The `lm` commands that serve a speech recogniser: a file for its first pass, and a second pass."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from lexcurate.cli.lm import Encoding, ModelPath
from lexcurate.cli.options import AsJson
from lexcurate.cli.output import print_json, progress_bar, say, warn
from lexcurate.core.display import counted, printable, some_of
from lexcurate.core.errors import LexcurateError
from lexcurate.core.setting_values import size_in_bytes

_RATE_NAMES = {"first_pass": "first pass", "rescored": "rescored", "change": "change", "oracle": "oracle"}
_WEIGHT_SOURCES = {"default": "default weights", "given": "weights", "held-out": "fitted weights"}


def export(
    model: ModelPath,
    /,
    *,
    arpa: Annotated[Path, Parameter(help="The file to write. It is gzipped if its name ends in .gz.")],
    max_ngrams: Annotated[int | None, Parameter(help="Prune to this many n-grams.")] = None,
    max_size: Annotated[str | None, Parameter(help="Prune to this size before compression, such as 5M.")] = None,
    order: Annotated[int | None, Parameter(help="Keep no n-gram longer than this.")] = None,
    class_tokens: Annotated[bool, Parameter(help="For a --lexicon model: write each list as one word.")] = False,
    check: Annotated[Path | None, Parameter(help="Compare the file with the model on this text.")] = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Write an n-gram model in ARPA format, for a speech decoder."""
    from lexcurate.lm.model import LanguageModel

    with progress_bar() as progress:
        report = LanguageModel.load(model).export_arpa(
            arpa,
            max_ngrams=max_ngrams,
            max_size=None if max_size is None else _parse_size(max_size),
            order=order,
            class_tokens=class_tokens,
            check=check,
            encoding=encoding,
            progress=progress,
        )
    warn(report["warnings"])
    if as_json:
        print_json(report)
    else:
        _print_export(report)


def rescore(
    model: ModelPath,
    nbest: Annotated[Path, Parameter(help="N-best lists: JSON Lines, a table with a header, or Kaldi's text.")],
    /,
    *,
    references: Annotated[Path | None, Parameter(help="What was said, as lines of `ID WORDS`.")] = None,
    costs: Annotated[Path | None, Parameter(help="For Kaldi's text: lines of `ID-RANK COST`.")] = None,
    held_out: Annotated[Path | None, Parameter(help="Other lists, with references, to fit the weights on.")] = None,
    held_out_references: Annotated[Path | None, Parameter(help="As --references, for the held-out lists.")] = None,
    held_out_costs: Annotated[Path | None, Parameter(help="As --costs, for the held-out lists.")] = None,
    recogniser_weight: Annotated[float | None, Parameter(help="Of the recogniser's score. Default: 1.")] = None,
    model_weight: Annotated[float | None, Parameter(help="Of the model's log probability. Default: 0.5.")] = None,
    word_weight: Annotated[float | None, Parameter(help="Added for each word. Default: 1.5.")] = None,
    unknown_weight: Annotated[float | None, Parameter(help="Added for each unknown word. Default: 0.")] = None,
    score_field: Annotated[str | None, Parameter(help="The field or column of the recogniser's score.")] = None,
    best_score: Annotated[Literal["high", "low"] | None, Parameter(help="Default: high, or low for a cost.")] = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Reorder a speech recogniser's n-best lists, and print the best of each."""
    from lexcurate.lm.model import LanguageModel

    weights = {"recogniser": recogniser_weight, "model": model_weight, "words": word_weight, "unknown": unknown_weight}
    with progress_bar() as progress:
        report = LanguageModel.load(model).rescore(
            nbest,
            references=references,
            costs=costs,
            held_out=held_out,
            held_out_references=held_out_references,
            held_out_costs=held_out_costs,
            weights={name: weight for name, weight in weights.items() if weight is not None},
            score_field=score_field,
            best_score=best_score,
            encoding=encoding,
            progress=progress,
        )
    warn(report["warnings"])
    if as_json:
        print_json(report)
        return
    for utterance in report["utterances"]:
        print(printable(utterance["id"]), printable(utterance["hypotheses"][0]["text"]), sep="\t")
    sys.stdout.flush()
    print(*_rescoring_summary(report), sep="\n", file=sys.stderr)  # So that stdout is a file of transcripts.


def _rescoring_summary(report: dict[str, Any]) -> list[str]:
    utterances = report["utterances"]
    changed = sum(utterance["hypotheses"][0]["first_pass_rank"] > 1 for utterance in utterances)
    weights = ", ".join(f"{name} {weight:.3g}" for name, weight in report["weights"].items())
    source = _WEIGHT_SOURCES[report["weights_from"]]
    lines = [f"Changed {changed:,} of {counted(len(utterances), 'utterance')}, with the {source}: {weights}."]
    has_scores = any(each["score"] is not None for utterance in utterances for each in utterance["hypotheses"])
    if report["scores"] == "rank" and not has_scores:
        lines.append("Ranks stand in for the recogniser's scores. If the lists have scores, add --score-field NAME.")

    if rates := report["error_rates"]:
        lines.append(f"Word error rate on {counted(rates['words'], 'word')}, with 95% intervals:")
        for key, name in _RATE_NAMES.items():
            low, high = rates[key]["interval"]
            sign = "+" if key == "change" else ""
            lines.append(f"  {name:<10} {rates[key]['rate']:{sign}7.1%}  ({low:{sign}.1%} to {high:{sign}.1%})")
    return lines


def _parse_size(size: str) -> int:
    try:
        return size_in_bytes(size)
    except LexcurateError:
        raise LexcurateError(f"--max-size must be a size such as 500K or 20M, not {size!r}.") from None


def _print_export(report: dict[str, Any]) -> None:
    counts = report["ngrams"]
    pruned = f", and left out {report['pruned']:,}" if report["pruned"] else ""
    place = f"{report['path']} ({report['bytes']:,} bytes)"
    highest_order = sum(count > 0 for count in counts)  # A file of unigrams has an empty section of bigrams.
    say(f"Wrote {sum(counts):,} n-grams up to order {highest_order} to {place}{pruned}.")
    if report["class_tokens"]:
        say(f"These words stand for lists: {some_of(list(report['class_tokens'].values()))}")

    check = report["check"]
    is_drawn = check["text"] == "drawn"
    text = f"{counted(check['tokens'], 'token')} {'drawn from the model' if is_drawn else 'of the text'}"
    perplexities = f"{check['arpa_perplexity']:,.2f}, and the model's {check['model_perplexity']:,.2f}"
    if report["exact"]:
        say(f"The file is exact. On {text} its perplexity is {perplexities}.")
        return
    say(f"The file is not exact. On {text} its perplexity is {perplexities} ({check['ratio'] - 1:+.2%}).")
    if is_drawn:
        say("The gap can be wider on other text. To measure it on yours, add --check TEXT.")
