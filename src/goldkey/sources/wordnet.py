"""WordNet's database files: found or fetched, and read only as far as a look-up needs."""

import os
import re
import sys
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from goldkey.arguments import FilePath
from goldkey.errors import InputError, SourceError, option
from goldkey.progress import Progress
from goldkey.sources.cache import cache_folder

Folder = Path | zipfile.Path

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SIBILANTS = ("s", "x", "z", "ch", "sh")
ENDINGS = {
    "n": [("", "s"), *((end, f"{end}es") for end in _SIBILANTS), ("man", "men"), ("y", "ies")],
    "v": [("", "s"), ("y", "ies"), ("", "es"), ("e", "ed"), ("", "ed"), ("e", "ing"), ("", "ing")],
    "a": [("", "er"), ("", "est"), ("e", "er"), ("e", "est")],
    "r": [],
}
"""The regular inflections that WordNet documents: a base form's ending, and what replaces it."""

_MOST_PARTS = 11  # Six words and what joins them.
_POSITION_MARK = re.compile(r"\((?:a|p|ip)\)$")

_PACKAGES = ("wordnet", "wordnet.zip", "wordnet31", "wordnet31.zip")
_INSIDE = ("", "dict", *_PACKAGES, *(f"corpora/{package}" for package in _PACKAGES))


class Synset(NamedTuple):
    pos: str
    """n, v, a or r; or s for a satellite adjective."""
    offset: int
    lexicographer_file: int
    words: tuple[tuple[str, int], ...]
    """Each synonym, with its id in the lexicographer file."""
    related: tuple[tuple[str, str, int], ...]
    """The symbol of each relation, and the part of speech and offset of its synset."""
    gloss: str


class WordNet:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._content, self.index = cache(self._read), cache(self._index)
        self.exceptions = cache(self._exceptions)

    def senses(self, lemma: str, pos: str) -> list[Synset]:
        """Most frequent first. Adjectives include the satellites, which "s" gives alone."""
        if pos == "s":
            return [synset for synset in self.senses(lemma, "a") if synset.pos == "s"]
        lines, start = self.index(pos), lemma.encode(errors="replace") + b" "
        place = bisect_left(lines, start)
        if not lemma or place == len(lines) or not lines[place].startswith(start):
            return []
        fields = lines[place].split()
        return [self.synset(pos, int(offset)) for offset in fields[-int(fields[2]) :]]

    def synset(self, pos: str, offset: int) -> Synset:
        name = f"data.{PARTS_OF_SPEECH[pos.replace('s', 'a')]}"
        data = self._content(name)
        with suppress(ValueError, IndexError):
            synset = _parse_synset(data[offset : data.index(b"\n", offset)].decode())
            if synset.offset == offset:
                return synset
        raise self._damaged(name)

    def phrase_base_forms(self, phrase: str, pos: str) -> list[str]:
        """Candidates for the lemma. Any word of a phrase may be inflected: "points_of_view"."""
        parts = re.split("([_-])", phrase)
        forms = self.base_forms(phrase, pos)
        if len(parts) <= _MOST_PARTS:
            choices = ([part, *self.base_forms(part, pos)] for part in parts)
            forms = [*forms, *map("".join, product(*choices))]
        # WordNet writes some compounds with a hyphen and some with a space.
        respelled = (form.replace(a, b) for form in forms for a, b in ("_-", "-_"))
        return list(dict.fromkeys([*forms, *respelled]))

    def base_forms(self, word: str, pos: str) -> list[str]:
        regular = (word.removesuffix(new) + old for old, new in ENDINGS[pos] if word.endswith(new))
        return self.exceptions(pos).get(word) or list(regular)

    def _index(self, pos: str) -> list[bytes]:
        return self._content(f"index.{PARTS_OF_SPEECH[pos]}").splitlines()

    def _exceptions(self, pos: str) -> dict[str, list[str]]:
        """The base forms of each irregular inflection."""
        found: dict[str, list[str]] = {}
        for line in self._content(f"{PARTS_OF_SPEECH[pos]}.exc").decode().splitlines():
            form, *bases = line.split() or [""]
            found.setdefault(form, []).extend(bases)
        return found

    def _read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except (OSError, zipfile.BadZipFile, zlib.error) as error:
            raise self._damaged(name) from error

    def _damaged(self, name: str) -> InputError:
        return InputError(f"{self.folder / name} is missing or damaged; install WordNet again")


def _parse_synset(line: str) -> Synset:
    head, _, gloss = line.partition("|")
    offset, file, pos, count, *rest = head.split()
    end = 2 * int(count, 16)
    words = [(_POSITION_MARK.sub("", rest[at]), int(rest[at + 1], 16)) for at in range(0, end, 2)]
    pointers = (rest[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4))
    # The other pointers join single words, not whole synsets.
    related = [(sign, to, int(at)) for sign, at, to, ends in pointers if ends == "0000"]
    return Synset(pos, int(offset), int(file), tuple(words), tuple(related), gloss.strip())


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
