"""Runs of a scenario over a grid of settings and seeds."""

import itertools
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from throng._scenario import Scenario, _toml
from throng._throng import _Sweep
from throng._types import Path, column


class Executor(Protocol):
    """Any `concurrent.futures` executor, or a Dask client."""

    @property
    def submit(self) -> Callable[..., Any]: ...


class SweepTable(dict[str, NDArray[Any]]):
    """The columns of a sweep by name, with one row a run. `pandas.DataFrame` takes it as it is."""

    group_range: float
    """The longest gap within a group, which is the same in every run."""


def sweep(
    scenario: Scenario | Path,
    vary: Mapping[str, Iterable[object]],
    *,
    seeds: int = 5,
    steps: int | None = None,
    burn_in: int | None = None,
    every: int = 10,
    group_range: float | None = None,
    by_kind: bool = False,
    executor: Executor | None = None,
) -> SweepTable:
    """Runs every point of a grid for each seed, and returns the table of `throng sweep`.

    `vary` gives the values of dotted keys, in the units of files. The last key changes fastest.
    The seeds count up from the scenario's. After `burn_in` steps, by default half of them, a run
    is measured `every` so many. Each run is one task of the `executor`, which by default has a
    thread for each core.
    """
    base = scenario if isinstance(scenario, Scenario) else Scenario(scenario)
    grid = {key: _listed(key, values) for key, values in vary.items()}
    axes = [(key, [_toml(key, value) for value in values]) for key, values in grid.items()]
    fixed = [("overrides", key) for key in base.overrides]
    fixed += [("steps", "world.steps")] * (steps is not None)
    fixed += [("agents", "world.agents")] * (base.agents is not None)
    options = SimpleNamespace(
        seeds=seeds,
        steps=steps,
        burn_in=burn_in,
        every=every,
        group_range=group_range,
        by_kind=by_kind,
    )
    planned, all_seeds, names, used_range, notes = _Sweep.plan(base._open(), axes, fixed, options)
    for note in notes:
        warnings.warn(note, UserWarning, stacklevel=2)

    runs = list(itertools.product(enumerate(itertools.product(*grid.values())), all_seeds))
    with ExitStack() as stack:
        pool = executor or stack.enter_context(ThreadPoolExecutor(os.cpu_count()))
        futures = []
        for (point, _), seed in runs:
            futures.append(pool.submit(_run, planned, point, seed))
            # After an error or Ctrl-C, the runs that have not begun are dropped.
            stack.callback(_drop, futures[-1])
        results = [future.result() for future in futures]
    for complaint in itertools.chain.from_iterable(complaints for _, complaints in results):
        warnings.warn(complaint, RuntimeWarning, stacklevel=2)

    table = SweepTable()
    table.group_range = used_range
    for place, key in enumerate(grid):
        table[key] = column([values[place] for (_, values), _ in runs])
    table["seed"] = np.array([seed for _, seed in runs], np.uint64)
    figures = np.array([numbers for numbers, _ in results], np.float32)
    table.update(zip(names, figures.T, strict=True))
    return table


def _run(planned: _Sweep, point: int, seed: int) -> tuple[list[float], list[str]]:
    return planned.run(point, seed)


def _drop(future: Any) -> None:  # noqa: ANN401
    if not future.done():
        future.cancel()


def _listed(key: str, values: object) -> list[object]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"`{key}`: give a list of values, not {type(values).__name__}")
    return list(values)
