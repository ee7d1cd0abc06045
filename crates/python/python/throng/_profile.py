"""Where the time of a run goes, as tables."""

import html
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from throng._scenario import Scenario
from throng._throng import World
from throng._types import Path, column

Table: TypeAlias = dict[str, NDArray[Any]]

_SAVING = ("ms", "share", "ratio", "noise", "is_noise", "pass", "steps")
_MEASURES = ("polarisation", "nearest_neighbour", "mean_speed", "arrivals")
_SHIFTS = tuple(f"{measure}_{side}" for measure in _MEASURES for side in ("before", "after"))


@dataclass(frozen=True, kw_only=True, repr=False)
class Profile:
    """What `throng profile` finds, and it prints as that does.

    Each table is a dict of columns, which `pandas.DataFrame` takes as it is. Times are in
    milliseconds a step.
    """

    verdict: str | None
    """The largest cost, whose it is, and where. A run that was disturbed has none."""
    kinds: Table
    """What a step saves without each kind."""
    rules: Table
    """What it saves without each rule of the dearest kinds."""
    orders: Table
    """What it saves without each order, and without the edits of the level."""
    passes: Table
    """The time of each pass."""
    calls: Table
    """The time of the host's orders, edits and spawns, which comes on top of the step."""
    slowest: Table
    """The slowest steps, and what happened in them."""
    advice: Table
    """What each change that was tried saves, and the behaviour before and after it."""
    details: dict[str, Any]
    """All that `throng profile --json` prints, with the seed, the version and the machine."""
    _text: str = field(compare=False)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"


def profile(
    source: World | Scenario | Path,
    *,
    warmup: int = 0,
    steps: int | None = None,
    advise: bool = False,
    patience: float = 20,
) -> Profile:
    """Measures what each kind, rule, order and pass costs, by stepping copies with and without it.

    The `source` is a world, which does not change, or a scenario, a save or a recording. After
    `warmup` steps it profiles so many `steps`, by default those that are left or else 120. With
    `advise` it also tries changes that may save time. It spends about `patience` seconds at most
    on the kinds, and again on the rules and on the advice. Ctrl-C stops it.
    """
    options = SimpleNamespace(warmup=warmup, steps=steps, advise=advise, patience=patience)
    if isinstance(source, World):
        encoded, text = source._profile(options, None)
    else:
        opened = (source if isinstance(source, Scenario) else Scenario(source))._open()
        encoded, text = opened.start(0, "tiles", "auto")._profile(options, opened)

    found = json.loads(encoded)
    orders = [*found["orders"], *filter(None, [found["edits"]])]
    passes = ({"name": name, **times} for name, times in found["pass_ms"].items())
    calls = ({"name": name, "ms": ms} for name, ms in found["calls_ms"].items())
    advice = ({**tried, **_shifts(tried["behaviour"])} for tried in found["advice"])
    return Profile(
        verdict=found["verdict"] and found["verdict"]["text"],
        kinds=_table(found["kinds"], "name", "agents", *_SAVING),
        rules=_table(found["rules"], "kind", "name", "agents", *_SAVING),
        orders=_table(orders, "name", "agents", *_SAVING),
        passes=_table(passes, "name", "mean", "median", "p99", "max"),
        calls=_table(calls, "name", "ms"),
        slowest=_table(found["slowest"], "step", "ms", "times_median", "cause"),
        advice=_table(advice, "kind", "set", *_SAVING, "watched", *_SHIFTS),
        details=found,
        _text=text,
    )


def _shifts(behaviour: Iterable[Mapping[str, Any]]) -> dict[str, float]:
    shifts = dict.fromkeys(_SHIFTS, np.nan)
    for shift in behaviour:
        shifts |= {f"{shift['measure']}_{side}": shift[side] for side in ("before", "after")}
    return shifts


def _table(rows: Iterable[Mapping[str, object]], *names: str) -> Table:
    listed = list(rows)
    return {name: column([row[name] for row in listed]) for name in names}
