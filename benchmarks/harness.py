"""Timing goldkey beside a peer in one run, and printing the ratio against its target."""

import compileall
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SHARED = HERE.parents[1] / "shared" / "data"
SCRATCH = HERE / ".data"
SCRATCH.mkdir(exist_ok=True)

GOLDKEY = [sys.executable, "-m", "goldkey"]
compileall.compile_dir(HERE.parent / "src", quiet=1)  # As pip does for an installed package.

# A child's peak memory starts at its parent's, so a small parent stands between us and it.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
open(sys.argv[1], "w").write(f"{time.perf_counter() - start} {usage.ru_maxrss / 1024}")
sys.exit(status != 0)
"""


@dataclass
class Cost:
    seconds: float
    megabytes: float
    output: str = ""


def python(code, *arguments):
    return [sys.executable, "-c", code, *arguments]


def process(command):
    """One whole process, start-up included."""
    with tempfile.NamedTemporaryFile("r") as figures:
        measured = python(_MEASURE, figures.name, *map(str, command))
        done = subprocess.run(measured, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        return Cost(*map(float, figures.read().split()), done.stdout)


def processes(*commands, runs=3):
    """The median run of each command, taking turns so that noise hits all alike."""
    rounds = [[process(command) for command in commands] for _ in range(runs)]
    by_command = zip(*rounds, strict=True)
    return [sorted(costs, key=lambda cost: cost.seconds)[runs // 2] for costs in by_command]


def calls(*functions, runs=5):
    """The median seconds of each function, taking turns after one call to warm up."""

    def seconds(function):
        start = time.perf_counter()
        function()
        return time.perf_counter() - start

    rounds = [[seconds(function) for function in functions] for _ in range(runs + 1)][1:]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def heading(title):
    print(f"\n### {title}\n\n| Case | Measured | Result | Target |\n|---|---|---|---|", flush=True)


def row(case, measured, value, *, at_least=None, at_most=None, unit="×"):
    """One line of the Markdown table, saying so if the target is missed."""
    target = ""
    if at_least is not None:
        target = f"≥ {at_least}{unit}" + ("" if value >= at_least else " **missed**")
    if at_most is not None:
        target = f"≤ {at_most}{unit}" + ("" if value <= at_most else " **missed**")
    print(f"| {case} | {measured} | {value:,.2f}{unit} | {target} |", flush=True)


def duration(seconds):
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1 or unit == "µs":
            return f"{seconds * scale:.3g} {unit}"
    return None


def faster(case, ours, peer, theirs, at_least=None):
    """A row for how many times faster goldkey is than a peer."""
    row(case, f"{duration(ours)}; {peer} {duration(theirs)}", theirs / ours, at_least=at_least)
