"""A page of results in SearXNG's JSON: its URLs, and whether the engines that matter had a part in it."""

import json
import re
from typing import Any, NamedTuple, TypeGuard
from urllib.parse import unquote

from lexcurate.core.display import is_unicode, printable, some_of
from lexcurate.search.replies import Reply, SearchFailed

ENOUGH_URLS = 5
"""With this many URLs from the main engines that answered, a page can do without those that did not."""

MINOR_ENGINES = frozenset(
    {
        # Reference works, each of which knows only its own site.
        "ddg definitions",
        "encyclosearch",
        "openlibrary",
        "wikibooks",
        "wikidata",
        "wikimini",
        "wikipedia",
        "wikiquote",
        "wikisource",
        "wikispecies",
        "wikiversity",
        "wikivoyage",
        # Indexes of a small part of the web.
        "crowdview",
        "curlie",
        "mwmbl",
        "searchmysite",
        "wiby",
        # Converters and translators. While suspended, they are reported even for queries that they would ignore.
        "currency",
        "dictzone",
        "libretranslate",
        "lingva",
        "mozhi",
        "mymemory translated",
        "tineye",
        "wolframalpha",
    }
)
"""The engines that cannot stand in for a web search, by their default names. Any other is a main engine."""

_ENGINE_TIMING = re.compile(r"\btotal_\d+_([^;,]+);dur=")
_LONGEST_NAME = 60


class Page(NamedTuple):
    """What one search found."""

    urls: list[str]
    unresponsive: list[str]
    """The engines that were blocked, suspended or too slow."""
    is_degraded: bool
    """Whether a main engine is among those, and the others found too little to make up for it."""


class NoEngineAsked(SearchFailed):
    """The instance answered by itself, so the lack of results says nothing about the entry."""

    def __init__(self) -> None:
        super().__init__("asked none of its engines: check which are enabled", is_temporary=False)


def parse_page(reply: Reply) -> Page:
    """Return the page in a reply. Raises SearchFailed if the reply says too little about the entry to be stored."""
    fields = _parse_json(reply.body)
    results = [result for result in _objects(fields["results"]) if _is_text(result.get("url"))]
    infobox_urls = [url for infobox in _objects(fields.get("infoboxes")) for url in _links_of(infobox)]
    urls = _distinct([result["url"] for result in results] + infobox_urls)
    problems = _engine_problems(fields.get("unresponsive_engines"))
    timed_engines = _timed_engines(reply.server_timing)

    # Without the timings, an answer is the only sign that the engines were passed over.
    seems_intercepted = timed_engines is None and not problems and bool(fields.get("answers"))
    if not urls and (timed_engines == set() or seems_intercepted):
        raise _unresponsive(problems) if problems else NoEngineAsked()

    main_urls = {result["url"] for result in results if not _is_from_minor_engines(result)}
    lacks_a_main_engine = bool(problems.keys() - MINOR_ENGINES)
    is_degraded = lacks_a_main_engine and len(main_urls) < ENOUGH_URLS
    if is_degraded:
        answered = set(timed_engines or ()).union(*map(_engines_of, results))
        if answered <= MINOR_ENGINES:
            raise _unresponsive(problems)
    return Page(urls, sorted(problems), is_degraded)


def _parse_json(body: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not isinstance(fields.get("results"), list):
        raise SearchFailed("did not answer with SearXNG's JSON: check the URL", is_temporary=False)
    return fields


def _links_of(infobox: dict[str, Any]) -> list[str]:
    links = [link["url"] for link in _objects(infobox.get("urls")) if _is_text(link.get("url"))]
    own_page = infobox.get("id")
    if not links and _is_text(own_page) and own_page.startswith(("http://", "https://")):
        return [own_page]
    return links


def _distinct(urls: list[str]) -> list[str]:
    """Return each page's first URL. An infobox often repeats a result, with another scheme or other escapes."""
    first_urls: dict[str, str] = {}
    for url in urls:
        without_scheme = url.split("://", 1)[-1]
        first_urls.setdefault(unquote(without_scheme).rstrip("/"), url)
    return list(first_urls.values())


def _timed_engines(server_timing: str) -> set[str] | None:
    """Return the engines that answered, or None if a proxy has dropped the header.

    Only this header names an engine that answered and found nothing.
    """
    if "total;dur=" not in server_timing:
        return None
    return set(_ENGINE_TIMING.findall(server_timing))


def _engines_of(result: dict[str, Any]) -> set[str]:
    return set(filter(_is_text, [result.get("engine"), *_items(result.get("engines"))]))


def _is_from_minor_engines(result: dict[str, Any]) -> bool:
    engines = _engines_of(result)
    return bool(engines) and engines <= MINOR_ENGINES


def _engine_problems(unresponsive_engines: object) -> dict[str, str]:
    """Return the reason for each engine's silence, by the engine's name. Both are fit to print."""
    problems = {}
    for item in _items(unresponsive_engines):
        match item:
            case [name, reason, *_]:
                problems[_shorten(name)] = _shorten(reason)
            case [name] | name:
                problems[_shorten(name)] = "no reason given"
    return problems


def _unresponsive(problems: dict[str, str]) -> SearchFailed:
    engines = some_of([f"{name} ({reason})" for name, reason in problems.items()])
    return SearchFailed(f"could not search the web, as these engines are unresponsive: {engines}")


def _shorten(value: object) -> str:
    return printable(str(value)[:_LONGEST_NAME])


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in _items(value) if isinstance(item, dict)]


def _is_text(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and value != "" and is_unicode(value)
