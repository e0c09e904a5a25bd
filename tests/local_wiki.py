"""Debian's MediaWiki on loopback, for the tests and the benchmarks."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

INSTALL = "run: apt-get install --no-install-recommends mediawiki php-cli php-sqlite3"
MEDIAWIKI = Path("/usr/share/mediawiki")
SETTINGS = """
$wgHooks['GetDoubleUnderscoreIDs'][] = function (&$ids) { $ids[] = 'disambiguation'; };
$wgExtensionMessagesFiles['Magic'] = __DIR__ . '/magic.php';
if (isset($_GET['bare'])) { ExtensionRegistry::getInstance()->clearQueue(); }
"""


def is_installed():
    return bool(shutil.which("php")) and MEDIAWIKI.is_dir()


@contextmanager
def serving(texts, folder, port, language="en"):
    """A wiki of these texts by title. It listens a moment after this yields."""
    config = folder / "LocalSettings.php"
    env = {**os.environ, "MW_CONFIG_FILE": str(config)}

    def maintain(script, *arguments):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    options = {
        "dbtype": "sqlite",
        "lang": language,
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
    # Only redirects and templates need the link tables, whose updates take most of the time.
    linked = {title for title, text in texts.items() if re.search(r"\[\[|\{\{|__", text)}
    for titles, flags in (linked, []), (texts.keys() - linked, ["--no-updates"]):
        pages = "".join(
            f"<page><title>{escape(title)}</title>"
            f"<revision><text>{escape(text)}</text></revision></page>"
            for title, text in texts.items()
            if title in titles
        )
        (folder / "dump.xml").write_text(f"<mediawiki>{pages}</mediawiki>", "utf-8")
        maintain("importDump.php", *flags, folder / "dump.xml")
    maintain("rebuildtextindex.php")
    command = ["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI]
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            yield
        finally:
            server.kill()
