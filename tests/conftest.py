import gc
import io
import os
import signal
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Each worker has one core, on which BLAS's idle threads would spin.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
# The peers' imports make millions of lasting objects, which every full collection would walk.
gc.set_threshold(100_000)

pytest_plugins = ["outside_sources"]

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def data():
    """Outside data with known answers, which the project may not hold."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the outside data in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def model():
    """The default embedding model, downloaded. Any test that embeds asks for this."""
    from goldkey import SourceError
    from goldkey.progress import silent
    from goldkey.sources.embeddings import Embedder
    from goldkey.sources.embeddings.files import MODEL

    try:
        Embedder(MODEL, silent)
    except SourceError:
        pytest.skip(f"needs {MODEL}, which is neither cached nor reachable")
    return MODEL


@pytest.fixture(scope="session")
def cases():
    """Small files, shaped as users have them, with known right values."""
    if not (folder := SHARED_DATA.with_name("cases")).is_dir():
        pytest.skip("needs the files in ../shared/cases")
    return folder


@pytest.fixture
def write(tmp_path):
    """write(name, text or bytes) makes a file and returns its path."""

    def make(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return make


def in_this_process(arguments, folder):
    """The command's own `main`, without the third of a second that a new Python takes."""
    from goldkey.command import main
    from goldkey.errors import show_flags

    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    status, on_term, thresholds = 0, signal.getsignal(signal.SIGTERM), gc.get_threshold()
    arguments_given = patch.object(sys, "argv", ["goldkey", *arguments])
    try:
        with chdir(folder), arguments_given, redirect_stdout(out), redirect_stderr(err):
            main()
    except SystemExit as ending:
        status = ending.code
    finally:
        show_flags(False)
        signal.signal(signal.SIGTERM, on_term)
        gc.set_threshold(*thresholds)
    printed = out.detach().getvalue().decode()
    return subprocess.CompletedProcess(arguments, status, printed, err.getvalue())


@pytest.fixture
def run(tmp_path):
    """run(*arguments, status=0) runs the command in the test's folder.

    With `env`, even an empty one, or an option of `subprocess.run`, it is a process of its own.
    """

    def command(*arguments, status=0, env=None, **options):
        arguments = list(map(str, arguments))
        if env is None and not options:
            done = in_this_process(arguments, tmp_path)
        else:
            done = subprocess.run(
                [sys.executable, "-m", "goldkey", *arguments],
                capture_output=True,
                encoding="utf-8",
                cwd=tmp_path,
                env={**os.environ, **(env or {})},
                timeout=300,
                **options,
            )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return command


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would skip")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


def _fail_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"may not skip: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GOLDKEY_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("GOLDKEY_CONTACT", raising=False)
