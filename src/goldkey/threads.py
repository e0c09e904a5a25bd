"""Work on several threads. NumPy, Polars and ONNX Runtime release the interpreter as they work."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def usable_cores() -> int:
    """The cores that this process may run on, which may be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int = 2
) -> Iterator[Outcome]:
    """Like `map`, but other threads work on the next few items meanwhile.

    Items are taken only as they are needed, so a stream is never held whole. With one thread,
    the items are worked on in order, while the caller's thread makes the next.
    """
    if isinstance(items, Sized) and len(items) < 2:  # Starting a thread would cost more.
        yield from map(work, items)
        return
    begun: deque[Future[Outcome]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            begun.append(pool.submit(work, item))
            if len(begun) > threads:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
