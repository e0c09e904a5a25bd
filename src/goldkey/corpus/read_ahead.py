"""Parsing the next blocks while the caller works on this one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS = 2
_LARGE_BLOCK = 30 * 2**20


def worked_ahead(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`, but other threads work on the next few items meanwhile."""
    # Once glibc has seen so large a block freed, it keeps the memory of each item's temporary
    # arrays for the next, in place of having the kernel clear it every time.
    np.empty(_LARGE_BLOCK, np.uint8)
    begun: deque[Future[Outcome]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > THREADS:
                yield begun.popleft().result()
        yield from (future.result() for future in begun)
