"""The one command that uses the network."""

from typing import Annotated

from cyclopts import Parameter

from lexcurate.cli.options import AsJson, RankingFlags, WorkspacePath
from lexcurate.cli.output import print_json, progress_bar, say, warn
from lexcurate.search.options import SearchLimits


def enrich(
    path: WorkspacePath,
    /,
    *,
    search_url: Annotated[str, Parameter(help="Your SearXNG instance. Entries are sent to it.")],
    every: Annotated[bool, Parameter(name="--all", help="Go on to the entries that have other evidence.")] = False,
    list: Annotated[str | None, Parameter(help="Only this list.")] = None,
    refresh: Annotated[bool, Parameter(help="First search again for the results that may be incomplete.")] = False,
    max_requests: Annotated[int, Parameter(help="Retries count.", show_default=True)] = SearchLimits.max_requests,
    rate: Annotated[float, Parameter(help="Requests a second, at most.", show_default=True)] = SearchLimits.rate,
    timeout: Annotated[float, Parameter(help="Seconds for a whole reply.", show_default=True)] = SearchLimits.timeout,
    as_json: AsJson = False,
    options: RankingFlags | None = None,
) -> None:
    """Search for entries on a SearXNG instance, and count each URL found as a click."""
    limits = SearchLimits(max_requests, rate, timeout)
    session = (options or RankingFlags()).open(path)
    from lexcurate.workspace.jobs.enrich import enrich

    with progress_bar() as progress:
        outcome = enrich(session, progress, search_url, limits, every=every, name=list, refresh=refresh)
    if outcome["last_failure"]:
        warn([outcome["last_failure"]])
    if as_json:
        print_json(outcome)
    else:
        say(outcome["summary"])
