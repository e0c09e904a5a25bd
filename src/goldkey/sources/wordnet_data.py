"""Finding WordNet's data on the machine, or fetching it once."""

import os
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from goldkey.errors import InputError, SourceError, option
from goldkey.progress import Progress
from goldkey.sources.cache import cache_folder
from goldkey.sources.wordnet import Folder, WordNet
from goldkey.tables.files import FilePath

_PACKAGES = ("wordnet", "wordnet.zip", "wordnet31", "wordnet31.zip")
_INSIDE = ("", "dict", *_PACKAGES, *(f"corpora/{package}" for package in _PACKAGES))


def open_wordnet(given: FilePath | None, progress: Progress) -> WordNet:
    if not (named := given or os.environ.get("WNSEARCHDIR")):
        return WordNet(next(filter(None, map(_data_in, usual_places())), None) or _fetch(progress))
    if folder := _data_in(Path(named)):
        return WordNet(folder)
    setting = option("wordnet") if given else "WNSEARCHDIR"
    raise InputError(f"{named} holds no WordNet; point {setting} at the folder of data.noun")


def usual_places() -> Iterator[Path]:
    """NLTK's data path, listed here because importing NLTK takes longer than a whole run."""
    yield from map(Path, filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep)))
    prefixes = [Path(sys.prefix), Path("/usr"), Path("/usr/local")]
    system = [prefix / inside for prefix in prefixes for inside in ("share", "lib")]
    parents = [Path.home(), Path(sys.prefix), *system]
    if roaming := os.environ.get("APPDATA"):
        parents += [Path(roaming), Path("C:/")]
    yield from (parent / "nltk_data" for parent in parents)
    yield from (Path("/usr/share/wordnet"), cache_folder())


def _data_in(place: Path) -> Folder | None:
    for path in (place / inside for inside in _INSIDE):
        folder = _folder_in_zip(path) if zipfile.is_zipfile(path) else path
        if os.access(path, os.R_OK) and (folder / "data.noun").exists():
            return folder
    return None


def _folder_in_zip(path: Path) -> Folder:
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise InputError(f"{path} is damaged; install WordNet again") from error
    nouns = next((name for name in archive.namelist() if name.endswith("data.noun")), "")
    return zipfile.Path(archive, nouns.removesuffix("data.noun"))


def _fetch(progress: Progress) -> Folder:
    from nltk.downloader import Downloader, ErrorMessage, ProgressMessage

    with suppress(OSError, ValueError, SyntaxError):  # SyntaxError: its index was not XML.
        cache_folder().mkdir(parents=True, exist_ok=True)
        # Moved into place only when whole, so that two runs or a broken one leave no half.
        with TemporaryDirectory(dir=cache_folder()) as scratch:
            for message in Downloader(download_dir=scratch).incr_download("wordnet", scratch):
                if isinstance(message, ErrorMessage):
                    raise OSError(message.message)
                if isinstance(message, ProgressMessage):
                    progress("fetching WordNet (%)", int(message.progress), 100)
            Path(scratch, "corpora/wordnet.zip").replace(cache_folder() / "wordnet.zip")
    if folder := _data_in(cache_folder()):
        return folder
    raise SourceError(
        "WordNet is not here and could not be fetched; install Debian's wordnet-base, "
        "run 'python -m nltk.downloader wordnet', "
        f"or name the folder that holds data.noun with {option('wordnet')} or WNSEARCHDIR"
    )
