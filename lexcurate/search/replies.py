"""What an HTTP reply means: a body to read, a failure of one query, or a refusal that ends the run."""

import zlib
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import NamedTuple

from lexcurate.core.errors import LexcurateError

LARGEST_REPLY = 4 << 20
"""In bytes, both before and after decompression."""

_REFUSALS = {
    401: "wants a user name and password (401). Give them as https://user:password@host.",
    403: "refused to answer in JSON (403). Add json to search.formats in its settings.yml, and restart it.",
    404: "has no /search at that path (404). Check the URL.",
}
_LIMITER_ADVICE = (
    "set server.limiter and server.public_instance to false in its settings.yml, "
    "or add this machine's address to botdetection.ip_lists.pass_ip in its limiter.toml"
)
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
"""The `wbits` with which zlib tells the two formats apart by itself."""


class Reply(NamedTuple):
    """A reply with status 200."""

    body: bytes
    """Decompressed."""
    server_timing: str
    """The Server-Timing header, or "" if there is none."""


class SearchFailed(Exception):
    """One query went unanswered. The message completes a sentence that starts with the instance's name."""

    def __init__(self, problem: str, *, is_temporary: bool = True, retry_after: float = 0) -> None:
        super().__init__(problem)
        self.is_temporary = is_temporary
        """Whether the same query may succeed if it is sent again."""
        self.retry_after = retry_after
        """The seconds for which the instance asks to be left alone."""


def check_limiter(origin: str, headers: Mapping[str, str], body: bytes) -> None:
    """Raise LexcurateError if a 429 comes from SearXNG's own limiter, and not from a proxy.

    The limiter turns away every request that lacks a browser's headers, so waiting cannot help.
    """
    has_limiters_words = body == b"Too Many Requests" or body.startswith((b"IP is on BLOCKLIST", b"bot detected"))
    if has_limiters_words and "retry-after" not in headers:
        problem = "has its limiter on (429), which admits only browsers, so a lower --rate cannot help."
        raise LexcurateError(f"{origin} {problem} To let lexcurate in, {_LIMITER_ADVICE}, and restart it.")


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
        problem = f"is limiting requests (429). If a proxy does that, lower --rate. Otherwise, {_LIMITER_ADVICE}"
        raise SearchFailed(problem, retry_after=retry_after)

    is_temporary = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT
    raise SearchFailed(f"answered with status {status}", is_temporary=is_temporary, retry_after=retry_after)


def _parse_retry_after(header: str) -> float:
    """Return the seconds to wait. The header holds seconds or a date, and anything else asks for no wait."""
    if header.strip().isdecimal():
        return float(header.strip())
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
