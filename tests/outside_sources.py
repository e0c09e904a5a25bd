"""Debian's WordNet; and a real MediaWiki on loopback, behind a proxy that counts and can fail."""

import gzip
import http.client
import os
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape

import pytest
from support import free_port, is_listening, wait_until

from goldkey.sources import mediawiki

MEDIAWIKI = Path("/usr/share/mediawiki")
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
    "Café": "A café serves coffee.",
    **{name: f"{name} is a pastime." for name in ("Astronomy", "Baking", "Cycling", "Gardening")},
    "Odd text": "First line\n\nCluster0:::Other\n\nOther::: second",
    "Long": "word " * 400 + "\n== More ==\n" + "later " * 400,
    **{f"Topic {n}": f"The lead of number {n}." for n in range(500)},
}
SETTINGS = """
$wgHooks['GetDoubleUnderscoreIDs'][] = function (&$ids) { $ids[] = 'disambiguation'; };
$wgExtensionMessagesFiles['Magic'] = __DIR__ . '/magic.php';
if (isset($_GET['bare'])) { ExtensionRegistry::getInstance()->clearQueue(); }
"""


@pytest.fixture(scope="session")
def wiki_port(tmp_path_factory):
    if not shutil.which("php") or not MEDIAWIKI.is_dir():
        pytest.skip("run: apt-get install --no-install-recommends mediawiki php-cli php-sqlite3")
    folder, port = tmp_path_factory.mktemp("wiki"), free_port()
    config = folder / "LocalSettings.php"
    env = {**os.environ, "MW_CONFIG_FILE": str(config)}

    def maintain(script, *arguments):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    options = {
        "dbtype": "sqlite",
        "dbpath": folder,
        "confpath": folder,
        "pass": "a long test password",
    }
    options |= {"extensions": "TextExtracts", "server": f"http://127.0.0.1:{port}"}
    maintain(
        "install.php",
        *(f"--{k}={v}" for k, v in options.items()),
        "--scriptpath",
        "",
        "Wiki",
        "Admin",
    )
    config.write_text(config.read_text() + SETTINGS)
    (folder / "magic.php").write_text(
        "<?php $magicWords = ['en' => ['disambiguation' => [1, '__DISAMBIG__']]];"
    )
    pages = "".join(
        f"<page><title>{escape(title)}</title><revision><text>{escape(text)}</text></revision></page>"
        for title, text in PAGES.items()
    )
    (folder / "dump.xml").write_text(f"<mediawiki>{pages}</mediawiki>", "utf-8")
    maintain("importDump.php", folder / "dump.xml")
    maintain("rebuildtextindex.php")
    command = ["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI]
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: is_listening(port))
            yield port
        finally:
            server.kill()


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
