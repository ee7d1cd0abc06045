"""A data-oriented, parallel crowd engine: flocks and RTS units, with the same bits everywhere.

Start from `World`, or from a `Scenario`. Times are in seconds and angles in radians.
"""

from throng._answers import (
    Agent,
    Candidate,
    Difference,
    Event,
    Explanation,
    Metrics,
    Neighbour,
    Neighbours,
    RayHit,
    Route,
    StepStats,
)
from throng._kinds import Boids, Kind, LockOn, Reaction, Vicsek, Zones
from throng._orders import Brake, Chase, Face, Formation, Hold, Move, Order, Resume, Stop, Waypoints
from throng._scenario import Scenario
from throng._scenery import Ball, Cuboid, Map, Obstacle, Terrain
from throng._throng import Axes, Save, Snapshot, World, __version__, read_map, read_save, write_save

__all__ = [
    "Agent",
    "Axes",
    "Ball",
    "Boids",
    "Brake",
    "Candidate",
    "Chase",
    "Cuboid",
    "Difference",
    "Event",
    "Explanation",
    "Face",
    "Formation",
    "Hold",
    "Kind",
    "LockOn",
    "Map",
    "Metrics",
    "Move",
    "Neighbour",
    "Neighbours",
    "Obstacle",
    "Order",
    "RayHit",
    "Reaction",
    "Resume",
    "Route",
    "Save",
    "Scenario",
    "Snapshot",
    "StepStats",
    "Stop",
    "Terrain",
    "Vicsek",
    "Waypoints",
    "World",
    "Zones",
    "__version__",
    "read_map",
    "read_save",
    "write_save",
]
