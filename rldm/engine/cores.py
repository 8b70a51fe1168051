"""Running chunks of learners on every core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

MOST_WORKERS = 8


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _workers() -> int:
    """As many as the BLAS library would use, so that its usual settings govern rldm too."""
    threads = (int(library["num_threads"]) for library in _blas().info())
    return min(max(threads, default=2), MOST_WORKERS)


@cache
def _keep_freed_memory() -> None:
    """Spare each chunk's arrays the page faults that otherwise take a third of a grid's time.

    Once glibc has freed a large block, it keeps up to twice that much for reuse: see
    M_MMAP_THRESHOLD in mallopt(3). Elsewhere this does nothing.
    """
    np.empty(31 << 20, dtype=np.uint8)


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep each matrix product on one thread: ours are too small to gain from splitting."""
    _workers()
    _keep_freed_memory()
    with _blas().limit(limits=1):
        yield


def each[Chunk, Result](
    work: Callable[[Chunk], Result], chunks: Sequence[Chunk]
) -> Iterator[Result]:
    """`work` on every chunk, in order, so that sums do not depend on the number of cores."""
    workers = min(_workers(), len(chunks))
    if workers < 2:
        yield from map(work, chunks)
        return
    with ThreadPoolExecutor(workers) as pool:
        yield from pool.map(work, chunks, buffersize=2 * workers)


def spans(count: int, most: int) -> list[slice]:
    """Cut `count` things into equal runs of at most `most`."""
    runs = -(-count // max(most, 1))
    return [slice(run * count // runs, (run + 1) * count // runs) for run in range(runs)]
