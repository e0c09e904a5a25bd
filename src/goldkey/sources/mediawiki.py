"""A polite client of MediaWiki's query API."""

import os
import re
import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import orjson

from goldkey.errors import InputError, SourceError, option, quoted
from goldkey.progress import NOTICE
from goldkey.sources.scripts import edition_of
from goldkey.version import __version__

if TYPE_CHECKING:
    import requests

ATTEMPTS = 5
REPLY_SECONDS = 15.0
WAIT_SECONDS = 5.0
LONGEST_WAIT_SECONDS = 120.0
# Wikimedia is reported to allow 200 requests a minute, but only 10 to a client with no contact.
GAP_SECONDS = 0.31
ANONYMOUS_REQUESTS, MINUTE_SECONDS = 10, 61.0
MAXLAG = 5

_MOST_BYTES = 2**26
_WIKIMEDIA = re.compile(
    r"(^|\.)(wik(ipedia|imedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage)|mediawiki)\.org$"
)
_TEMPORARY_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")


class Refusal(SourceError):
    """The wiki understood a query and declined it."""


class _Retryable(Exception):
    """A temporary failure, and the seconds that the server asks us to wait."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        self.reason, self.wait = reason, wait


def api_address(wiki_url: str | None, language: str) -> str:
    if wiki_url is None:
        if not re.fullmatch(r"[a-z]{2,12}(-[a-z]{1,12}){0,2}", language):
            raise InputError(
                f"{option('language')} {quoted(language)} is no Wikipedia code, like en or de"
            )
        return f"https://{edition_of(language)}.wikipedia.org/w/api.php"
    if not re.match(r"(?i)https?://[^\s/?#]", wiki_url):
        raise InputError(
            f"{option('wiki_url')} must be an address like https://example.org/w/api.php"
        )
    return wiki_url


class MediaWiki:
    def __init__(self, address: str, contact: str | None) -> None:
        self.address = address
        try:
            parts = urlsplit(address)
        except ValueError as error:
            raise InputError(f"{option('wiki_url')} is no valid address; fix it") from error
        self.name = f"the wiki at {parts.netloc.rpartition('@')[2]}"  # Never with a password.
        self._contact = contact or os.environ.get("GOLDKEY_CONTACT")
        if self._contact and not re.fullmatch(r"[ -~]+", self._contact):
            raise InputError(
                f"{option('contact')} must be one line of ASCII: an e-mail or web address"
            )
        self._session: requests.Session | None = None
        self._next_request = 0.0
        self._has_connected = False
        self._is_slowed = not self._contact and bool(_WIKIMEDIA.search(parts.hostname or ""))
        self._recent: deque[float] = deque(maxlen=ANONYMOUS_REQUESTS)

    def close(self) -> None:
        if self._session:
            self._session.close()

    def query(self, on_wait: Callable[[str], None], **parameters: Any) -> dict[str, Any]:
        parameters |= {"action": "query", "format": "json", "formatversion": 2, "maxlag": MAXLAG}
        attempt = 0
        while True:
            self._wait_for_turn(on_wait)
            try:
                return self._reply(parameters)
            except _Retryable as failure:
                wait = WAIT_SECONDS if failure.wait is None else failure.wait
                if (attempt := attempt + 1) == ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
                    end = (
                        f"{attempt} times" if attempt == ATTEMPTS else f"and asks for {wait:.0f} s"
                    )
                    advice = "" if self._contact else f", with {option('contact')}"
                    raise SourceError(
                        f"{self.name} {failure.reason} {end}; run again later{advice} "
                        "(the pages so far are cached)"
                    ) from failure
                on_wait(f"waiting {wait:.0f} s, since the wiki {failure.reason}")
                self._next_request = max(self._next_request, time.monotonic() + wait)

    def _wait_for_turn(self, on_wait: Callable[[str], None]) -> None:
        if self._is_slowed and not self._recent:
            on_wait(
                f"{NOTICE}Wikimedia allows {ANONYMOUS_REQUESTS} requests a minute unless you give "
                f"{option('contact')} your e-mail or web address, or set GOLDKEY_CONTACT"
            )
        if self._is_slowed and len(self._recent) == ANONYMOUS_REQUESTS:
            self._next_request = max(self._next_request, self._recent[0] + MINUTE_SECONDS)
            on_wait(f"fetching slowly, with no {option('contact')}")
        time.sleep(max(self._next_request - time.monotonic(), 0))
        self._recent.append(time.monotonic())
        self._next_request = time.monotonic() + GAP_SECONDS

    def _reply(self, parameters: dict[str, Any]) -> dict[str, Any]:
        status, wait, body = self._get(parameters)
        if status in (408, 429) or status >= 500:
            raise _Retryable(f"answered HTTP {status}", wait)
        if status != 200:
            raise SourceError(
                f"{self.name} answered HTTP {status}; is {option('wiki_url')} its api.php?"
                + (f" Also give {option('contact')}" if status == 403 else "")
            )
        try:
            reply = orjson.loads(body)
        except orjson.JSONDecodeError:
            reply = None
        if not isinstance(reply, dict) or not reply.keys() & {"query", "error", "batchcomplete"}:
            raise _Retryable(
                f"sent something other than API data (is {option('wiki_url')} its api.php?)", wait
            )
        if error := reply.get("error"):
            code, info = (
                (error.get("code"), error.get("info")) if isinstance(error, dict) else ("", error)
            )
            if str(code).startswith(_TEMPORARY_ERRORS):
                raise _Retryable(f"was busy ({code})", wait)
            raise Refusal(f"{self.name} refused the query: {quoted(info, 200)}")
        return reply

    def _get(self, parameters: dict[str, Any]) -> tuple[int, float | None, bytes]:
        # Imported here, so that a run from the cache does not pay for them.
        import requests
        import urllib3

        if self._session is None:
            self._session = requests.Session()
            contact = self._contact or "no contact given"
            agent = f"goldkey/{__version__} ({contact}) requests/{requests.__version__}"
            self._session.headers.update({"User-Agent": agent, "Accept-Encoding": "gzip"})
        deadline = time.monotonic() + REPLY_SECONDS
        try:
            with self._session.get(
                self.address, params=parameters, timeout=REPLY_SECONDS, stream=True
            ) as response:
                self._has_connected = True
                body = bytearray()
                # The timeout restarts with every byte, so a slow reply needs a deadline too.
                while piece := response.raw.read1(2**16, decode_content=True):
                    body += piece
                    if time.monotonic() > deadline or len(body) > _MOST_BYTES:
                        raise _Retryable("sent a reply that did not end")
                return response.status_code, _asked_wait(response), bytes(body)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            never_connected = bool(error.args) and isinstance(
                error.args[0], urllib3.exceptions.MaxRetryError
            )
            if isinstance(error, ValueError) or (never_connected and not self._has_connected):
                raise SourceError(
                    f"cannot reach {self.name}; check the network and the address, "
                    f"or work offline from a {option('save_gold')} file"
                ) from None  # The cause would show any password in the address.
            raise _Retryable("stalled or cut the connection") from None


def _asked_wait(response: "requests.Response") -> float | None:
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return None
