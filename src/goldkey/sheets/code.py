"""The code in each row of a sheet, which carries all that the estimates need.

It is one word that starts with a letter. So a spreadsheet cannot round it or take it for a date,
and the annotator cannot read an item's rank from it.
"""

import base64
import zlib
from typing import NamedTuple, Self

import orjson


def checksum(text: str) -> int:
    return zlib.crc32(text.strip().encode())


class Code(NamedTuple):
    key: str
    """A ranked item itself; on a sheet of names, what identifies the document and the name."""
    shown: int
    """The checksum of the row's `item` cell as it was written."""
    chance: float
    """The probability that the item had of being drawn, in any round."""
    round: int
    round_size: int
    place_by_chance: int
    """Among the rows of its round. With the next, it shows whether the unmarked are random."""
    place_by_key: int
    size: int
    """The rows of the whole sheet."""
    population: int
    """How many ranked items the sample was drawn from; 0 on a sheet of names."""
    seed: int

    @property
    def sample(self) -> tuple[int, int, int]:
        """What all the rows of a sheet share."""
        return self.size, self.population, self.seed

    def text(self) -> str:
        content = orjson.dumps(tuple(self))
        # The checksum leads, so that sorting by the code leaves the rows in random order.
        packed = base64.b64encode(zlib.crc32(content).to_bytes(4) + content)
        return "k" + packed.decode().rstrip("=")

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """None if the code is damaged."""
        try:
            packed = base64.b64decode(text.strip()[1:] + "==")
            is_whole = zlib.crc32(packed[4:]).to_bytes(4) == packed[:4]
            return cls(*orjson.loads(packed[4:])) if is_whole else None
        except (ValueError, TypeError):
            return None
