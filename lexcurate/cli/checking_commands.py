"""The commands that judge a lexicon."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, Ranking, WorkspacePath
from lexcurate.cli.output import print_json, print_table, progress_bar, say, warn

LexiconPath = Annotated[Path, Parameter(help="A folder of lists, binned or not, such as an export.")]
CheckText = Annotated[Path | None, Parameter(help="Fresh utterances to judge on. Default: the text in labelled/.")]


def perplexity(
    path: WorkspacePath,
    lexicon_dir: LexiconPath,
    /,
    *,
    text: CheckText = None,
    base: Annotated[Path | None, Parameter(help="Text for the base model. Default: 2,000 log lines.")] = None,
    as_json: AsJson = False,
    options: Ranking | None = None,
) -> None:
    """Give the language model's verdict on a lexicon."""
    curation = (options or Ranking()).open(path)
    from lexcurate.workspace.perplexity import check_folder

    with progress_bar() as progress:
        found = check_folder(curation, lexicon_dir, text, base, progress)
    warn(found["warnings"])
    if as_json:
        print_json(found)
        return
    say(found["verdict"])
    if found["grade"]:
        _print_perplexity(found)


def _print_perplexity(found: dict[str, Any]) -> None:
    print()
    say("ratio     {ratio:.3f} (95% interval {low:.3f} to {high:.3f}); lower is better".format_map(found))
    say("random    {random_ratio:.3f} for the same {entries:,} entries' worth".format_map(found))
    if found["previous"]:
        say("previous  {ratio:.3f} with {entries:,} entries".format_map(found["previous"]))
    say("coverage  {coverage:.1%} of the words in {lines:,} lines of {text}".format_map(found))
    print()
    rows = [[each["list"], each["entries"], 100 * each["coverage"], 100 * each["share"]] for each in found["lists"]]
    print_table(["list", "entries", "% of words", "% of gain"], rows)


COMMANDS = (perplexity,)
