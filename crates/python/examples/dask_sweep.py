"""Sweeps the noise of Vicsek's model over a Dask cluster, one run a task.

Give it the address of a scheduler whose workers have throng installed. Without one it starts two
worker processes on this machine.
"""

import argparse
import os
import socket
from contextlib import ExitStack

import numpy as np
from distributed import Client, LocalCluster

import throng

NOISES = [60, 120, 180, 240, 360]
SEEDS = [1, 2, 3, 4]
BURN_IN = 500
EVERY = 10


def measure(scenario: throng.Scenario) -> tuple[float, str]:
    """The mean polarisation of one run, and the process that ran it."""
    # Dask already runs one task a core.
    world = scenario.start(threads=1)
    world.step(BURN_IN)
    samples = []
    while world.steps < world.planned_steps:
        world.step(EVERY)
        samples.append(world.metrics(group_range=1).polarisation)
    return float(np.mean(samples)), f"{socket.gethostname()}:{os.getpid()}"


def sweep(client: Client) -> None:
    scenarios = [
        throng.Scenario("vicsek", {"kind.particle.vicsek.noise": noise, "world.seed": seed})
        for noise in NOISES
        for seed in SEEDS
    ]
    means, workers = zip(*client.gather(client.map(measure, scenarios)), strict=True)
    print("noise  polarisation  deviation")
    for noise, row in zip(NOISES, np.reshape(means, (len(NOISES), -1)), strict=True):
        print(f"{noise:5}  {row.mean():12.3f}  {row.std(ddof=1):9.3f}")
    print(f"{len(means)} runs in {len(set(workers))} worker processes")


def local_cluster() -> LocalCluster:
    return LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # The scheduler serves health checks over HTTP even with no dashboard.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scheduler", nargs="?", help="such as tcp://HOST:8786")
    address = parser.parse_args().scheduler
    with ExitStack() as stack:
        cluster = address or stack.enter_context(local_cluster())
        sweep(stack.enter_context(Client(cluster)))
