"""Flies 3,000 boids for 20 seconds, and draws them in flock.png, coloured by heading."""

import matplotlib.pyplot as plt
import numpy as np

import throng

SIDE = 160

world = throng.World(size=[SIDE, SIDE], boundary="wrap")
rules = throng.Boids(4, cohesion=0.5, alignment=1, separation=3, separation_range=1.5)
bird = world.add_kind(throng.Kind(min_speed=4, max_speed=8, max_accel=30, boids=rules))
world.scatter(bird, 3000, speed=6)
world.step(1200)

figure, axes = plt.subplots(figsize=(8, 8), layout="constrained")
x, y = world.positions().T
dx, dy = world.directions().T
axes.quiver(
    x,
    y,
    dx,
    dy,
    world.headings(),
    cmap="hsv",
    clim=(-np.pi, np.pi),
    pivot="mid",
    scale=90,
    width=0.002,
)
groups = world.metrics(group_range=4).groups
title = f"{len(world):,} boids in {len(groups)} groups after {world.steps * world.dt:.0f} s"
axes.set(title=title, xlim=(0, SIDE), ylim=(0, SIDE), aspect="equal", facecolor="0.1")
figure.savefig("flock.png", dpi=120)
print(f"flock.png: {title}")
