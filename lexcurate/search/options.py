"""Where an instance is, with the secrets in its URL kept out of everything that is shown.

How much one run may ask of an instance.
"""

import math
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from lexcurate.core.display import is_unicode
from lexcurate.core.errors import LexcurateError

# It never quotes the URL: in one that does not parse, there is no telling which part is a password.
_MALFORMED = (
    "The search URL must look like http://localhost:8888 or https://user:password@host/path, "
    "with any / ? # in a password percent-encoded."
)


@dataclass(frozen=True)
class Address:
    origin: str
    """Scheme, host and port: the only part that is ever shown."""
    path: str = field(repr=False)
    parameters: dict[str, str] = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> "Address":
        """From the URL of an instance, or of its /search."""
        try:
            parts = urlsplit(url.strip())
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            raise LexcurateError(_MALFORMED) from None
        host = parts.netloc.rpartition("@")[2]
        if not usable or " " in host or not is_unicode(url) or "@" in parts.path + parts.query + parts.fragment:
            raise LexcurateError(_MALFORMED)
        login = None if parts.username is None else (unquote(parts.username), unquote(parts.password or ""))
        path = parts.path.rstrip("/").removesuffix("/search") + "/search"
        return cls(f"{parts.scheme}://{host}", path, dict(parse_qsl(parts.query)), login)


_SLOWEST_RATE = 0.0001


@dataclass(frozen=True)
class SearchLimits:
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
