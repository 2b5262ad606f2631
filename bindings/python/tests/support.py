"""Worlds and helpers that several tests use. Worker processes import this too."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import skerry2d as sk

DT = 1 / 60
PACKAGE = Path(__file__).resolve().parents[1]
REPOSITORY = PACKAGE.parents[1]
DEADLINE = 300
"""The seconds after which something counts as hung."""


def seeds(count):
    return range(count * int(os.environ.get("SKERRY_FUZZ", "1")))


def with_floor(**settings):
    """A world whose floor has its top at y = 0."""
    world = sk.World(**settings)
    world.add_body(sk.Rectangle(200, 2), type="static", position=(0, -1))
    return world


def heap(seed=0, count=30, **settings):
    """Mixed shapes that tumble onto the floor, two of them jointed."""
    random = np.random.default_rng(seed)
    world = with_floor(**settings)
    shapes = [sk.Circle(0.4), sk.Rectangle(0.7, 0.5), sk.Capsule((-0.2, 0), (0.2, 0), 0.2)]
    ids = world.add_bodies(
        [shapes[k % 3] for k in range(count)],
        [(k // 6 * 1.1, 0.6 + k % 6) for k in range(count)],
        velocities=random.uniform(-2, 2, (count, 2)),
        angular_velocities=random.uniform(-3, 3, count),
    )
    world.add_joint(sk.DistanceJoint(ids[0], ids[1]))
    return world


def hash_after(world, steps):
    world.step(DT, steps)
    return world.state_hash()


def run_python(code, *arguments, cwd=None):
    """Runs code in an interpreter of its own, and gives what it printed."""
    command = [sys.executable, "-c", textwrap.dedent(code), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE, cwd=cwd or PACKAGE / "tests")
    assert done.returncode == 0, done.stderr
    return done.stdout
