"""Threads, signals and other processes. No test here depends on how long anything takes."""

import copy
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import throng

FOR_EVER = 2**62

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
posix = pytest.mark.skipif(sys.platform == "win32", reason="it has neither fork nor these signals")


def stepped(world: throng.World, steps: int) -> throng.World:
    world.step(steps)
    return world


def exit_code_of_fork(child: Callable[[], None]) -> int | None:
    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(300)
    return process.exitcode


def signal_once_stepping(world: throng.World, number: signal.Signals) -> None:
    def watch() -> None:
        while world.steps == 0:
            pass
        os.kill(os.getpid(), number)

    threading.Thread(target=watch, daemon=True).start()


@posix
def test_ctrl_c_leaves_a_whole_world(flock: throng.World) -> None:
    twin = copy.copy(flock)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The watcher can see a step and send its signal only if `step` lets other threads run.
    signal_once_stepping(flock, signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        flock.step(FOR_EVER)
    assert flock.steps > 0
    assert stepped(flock, 5).state_hash() == stepped(twin, flock.steps).state_hash()


@posix
def test_a_signal_handler_can_save_the_world(flock: throng.World) -> None:
    def save_and_leave(*_: object) -> None:
        raise InterruptedError(flock.save())

    usual = signal.signal(signal.SIGUSR1, save_and_leave)
    signal_once_stepping(flock, signal.SIGUSR1)
    with pytest.raises(InterruptedError) as raised:
        flock.step(FOR_EVER)
    signal.signal(signal.SIGUSR1, usual)
    assert throng.World.load(raised.value.args[0]).state_hash() == flock.state_hash()


def test_threads_take_turns_at_one_world(flock: throng.World) -> None:
    def work(_: int) -> int:
        flock.step(5)
        return len(flock.positions()) + flock.agent(0).id

    twin = copy.copy(flock)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(20))) == [5000] * 20
    assert flock.state_hash() == stepped(twin, 100).state_hash()


def test_a_call_from_inside_a_call_is_an_error(flock: throng.World) -> None:
    class Meddler:
        def __array__(self, dtype: object = None, copy: object = None) -> None:
            flock.step()

    with pytest.raises(RuntimeError, match="in use by the call that this one interrupts"):
        flock.teleport(0, Meddler())  # type: ignore[arg-type]
    assert stepped(flock, 1).steps == 1


def test_a_world_goes_to_a_worker_process_and_back(flock: throng.World) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        returned = pool.submit(stepped, flock, 10).result()
    assert returned.state_hash() == stepped(flock, 10).state_hash()


@posix
def test_a_forked_child_can_step_or_drop_the_worlds_that_it_inherits(flock: throng.World) -> None:
    flock.step()
    unused = [copy.copy(flock)]
    expected = stepped(copy.copy(flock), 10).state_hash()

    def child() -> None:
        unused.clear()
        assert (stepped(flock, 10).state_hash(), flock.threads) == (expected, 2)

    assert exit_code_of_fork(child) == 0
    assert stepped(flock, 10).state_hash() == expected


@posix
def test_a_world_in_use_at_the_fork_is_an_error_in_the_child(flock: throng.World) -> None:
    entered, forked = threading.Event(), threading.Event()

    class SlowPoint:
        def __array__(self, dtype: object = None, copy: object = None) -> object:
            entered.set()
            forked.wait()
            return np.ones(2)

    def child() -> None:
        with pytest.raises(RuntimeError, match="in use when this process was forked"):
            flock.step()

    threading.Thread(target=flock.teleport, args=(0, SlowPoint()), daemon=True).start()
    entered.wait()
    exit_code = exit_code_of_fork(child)
    forked.set()
    assert exit_code == 0
    assert flock.agent(0).position.tolist() == [1, 1]
