"""A polite client of MediaWiki's query API."""

import os
import re
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import orjson

from goldkey.errors import InputError, SourceError, option, quoted
from goldkey.progress import NOTICE
from goldkey.version import __version__

ATTEMPTS = 5
REPLY_SECONDS = 15.0
WAIT_SECONDS = 5.0
LONGEST_WAIT_SECONDS = 120.0
# Wikimedia is reported to allow 200 requests a minute, but only 10 to a client with no contact.
GAP_SECONDS = 0.31
ANONYMOUS_REQUESTS, MINUTE_SECONDS = 10, 61.0
MAXLAG = 5
VARIANT = re.compile(r"zh-(hans|hant|cn|tw|hk|mo|sg|my)|sr-(ec|el)")
"""`zh-tw` is a variant of the edition `zh`, but `zh-yue` is an edition of its own."""

_MOST_BYTES = 2**26
_ADDRESS = re.compile(r"(?i)https?://([^/?#]*@)?(?P<host>[^\s/?#@]+)")
_WIKIMEDIA = re.compile(
    r"\b(wik(ipedia|imedia|tionary|ibooks|inews|iquote|isource|iversity|ivoyage)|mediawiki)\.org\b"
)
_TEMPORARY_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")


class Refusal(SourceError):
    """The wiki understood a query and declined it."""


class _Retryable(Exception):
    """A temporary failure. Its message says what the wiki did."""


def api_address(wiki_url: str | None, language: str) -> str:
    if wiki_url is not None:
        return wiki_url
    if not re.fullmatch(r"[a-z]{2,12}(-[a-z]{1,12}){0,2}", language):
        raise InputError(f"{option('language')} {quoted(language)} is no Wikipedia code, like de")
    edition = language.partition("-")[0] if VARIANT.fullmatch(language) else language
    return f"https://{edition}.wikipedia.org/w/api.php"


class MediaWiki:
    def __init__(self, address: str, contact: str | None) -> None:
        self.address, self._contact = address, contact or os.environ.get("GOLDKEY_CONTACT")
        if not (parts := _ADDRESS.match(address)):
            raise InputError(f"{option('wiki_url')} must be like https://example.org/w/api.php")
        if self._contact and not re.fullmatch(r"[ -~]+", self._contact):
            raise InputError(f"{option('contact')} must be an e-mail or web address, in ASCII")
        self.name = f"the wiki at {parts['host']}"  # Never with a password.
        self._is_slowed = not self._contact and bool(_WIKIMEDIA.search(parts["host"].lower()))
        self._recent: deque[float] = deque(maxlen=ANONYMOUS_REQUESTS)
        self._session: Any = None  # urllib3 closes its connections when it is dropped.
        self._has_connected = False

    def query(self, on_wait: Callable[[str], None], **parameters: Any) -> dict[str, Any]:
        parameters |= {"action": "query", "format": "json", "formatversion": 2, "maxlag": MAXLAG}
        for attempt in range(1, ATTEMPTS + 1):
            self._wait_for_turn(on_wait)
            try:
                return self._content(self._get(parameters))
            except _Retryable as failure:
                reason, wait = str(failure), self._asked_wait
            if attempt == ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
                break
            on_wait(f"waiting {wait:.0f} s, since the wiki {reason}")
            time.sleep(wait)
        end = f"{attempt} times" if attempt == ATTEMPTS else f"and asks for {wait:.0f} s"
        advice = "" if self._contact else f", with {option('contact')}"
        raise SourceError(
            f"{self.name} {reason} {end}; run again later{advice} (the pages so far are cached)"
        )

    def _wait_for_turn(self, on_wait: Callable[[str], None]) -> None:
        turn = self._recent[-1] + GAP_SECONDS if self._recent else 0
        if self._is_slowed and not self._recent:
            on_wait(
                f"{NOTICE}Wikimedia allows {ANONYMOUS_REQUESTS} requests a minute unless you give "
                f"{option('contact')} your e-mail or web address, or set GOLDKEY_CONTACT"
            )
        if self._is_slowed and len(self._recent) == ANONYMOUS_REQUESTS:
            turn = max(turn, self._recent[0] + MINUTE_SECONDS)
            on_wait(f"fetching slowly, with no {option('contact')}")
        time.sleep(max(turn - time.monotonic(), 0))
        self._recent.append(time.monotonic())

    def _content(self, body: bytes) -> dict[str, Any]:
        reply = None
        with suppress(orjson.JSONDecodeError):
            reply = orjson.loads(body)
        if not isinstance(reply, dict) or not reply.keys() & {"query", "error", "batchcomplete"}:
            raise _Retryable(f"sent no API data (is {option('wiki_url')} its api.php?)")
        if not (error := reply.get("error")):
            return reply
        error = error if isinstance(error, dict) else {"info": error}
        if str(error.get("code")).startswith(_TEMPORARY_ERRORS):
            raise _Retryable(f"was busy ({error['code']})")
        raise Refusal(f"{self.name} refused the query: {quoted(error.get('info'), 200)}")

    def _get(self, parameters: dict[str, Any]) -> bytes:
        # Imported here, so that a run from the cache does not pay for them.
        import requests
        from urllib3 import Retry, exceptions

        self._session = self._session or requests.Session()
        contact = self._contact or "no contact given"
        agent = f"goldkey/{__version__} ({contact}) requests/{requests.__version__}"
        self._session.headers.update({"User-Agent": agent, "Accept-Encoding": "gzip"})
        body, deadline = bytearray(), time.monotonic() + REPLY_SECONDS
        self._asked_wait = WAIT_SECONDS
        try:
            with self._session.get(
                self.address, params=parameters, timeout=REPLY_SECONDS, stream=True
            ) as response:
                self._has_connected = True
                # The timeout restarts with every byte, so a slow reply needs a deadline too.
                while piece := response.raw.read1(2**16, decode_content=True):
                    body += piece
                    if time.monotonic() > deadline or len(body) > _MOST_BYTES:
                        raise _Retryable("sent a reply that did not end")
        except (requests.RequestException, exceptions.HTTPError) as error:
            never_connected = any(isinstance(x, exceptions.MaxRetryError) for x in error.args)
            if isinstance(error, ValueError) or (never_connected and not self._has_connected):
                raise SourceError(
                    f"cannot reach {self.name}; check the network and the address, "
                    f"or work offline from a {option('save_gold')} file"
                ) from None  # The cause would show any password in the address.
            raise _Retryable("stalled or cut the connection") from None
        with suppress(exceptions.InvalidHeader):
            self._asked_wait = Retry().parse_retry_after(response.headers.get("Retry-After", ""))
        if (status := response.status_code) in (408, 429) or status >= 500:
            raise _Retryable(f"answered HTTP {status}")
        if status != 200:
            raise SourceError(
                f"{self.name} answered HTTP {status}; is {option('wiki_url')} its api.php?"
                + (f" Also give {option('contact')}" if status == 403 else "")
            )
        return bytes(body)
