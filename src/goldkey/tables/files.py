"""Paths, extensions and folders; the limits on a file; and writing without ever damaging one."""

import gzip
import os
import re
import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from goldkey.arguments import OTHERS, FilePath, is_path
from goldkey.errors import InputError, flag

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
EXPORT_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx", ".md", ".tex")
COLLOCATION_SUFFIXES = (*EXPORT_SUFFIXES, ".txt", ".nsp", ".cnt")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
REPORT_SUFFIXES = (".html", ".htm")

ROW_CHARACTERS = 2**26
EXPANDED_BYTES, EXPANSION = 2**26, 100
SPARSE_CELLS, SPARSITY = 5_000_000, 100

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

if TYPE_CHECKING:
    from typing_extensions import TypeIs


_COMPRESSORS: dict[str, Any] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ".zst": lambda file: zstd.open(file, "wb"),
}

_DATA_FILE = re.compile(r"(?i)\S+\.(txt|csv|tsv|jsonl?|parquet|xlsx|gz|zst)")
_PATH_SIGN = re.compile(r"\w[./\\]|[./\\]\w")


def require_suffix(path: FilePath | None, known: tuple[str, ...]) -> None:
    if path is not None and suffix(path) not in known:
        raise InputError(f"cannot write {path}: its name must end in one of {', '.join(known)}")


def check_expansion(name: str, compressed: int, expanded: int) -> None:
    """For a file that is to be held whole. Real text shrinks 3 to 20 times."""
    if expanded > max(EXPANDED_BYTES, EXPANSION * compressed):
        raise InputError(
            f"{name} expands to over {EXPANDED_BYTES >> 20} MiB and {EXPANSION} times its size; "
            "if it is what you meant, give its content uncompressed"
        )


def check_sparsity(
    name: str, rows: int, columns: int, filled: int, remedy: str = "remove the unused columns"
) -> None:
    if rows * columns > max(SPARSE_CELLS, SPARSITY * filled):
        raise InputError(
            f"{name} spans {rows:,} rows and {columns:,} columns, "
            f"but fills under 1 cell in {SPARSITY}; {remedy}"
        )


def names_file(value: object) -> "TypeIs[FilePath]":
    """Where a string might also be an item or a text: whether it is spelled as a path."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    if len(value) > 4000 or "\n" in value or "\0" in value:
        return False
    if _DATA_FILE.fullmatch(value):
        return True
    return bool(_PATH_SIGN.search(value)) and os.path.exists(value)  # noqa: PTH110, never raises


def suffix(path: FilePath) -> str:
    """The extension that names the format: `.tsv` for `scores.TSV.gz`."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in _COMPRESSORS else name.suffix


def setting_for(path: FilePath, settings: Mapping[Any, Any], parameter: str, default: Any) -> Any:
    """The setting of a file, or else of the nearest folder that holds it."""
    named = [key for key in settings if key != OTHERS]
    if absent := [key for key in named if key != "-" and not Path(key).exists()]:
        raise InputError(f"{flag(parameter)} names {absent[0]}, but there is no such file")
    places = {Path(key).resolve(): settings[key] for key in named}
    around = [file := Path(path).resolve(), *file.parents] if named else []  # Resolving is slow.
    return next((places[place] for place in around if place in places), default)


def numbered_lines(text: str, first: int = 1) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, stripped, each with its number."""
    for number, line in enumerate(text.split("\n"), first):
        if stripped := line.strip():
            yield number, stripped


def visible_files(folder: FilePath) -> list[Path]:
    """Every file below a folder in a fixed order, but not `.DS_Store`, `.git` and their like.

    Links are followed. A folder that is reached twice is read once, by preference without a link.
    """
    files, seen, waiting = [], set(), deque([Path(folder)])
    while waiting:
        current = waiting.popleft()
        if (real := current.resolve()) in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(current), key=lambda entry: entry.name)
            for entry in (entry for entry in entries if not entry.name.startswith(".")):
                path = current / entry.name
                if entry.is_symlink():
                    if not path.exists():
                        raise InputError(f"{path} is a broken link; mend or remove it")
                    if path.resolve() in real.parents:  # It would bring in the folder's neighbours.
                        continue
                if entry.is_file():
                    files.append(path)
                elif entry.is_dir():
                    (waiting.append if entry.is_symlink() else waiting.appendleft)(path)
        except OSError as error:
            raise InputError(f"cannot read {current}: {reason(error)}") from error
    return sorted(files)


def distinct_names(sources: Sequence[object], kind: str) -> list[str]:
    """Names to show for several inputs: their file names, with more only where those are alike."""
    full = [str(s) if is_path(s) else f"{kind} {number}" for number, s in enumerate(sources, 1)]
    paths = [Path(name).parts for name in full]
    for depth in range(1, max(map(len, paths), default=1) + 1):
        if len(set(names := [str(Path(*parts[-depth:])) for parts in paths])) == len(names):
            return names
    return [f"{name} ({number})" for number, name in enumerate(full, 1)]


@contextmanager
def writing(path: FilePath) -> Iterator[BinaryIO]:
    """A stream that replaces the file only once it is whole. `.gz` and `.zst` are compressed."""
    compressing = _COMPRESSORS.get(Path(path).suffix.lower(), nullcontext)
    try:
        with _replacing(Path(path)) as file, compressing(file) as stream:
            yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {reason(error)}") from error


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # A pipe or device must not be renamed over.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    temporary = target.with_name(f".goldkey-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            yield stream
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: FilePath, text: str) -> None:
    with writing(path) as stream:
        stream.write(text.encode(errors="replace"))


def reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
