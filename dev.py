"""Run goldkey from a fresh clone with nothing but Python: each task sets up .venv itself.

python dev.py demo
python dev.py test [pytest's arguments]
python dev.py lint
python dev.py docs
python dev.py bench [names of benchmarks]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")

# Each task's package to install, and its commands.
TASKS = {
    "demo": (".", [["goldkey", "demo"]]),
    "test": (
        ".[test]",
        [["pytest", "--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]],
    ),
    "lint": (
        ".[test,lint]",
        [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    ),
    "docs": (".", [["python", "docs/write_api_reference.py"]]),
    "bench": (".[bench]", [["python", "-m", "benchmarks"]]),
}


def run(program: str, *arguments: str) -> None:
    if status := subprocess.run([PROGRAMS / program, *arguments], cwd=ROOT).returncode:
        sys.exit(status)


def install(package: str) -> None:
    wanted = hashlib.sha256(package.encode() + (ROOT / "pyproject.toml").read_bytes())
    stamp = VENV / f"installed-{wanted.hexdigest()[:12]}"
    if not stamp.exists():
        print(f"Installing {package} into .venv; this happens once.", file=sys.stderr)
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
        run(
            "python",
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "--editable",
            package,
        )
        stamp.touch()


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    package, commands = TASKS[sys.argv[1]]
    install(package)
    for command in commands:
        run(*command, *sys.argv[2:])
