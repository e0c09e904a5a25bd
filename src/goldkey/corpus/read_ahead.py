"""Parsing the next blocks while the caller works on this one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_AHEAD = 2


def worked_ahead(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`, but other threads work on the next few items meanwhile."""
    begun: deque[Future[Outcome]] = deque()
    with ThreadPoolExecutor(_AHEAD) as pool:
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > _AHEAD:
                yield begun.popleft().result()
        yield from (future.result() for future in begun)
