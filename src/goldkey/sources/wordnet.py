"""WordNet's database files, read only as far as a look-up needs."""

import re
import zipfile
import zlib
from bisect import bisect_left
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from goldkey.errors import InputError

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
