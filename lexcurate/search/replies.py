"""What a SearXNG reply means: some URLs, a failure of one query, or a refusal that ends the run."""

import json
import zlib
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError

LARGEST_REPLY = 4 << 20
"""In bytes, both before and after decompression."""

_REFUSALS = {
    401: "wants a user name and password (401). Give them as https://user:password@host.",
    403: "refused to answer in JSON (403). Add json to search.formats in its settings.yml, and restart it.",
    404: "has no /search at that path (404). Check the URL.",
}
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
"""The `wbits` with which zlib tells the two formats apart by itself."""


class SearchFailed(Exception):
    """One query went unanswered. The message completes a sentence that starts with the instance's name."""

    def __init__(self, problem: str, *, is_temporary: bool = True, retry_after: float = 0) -> None:
        super().__init__(problem)
        self.is_temporary = is_temporary
        """Whether the same query may succeed if it is sent again."""
        self.retry_after = retry_after
        """The seconds for which the instance asks to be left alone."""


def check_status(origin: str, status: int, headers: Mapping[str, str]) -> None:
    """Raise SearchFailed if the status fails this query, and LexcurateError if it would fail every query."""
    if status == HTTPStatus.OK:
        return
    if status in _REFUSALS:
        raise LexcurateError(f"{origin} {_REFUSALS[status]}")
    if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        problem = f"redirected ({status}), and no redirect is followed: give its final URL"
        raise SearchFailed(problem, is_temporary=False)

    retry_after = _parse_retry_after(headers.get("retry-after", ""))
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        problem = "is limiting requests (429): lower --rate, or turn off its server.limiter"
        raise SearchFailed(problem, retry_after=retry_after)

    is_temporary = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT
    raise SearchFailed(f"answered with status {status}", is_temporary=is_temporary, retry_after=retry_after)


def _parse_retry_after(header: str) -> float:
    """Return the seconds to wait. The header holds seconds or a date, and anything else asks for no wait."""
    if header.strip().isdecimal():
        return float(header)
    try:
        until = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return 0

    if until.tzinfo is None:
        until = until.replace(tzinfo=UTC)
    return max((until - datetime.now(UTC)).total_seconds(), 0)


def check_size(body: bytes | bytearray) -> None:
    if len(body) > LARGEST_REPLY:
        raise SearchFailed(f"sent a reply of more than {LARGEST_REPLY >> 20} MB", is_temporary=False)


def decompress(body: bytes, content_encoding: str) -> bytes:
    """Return the plain body. Unlike httpx, this stops at LARGEST_REPLY, as a small reply can stand for gigabytes."""
    if content_encoding.lower() in ("", "identity"):
        return body
    try:
        plain_body = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(body, LARGEST_REPLY + 1)
    except zlib.error:
        raise SearchFailed("sent a reply that cannot be decompressed", is_temporary=False) from None

    check_size(plain_body)
    return plain_body


def parse_urls(body: bytes) -> list[str]:
    """Return the distinct URLs of a reply's results, in their order."""
    try:
        reply = json.loads(body)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict) or not isinstance(reply.get("results"), list):
        raise SearchFailed("did not answer with SearXNG's JSON: check the URL", is_temporary=False)

    values = [result.get("url") for result in reply["results"] if isinstance(result, dict)]
    urls = [url for url in values if isinstance(url, str) and url and is_unicode(url)]
    if not urls and reply.get("unresponsive_engines"):
        raise SearchFailed("had no results while some of its engines were unresponsive")
    return list(dict.fromkeys(urls))
