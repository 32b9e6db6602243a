"""The commands that rank, review and export without the app."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, Ranking, WorkspacePath
from lexcurate.cli.output import print_json, print_table, progress_bar, say, warn
from lexcurate.core.display import counted
from lexcurate.core.errors import LexcurateError


def select(path: WorkspacePath, /, *, as_json: AsJson = False, options: Ranking | None = None) -> None:
    """Rank, and print a summary of each list."""
    session = (options or Ranking()).open(path)
    from lexcurate.evidence.files_report import files_read
    from lexcurate.ranking.summary import list_counts, objective, warnings

    with progress_bar() as progress:
        selection = session.select(progress)
    lists = [list_counts(selection, name) for name in selection.lists]
    totals = {column: sum(each[column] for each in lists) for column in list(lists[0])[1:]}
    objectives = {name: objective(selection, name) for name in selection.lists}
    warn(found := warnings(selection))
    files = files_read(selection.evidence)
    if as_json:
        lists = [each | {"objective": objectives[each["list"]]} for each in lists]
        print_json({"method": selection.settings.method, **totals, "lists": lists, "files": files, "warnings": found})
        return
    print_table(list(lists[0]), [*(list(each.values()) for each in lists), ["(all)", *totals.values()]])
    say("")
    print_table(list(files[0]), [list(each.values()) for each in files])
    for name, found_objective in objectives.items():
        if found_objective:
            say(
                "{}: ‖A − AB⁺B‖ = {residual:.3f}, where ‖A‖ = {norm:.3f} and A has rank {rank}".format(
                    name, **found_objective
                )
            )


def export(
    path: WorkspacePath,
    /,
    *,
    out: Annotated[Path | None, Parameter(help="The folder to write. Default: `out` in lexcurate.toml.")] = None,
    format: Annotated[
        str,
        Parameter(
            help="txt (the default), parquet, xlsx, spacy, rasa, hassil, gate, hotwords, lex, alexa, dialogflow "
            "or google-speech."
        ),
    ] = "txt",
    bins: Annotated[str | None, Parameter(help="Ranks to cut at, such as 1000,10000; auto; or none.")] = None,
    as_json: AsJson = False,
    options: Ranking | None = None,
) -> None:
    """Write the lexicon, and its manifest.json."""
    session = (options or Ranking()).open(path, bins=bins)
    if out is None and session.settings.out is None:
        raise LexcurateError("Name the folder to write with --out.")
    folder = out or session.layout.export_folder(session.settings.out)
    with progress_bar() as progress:
        manifest = session.export(folder, format, progress)
    warn(manifest["warnings"])
    if as_json:
        print_json(manifest)
    else:
        files = counted(len(manifest["files"]), "file")
        say(f"Kept {manifest['kept']:,} of {counted(manifest['total'], 'entry', 'entries')}. Wrote {files} to {folder}")
