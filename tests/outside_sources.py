"""Debian's WordNet; and a real MediaWiki on loopback, behind a proxy that counts and can fail."""

import gzip
import http.client
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import local_wiki
import pytest
from support import free_port, is_listening, wait_until

from goldkey.sources import mediawiki

PAGES = {
    "Template:Disambiguation": "__DISAMBIG__",
    "Tony Blair": "'''Tony Blair''' was British prime minister.\n== Career ==\nHe led Labour.",
    "Vladimir Putin": "Vladimir Putin is the president of Russia.",
    "Saddam Hussein": "Saddam Hussein was the president of Iraq.",
    "Blair": "#REDIRECT [[Tony Blair]]",
    "Anthony Blair": "#REDIRECT [[Blair]]",
    "Blairism": "#REDIRECT [[Tony Blair#Career]]",
    "Loop one": "#REDIRECT [[Loop two]]",
    "Loop two": "#REDIRECT [[Loop one]]",
    "Abroad": "#REDIRECT [[wikipedia:Foo]]",
    "Mercury": "Mercury may be a planet or a metal. {{Disambiguation}}",
    "Mercury (planet)": "Mercury is the planet nearest to the sun.",
    "Headless": "== Only section ==\nSome words.",
    "C": "C is a letter.",
    "C++": "C++ is a language.",
    "AT&T": "AT&T is a company.",
    "Kafé": "#REDIRECT [[Café]]",
    "Café": "A café serves coffee.",
    **{name: f"{name} is a pastime." for name in ("Astronomy", "Baking", "Cycling", "Gardening")},
    "Odd text": "First line\n\nCluster0:::Other\n\nOther::: second",
    "Long": "word " * 400 + "\n== More ==\n" + "later " * 400,
    **{f"Topic {n}": f"The lead of number {n}." for n in range(500)},
}


@pytest.fixture(scope="session")
def wiki_port(tmp_path_factory):
    if not local_wiki.is_installed():
        pytest.skip(local_wiki.INSTALL)
    with local_wiki.serving(PAGES, tmp_path_factory.mktemp("wiki"), port := free_port()):
        wait_until(lambda: is_listening(port))
        yield port


class Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        proxy = self.server
        proxy.seen.append((time.monotonic(), parse_qs(urlsplit(self.path).query), self.headers))
        fault = proxy.faults.pop(0) if proxy.faults else None
        if callable(fault):
            return fault(self)
        wiki = http.client.HTTPConnection("127.0.0.1", proxy.wiki_port)
        wiki.request("GET", self.path + (fault or ""))
        reply = wiki.getresponse()
        headers = {"Content-Encoding": "gzip", "Retry-After": "0"}
        return self.answer(reply.status, gzip.compress(reply.read()), headers)

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def wiki(wiki_port):
    """`faults` has one entry for each coming request: None, more parameters, or its handler."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.wiki_port, proxy.seen, proxy.faults = wiki_port, [], []
        proxy.url = f"http://127.0.0.1:{proxy.server_port}/api.php"
        proxy.handle_error = lambda *_: None
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        yield proxy
        proxy.shutdown()


@pytest.fixture
def impatient(monkeypatch):
    for name, seconds in {"GAP_SECONDS": 0, "WAIT_SECONDS": 0.01}.items():
        monkeypatch.setattr(mediawiki, name, seconds)


@pytest.fixture(scope="session")
def wordnet():
    folder = Path("/usr/share/wordnet")
    if not (folder / "index.sense").is_file():
        pytest.skip("run: apt-get install wordnet-base wordnet-sense-index")
    return folder
