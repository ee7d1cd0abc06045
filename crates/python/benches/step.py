"""Times the same steps through Python and in Rust, by turns, so that both meet the same machine.

THRONG_TWIN names the Rust side, the crate's example `twin`, built with the same profile.
"""

import argparse
import os
import subprocess
from collections.abc import Callable
from statistics import median
from time import perf_counter

import throng

STEPS_A_TURN = 10


def compare(name: str, agents: int, rounds: int) -> str:
    world = throng.Scenario(name, agents=agents).start()
    command = [os.environ["THRONG_TWIN"], name, str(agents)]
    twin = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def in_python() -> tuple[int, float]:
        started = perf_counter()
        for _ in range(STEPS_A_TURN):
            world.step()
        seconds = perf_counter() - started
        return world.state_hash(), seconds

    def in_rust() -> tuple[int, float]:
        assert twin.stdout is not None
        print(STEPS_A_TURN, file=twin.stdin, flush=True)
        state_hash, seconds = twin.stdout.readline().split()
        return int(state_hash), float(seconds)

    times: dict[Callable[[], tuple[int, float]], list[float]] = {in_python: [], in_rust: []}
    with twin:
        for turn in range(rounds + 1):
            hashes = set()
            for side in (in_python, in_rust) if turn % 2 else (in_rust, in_python):
                state_hash, seconds = side()
                hashes.add(state_hash)
                times[side].append(seconds * 1000 / STEPS_A_TURN)
            if len(hashes) > 1:
                raise SystemExit(f"{name}: the hashes differ after {world.steps} steps")

    # The first turn warms both up.
    python, rust = times[in_python][1:], times[in_rust][1:]
    ratio = median(ours / theirs for ours, theirs in zip(python, rust, strict=True))
    return (
        f"{name}, {agents:,} agents: Python {median(python):.3f} ms a step, "
        f"Rust {median(rust):.3f} ms, median ratio {ratio:.3f}, same hash"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=60)
    options = parser.parse_args()
    for name in "flock-2d", "flock-3d":
        print(compare(name, options.agents, options.rounds))
