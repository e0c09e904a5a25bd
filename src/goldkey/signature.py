"""The line that says whether two figures are comparable."""

from collections.abc import Iterable
from hashlib import sha256

from goldkey.version import __version__


def signature(task: str, **settings: object) -> str:
    """The version, the task and each setting that is not None."""
    parts = (
        f"{name.replace('_', '-')}:{value}" for name, value in settings.items() if value is not None
    )
    return "|".join([f"goldkey:{__version__}", task, *parts])


def digest(parts: Iterable[str]) -> str:
    return sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:10]
