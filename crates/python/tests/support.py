import subprocess
import sys
from pathlib import Path

import throng

CRATE = Path(__file__).parents[1]


def at(world: throng.World, x: float, y: float) -> list[float]:
    """A point of the xy plane, in either number of dimensions."""
    return [x, y, 0.0][: world.dimensions]


def run_python(*arguments: str | Path, cwd: Path | None = None) -> str:
    """What a fresh interpreter prints. The time limit only turns a hang into a failure."""
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout
