"""The `lm` commands: train a language model, and score text with it."""

import math
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

from lexcurate.cli.lm_scores import print_scores
from lexcurate.cli.options import AsJson
from lexcurate.cli.output import print_json, progress_bar, say, warn
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError
from lexcurate.core.progress import silent
from lexcurate.core.setting_values import size_in_bytes
from lexcurate.lm.options import DEFAULT_PENALTY, DEFAULT_TABLE_SIZE

ModelPath = Annotated[Path, Parameter(help="A file that `lm train` wrote.")]
TextPath = Annotated[Path, Parameter(help="One sentence a line. A blank line ends a document.")]
Encoding = Annotated[str, Parameter(help="Of files with no byte order mark. Default: utf-8.")]
_LEXICON = (
    "An export, a workspace, a folder of lists, or one list. A list then stands for its entries, seen in TEXT or not."
)
_SPELL_UNKNOWN = "Make each unknown word also cost its spelling. Default: only for a --lexicon model."
_FEATURES = "snm5 (the default), snm5-skip, snm10-skip, or templates such as `ngram:3,skip:1:1-2:0-1,tied:1:3-8:0`."


def train(
    *text: TextPath,
    model: Annotated[Path, Parameter(help="The file to write.")],
    features: Annotated[str, Parameter(help=_FEATURES)] = "snm5",
    held_out: Annotated[Path | None, Parameter(help="Fit on this text, rather than by leaving one out.")] = None,
    across_sentences: Annotated[bool, Parameter(help="Let features reach back to the start of the document.")] = False,
    corpus_tags: Annotated[bool, Parameter(help="Also count each TEXT apart, and learn how to weigh them.")] = False,
    classes: Annotated[int | None, Parameter(help="Predict one of this many word clusters first (HSNM).")] = None,
    lexicon: Annotated[Path | None, Parameter(help=_LEXICON)] = None,
    table_size: Annotated[int, Parameter(help="Hashed weights. Default: 1,048,576.")] = DEFAULT_TABLE_SIZE,
    penalty: Annotated[float, Parameter(help="The L2 penalty of held-out training. Default: 50.")] = DEFAULT_PENALTY,
    memory: Annotated[str | None, Parameter(help="The most memory to use, such as 1G. Default: about 2G.")] = None,
    scheduler: Annotated[str | None, Parameter(help="A Dask scheduler to count on, such as tcp://HOST:8786.")] = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Train an SNM language model."""
    from lexcurate.lm.model import LanguageModel

    with progress_bar() as progress:
        summary = LanguageModel.train(
            text,
            model,
            features=features,
            held_out=held_out,
            across_sentences=across_sentences,
            corpus_tags=corpus_tags,
            classes=classes,
            lexicon=lexicon,
            table_size=table_size,
            penalty=penalty,
            memory=None if memory is None else size_in_bytes(memory),
            scheduler=scheduler,
            encoding=encoding,
            progress=progress,
        ).summary
    warn(summary.get("warnings", []))
    if as_json:
        print_json(summary)
    else:
        size = f"{counted(summary['tokens'], 'token')} and {counted(summary['words'], 'distinct word')}"
        say(f"Trained on {size}, {summary['training']}. Wrote {summary['parameters']:,} parameters to {model}")
        if lists := summary.get("lexicon"):
            say("Entries in each list: " + ", ".join(f"{name} {entries:,}" for name, entries in lists.items()))


def score(
    model: ModelPath,
    text: TextPath,
    /,
    *,
    sentences: Annotated[bool, Parameter(help="Give each sentence's score.")] = False,
    tokens: Annotated[bool, Parameter(help="Give each token's natural log probability, a sentence a line.")] = False,
    spell_unknown: Annotated[bool | None, Parameter(negative="--no-spell-unknown", help=_SPELL_UNKNOWN)] = None,
    memory: Annotated[str | None, Parameter(help="The most memory to use, such as 1G.")] = None,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Give a text's perplexity, with and without unknown words."""
    if sentences and tokens:
        raise LexcurateError("Give either --sentences or --tokens.")
    from lexcurate.lm.model import LanguageModel

    loaded = LanguageModel.load(model)
    limit = None if memory is None else size_in_bytes(memory)
    if sentences or tokens:
        # On a terminal, the rows themselves show the progress, and a bar would be drawn over them.
        with nullcontext(silent) if sys.stdout.isatty() else progress_bar() as progress:
            tables = loaded.iter_scores(
                text, tokens=tokens, spell_unknown=spell_unknown, memory=limit, encoding=encoding, progress=progress
            )
            print_scores(tables, by_token=tokens, as_json=as_json)
        return

    with progress_bar() as progress:
        totals = loaded.score(text, spell_unknown=spell_unknown, memory=limit, encoding=encoding, progress=progress)
    _print_totals(totals, as_json)
    if spell_unknown is None and "lexicon" in loaded.summary and not as_json:
        say("Unknown words cost their spelling. To compare a model with no lexicon, score it with --spell-unknown.")


def interpolate(
    model: ModelPath,
    text: TextPath,
    /,
    *,
    scores: Annotated[Path, Parameter(help="The other model's log probability of each token and end in TEXT.")],
    held_out: Annotated[Path, Parameter(help="The text on which to fit the weight.")],
    held_out_scores: Annotated[Path, Parameter(help="The other model's scores for the held-out text.")],
    base: Annotated[float, Parameter(help="Of the scores' logarithms: 10 for KenLM. Default: e.")] = math.e,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Give a text's perplexity under a mixture with another model."""
    from lexcurate.lm.model import LanguageModel

    with progress_bar() as progress:
        result = LanguageModel.load(model).interpolate(
            text,
            scores,
            held_out=held_out,
            held_out_scores=held_out_scores,
            base=base,
            encoding=encoding,
            progress=progress,
        )
    _print_totals(result, as_json)
    if not as_json:
        own = result["own_perplexity"] or math.inf  # JSON has no infinity, so the result has None for it.
        other = result["other_perplexity"] or math.inf
        say(f"This model has weight {result['weight']:.3f}. Alone it gives {own:,.2f}, and the other {other:,.2f}.")


def check(model: ModelPath, /, *, as_json: AsJson = False) -> None:
    """Read the whole of a model file, and say whether it is damaged."""
    from lexcurate.lm.model import LanguageModel

    with progress_bar() as progress:
        report = LanguageModel.load(model).check(progress=progress)
    warn(report["warnings"])
    if as_json:
        print_json(report)
    elif report["verified"]:
        say(f"{model} is intact: its checksums match.")
    else:
        say(f"Found no damage in {model}, but could not verify its matrix.")


def group(sort_key: int) -> App:
    """Return the `lm` command, with the commands of this file under it."""
    app = App(name="lm", help="Train an SNM language model, and score text with it.", sort_key=sort_key)
    commands: list[Callable[..., None]] = [train, score, interpolate, check]
    for order, command in enumerate(commands):
        app.command(command, sort_key=order)
    return app


def _print_totals(totals: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(totals)
        return
    perplexity = totals["perplexity"] or math.inf  # A very long word, once spelled, can overflow it.
    say(f"Perplexity {perplexity:,.2f} on {counted(totals['tokens'], 'token')}, sentence ends included.")
    say(f"Without the {counted(totals['oov'], 'unknown word')}: {totals['perplexity_without_oov']:,.2f}.")
