"""Batches beyond one machine, on Dask's `distributed`.

The work is cut into batches, and each is one task that builds its own worlds. So a task that is lost with its worker
is simply run again, and gives the same bits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Generic, TypeVar

from . import _native
from ._native import Batch, World
from .errors import InvalidValueError, SkerryError

if TYPE_CHECKING:
    from distributed import Client

Case = TypeVar("Case")
Result = TypeVar("Result")


def sweep(
    build: Callable[[Case], World],
    run: Callable[[Batch, list[Case]], Iterable[Result]],
    cases: Iterable[Case],
    *,
    client: Client | None = None,
    batch_size: int = 64,
    threads: int | None = None,
) -> list[Result]:
    """Builds a world for each case, runs the worlds in batches, and gives one result for each case, in their order.

    Args:
        build: Makes the world of one case.
        run: Is given a batch and its cases. It steps the batch, and gives one result for each world, such as the rows
            of an array. Like `build`, it may be called again for the same cases, so it must depend on them alone.
        cases: Anything that can be pickled, such as numbers, dictionaries or the rows of an array.
        client: The Dask cluster to run on. Without one, the batches run here, with the same results.
        batch_size: The most worlds in one task.
        threads: The threads of each batch. By default all cores here, and one on a cluster, whose workers already run
            a task on each of their threads.

    An exception of `build` or `run` reaches the caller, and the remaining tasks are cancelled.
    """
    if batch_size < 1:
        raise InvalidValueError(f"batch_size must be 1 or more, but is {batch_size}")
    if threads is None and client is not None:
        threads = 1
    listed = list(cases)
    starts = range(0, len(listed), batch_size)
    tasks = [_Task(build, run, listed[start : start + batch_size], threads) for start in starts]
    batches = [task.results() for task in tasks] if client is None else _on_cluster(client, tasks)
    return [result for batch in batches for result in batch]


def rollouts(
    world: World,
    run: Callable[[Batch, list[Case]], Iterable[Result]],
    cases: Iterable[Case],
    *,
    client: Client | None = None,
    batch_size: int = 64,
    threads: int | None = None,
) -> list[Result]:
    """As `sweep`, with every case starting from a copy of `world` as it is now. A case is then a plan, or a seed."""
    return sweep(partial(_same, world.copy()), run, cases, client=client, batch_size=batch_size, threads=threads)


def _same(world: World, _case: object) -> World:
    return world


class _Task(Generic[Case, Result]):
    """One batch. Dask looks inside lists and tuples for its own keys and tasks, but leaves this object alone."""

    def __init__(
        self,
        build: Callable[[Case], World],
        run: Callable[[Batch, list[Case]], Iterable[Result]],
        cases: list[Case],
        threads: int | None,
    ) -> None:
        self.build = build
        self.run = run
        self.cases = cases
        self.threads = threads
        self.simulation_version = _native.SIMULATION_VERSION

    def results(self) -> list[Result]:
        if self.simulation_version != _native.SIMULATION_VERSION:
            raise SkerryError(
                f"a worker has SIMULATION_VERSION {_native.SIMULATION_VERSION} and the client has "
                f"{self.simulation_version}, so their bits would differ"
            )
        batch = Batch(map(self.build, self.cases), threads=self.threads)
        results = list(self.run(batch, list(self.cases)))
        if len(results) != len(batch):
            raise InvalidValueError(
                f"run must give one result for each of {len(batch)} worlds, but gave {len(results)}"
            )
        return results


def _on_cluster(client: Client, tasks: list[_Task[Case, Result]]) -> list[list[Result]]:
    futures = client.map(methodcaller("results"), tasks, key="skerry2d-batch", pure=False)
    try:
        return list(client.gather(futures))
    finally:
        client.cancel(futures)
