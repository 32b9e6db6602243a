"""The `lm` commands that serve a speech recogniser: a file for its first pass, and a second pass."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.lm import Encoding, ModelPath
from lexcurate.cli.options import AsJson
from lexcurate.cli.output import print_json, progress_bar, say, warn
from lexcurate.core.display import counted, some_of
from lexcurate.core.errors import LexcurateError
from lexcurate.core.setting_values import size_in_bytes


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
    from lexcurate.lm.arguments import read_lines
    from lexcurate.lm.arpa.export import export_arpa
    from lexcurate.lm.arpa.limits import Limits
    from lexcurate.lm.model_file import open_model

    limits = Limits(order=order, ngrams=max_ngrams, size=None if max_size is None else _parse_size(max_size))
    with progress_bar() as progress:
        lines = None if check is None else read_lines(check, encoding)
        report = export_arpa(open_model(model), arpa, limits, class_tokens, lines, progress)
    warn(report["warnings"])
    if as_json:
        print_json(report)
    else:
        _print_export(report)


def _parse_size(size: str) -> int:
    try:
        return size_in_bytes(size)
    except LexcurateError:
        raise LexcurateError(f"--max-size must be a size such as 500K or 20M, not {size!r}.") from None


def _print_export(report: dict[str, Any]) -> None:
    counts = report["ngrams"]
    pruned = f", and left out {report['pruned']:,}" if report["pruned"] else ""
    place = f"{report['path']} ({report['bytes']:,} bytes)"
    say(f"Wrote {sum(counts):,} n-grams up to order {len(counts)} to {place}{pruned}.")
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
