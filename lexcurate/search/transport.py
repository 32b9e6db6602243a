"""One HTTP request, bounded in time and size."""

import asyncio

import httpx

from lexcurate.core.errors import LexcurateError
from lexcurate.core.version import VERSION
from lexcurate.search.options import Address
from lexcurate.search.replies import SearchFailed, check_size, check_status, unpacked

_HEADERS = {"Accept": "application/json", "Accept-Encoding": "gzip", "User-Agent": f"lexcurate/{VERSION}"}


class Transport:
    """Asynchronous inside: httpx times each read alone, so only cancelling ends a reply that trickles."""

    def __init__(self, address: Address, timeout: float) -> None:
        self._address = address
        self._timeout = timeout
        self._loop = asyncio.Runner()
        try:
            self._http = httpx.AsyncClient(auth=address.login, headers=_HEADERS, follow_redirects=False, timeout=None)
        except (ImportError, ValueError, httpx.InvalidURL):
            raise LexcurateError("The proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY cannot be used.") from None

    def get(self, query: str) -> bytes:
        """The words are ours, as httpx's own messages can quote the URL."""
        try:
            return self._loop.run(self._get(query))
        except TimeoutError:
            raise SearchFailed(f"did not finish its reply in {self._timeout:g} s") from None
        except (httpx.InvalidURL, UnicodeError):
            raise SearchFailed("cannot be asked: the URL is malformed or too long", may_pass=False) from None
        except httpx.ConnectError as error:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(error)
            raise SearchFailed("has an untrusted certificate" if untrusted else "cannot be reached") from None
        except httpx.HTTPError as error:
            raise SearchFailed(f"broke off its reply ({type(error).__name__})") from None

    def close(self) -> None:
        with self._loop:
            self._loop.run(self._http.aclose())

    async def _get(self, query: str) -> bytes:
        address, body = self._address, bytearray()
        parameters = address.parameters | {"q": query, "format": "json", "pageno": "1"}
        async with (
            asyncio.timeout(self._timeout),
            self._http.stream("GET", address.origin + address.path, params=parameters) as reply,
        ):
            check_status(address.origin, reply.status_code, reply.headers)
            async for chunk in reply.aiter_raw():
                body += chunk
                check_size(body)
        return unpacked(bytes(body), reply.headers.get("content-encoding", ""))
