"""The options of a live search: where the instance is, and how much one run may ask of it.

The command line imports this module at start-up, so it must import nothing slow.
"""

import math
from dataclasses import dataclass, field
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError

_SLOWEST_RATE = 0.0001
# The message never quotes the URL: in one that does not parse, there is no telling which part is a password.
_MALFORMED_URL = (
    "The search URL must look like http://localhost:8888 or https://user:password@host/path, "
    "with any / ? # in a password percent-encoded."
)


@dataclass(frozen=True)
class Address:
    """An instance's URL in parts, so that its secrets stay out of everything that is shown."""

    origin: str
    """Scheme, host and port: the only part that is ever shown."""
    path: str = field(repr=False)
    parameters: dict[str, str] = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)
    """The user name and the password."""

    @classmethod
    def parse(cls, url: str) -> "Address":
        """Return the address in the URL of an instance, or of its /search page."""
        parts = _split_url(url)
        host = parts.netloc.rpartition("@")[2]
        # A / ? or # in a password ends the host early, and would let the rest of the password be shown.
        has_split_password = "@" in parts.path + parts.query + parts.fragment
        if has_split_password or " " in host or not is_unicode(url):
            raise LexcurateError(_MALFORMED_URL)

        login = None
        if parts.username is not None:
            login = (unquote(parts.username), unquote(parts.password or ""))
        path = parts.path.rstrip("/").removesuffix("/search") + "/search"
        return cls(f"{parts.scheme}://{host}", path, dict(parse_qsl(parts.query)), login)


def _split_url(url: str) -> SplitResult:
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        raise LexcurateError(_MALFORMED_URL) from None
    raise LexcurateError(_MALFORMED_URL)


@dataclass(frozen=True)
class SearchLimits:
    """How much one run may ask of an instance."""

    max_requests: int = 100
    """Retries count."""
    rate: float = 1.0
    """Requests a second, at most."""
    timeout: float = 20.0
    """Seconds for a whole reply."""

    def __post_init__(self) -> None:
        if self.max_requests < 1:
            raise LexcurateError("--max-requests must be 1 or more.")
        if not _SLOWEST_RATE <= self.rate < math.inf:
            raise LexcurateError(f"--rate must be a number of requests a second, from {_SLOWEST_RATE} up.")
        if not 0 < self.timeout < math.inf:
            raise LexcurateError("--timeout must be a number of seconds above 0.")
