"""What a SearXNG reply means: some URLs, a failure that may pass, or a refusal that will not."""

import json
import zlib
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError

LARGEST_REPLY = 4 << 20
_REFUSALS = {
    401: "wants a user name and password (401). Give them as https://user:password@host.",
    403: "refused to answer in JSON (403). Add json to search.formats in its settings.yml, and restart it.",
    404: "has no /search at that path (404). Check the URL.",
}


class SearchFailed(Exception):
    """One query went unanswered. The message completes a sentence that starts with the instance's name."""

    def __init__(self, problem: str, *, may_pass: bool = True, wait: float = 0) -> None:
        super().__init__(problem)
        self.may_pass = may_pass
        self.wait = wait
        """The seconds for which the instance asks to be left alone."""


def check_status(origin: str, status: int, headers: Mapping[str, str]) -> None:
    if status == 200:
        return
    if status in _REFUSALS:
        raise LexcurateError(f"{origin} {_REFUSALS[status]}")
    if 300 <= status < 400:
        raise SearchFailed(f"redirected ({status}), and no redirect is followed: give its final URL", may_pass=False)
    wait = seconds_to_wait(headers.get("retry-after", ""))
    if status == 429:
        raise SearchFailed("is limiting requests (429): lower --rate, or turn off its server.limiter", wait=wait)
    raise SearchFailed(f"answered with status {status}", may_pass=status >= 500 or status == 408, wait=wait)


def seconds_to_wait(retry_after: str) -> float:
    """The header holds seconds or a date. Anything else asks for nothing."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        until = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    return max((until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)


def check_size(body: bytes | bytearray) -> None:
    if len(body) > LARGEST_REPLY:
        raise SearchFailed(f"sent a reply of more than {LARGEST_REPLY >> 20} MB", may_pass=False)


def unpacked(body: bytes, encoding: str) -> bytes:
    """It stops at the cap, as a small compressed reply can stand for gigabytes."""
    if encoding.lower() in ("", "identity"):
        return body
    try:
        plain = zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(body, LARGEST_REPLY + 1)
    except zlib.error:
        raise SearchFailed("sent a reply that cannot be decompressed", may_pass=False) from None
    check_size(plain)
    return plain


def urls_in(body: bytes) -> list[str]:
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict) or not isinstance(results := reply.get("results"), list):
        raise SearchFailed("did not answer with SearXNG's JSON: check the URL", may_pass=False)
    found = (result.get("url") for result in results if isinstance(result, dict))
    urls = list(dict.fromkeys(url for url in found if isinstance(url, str) and url and is_unicode(url)))
    if not urls and reply.get("unresponsive_engines"):
        raise SearchFailed("had no results while some of its engines were unresponsive")
    return urls
