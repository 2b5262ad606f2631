"""Times the package against the `skerry` command and against pymunk, and exits 1 if it misses a target.

Usage: python benchmark.py PATH_OF_SKERRY [ROUNDS]

Each round takes all the times one after another. A figure is the median of the rounds' ratios, so that a change in the
machine's speed falls on both sides.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pymunk
import pymunk.batch
from examples.walker import MOTOR_TORQUE, Walker, WalkerVectorEnv

import skerry2d as sk

DT = 1 / 60
COLUMNS, ROWS = 250, 20
PILE_STEPS = 120
WALKERS = 1024
WALKER_STEPS = 60

# Each is the ratio of two times, with the range that it must be in.
FIGURES = [
    ("A step of 5,000 boxes, Python over Rust", "pile", "pile in Rust", 0.0, 1.05),
    ("The same step, pymunk over Skerry", "pile in pymunk", "pile", 10.0, np.inf),
    ("The same, with Skerry on two threads", "pile in pymunk", "pile on two threads", 10.0, np.inf),
    ("Reading 5,000 poses, pymunk.batch over Skerry", "poses in pymunk", "poses", 1.0, np.inf),
    ("A walker's step, in a batch over alone in Rust", "walker in a batch", "walker in Rust", 0.0, 2.0),
    ("The batch, one thread over two", "walker in a batch", "walker on two threads", 1.7, np.inf),
]


def mean_seconds(call: Callable[[], object], count: int) -> float:
    """Leaves out a first call, as the command leaves out its first step."""
    call()
    start = time.perf_counter()
    for _ in range(count - 1):
        call()
    return (time.perf_counter() - start) / (count - 1)


def seconds_in_rust(command: str, scene: Path) -> float:
    """The command's own time for `World::step`."""
    printed = subprocess.run([command, "run", scene, "--threads", "1", "--json"], check=True, capture_output=True)
    return float(json.loads(printed.stdout)["ms_per_step"]) / 1000


def brick_positions() -> list[tuple[float, float]]:
    """Unit boxes in courses like a wall's, so that each rests on two and all are one island."""
    return [(1.05 * (column + row % 2 / 2), row + 0.5) for row in range(ROWS) for column in range(COLUMNS)]


def pile() -> sk.World:
    """The boxes on a floor, with sleep off, as it is in pymunk."""
    world = sk.World(sleep=False)
    world.add_body(sk.Rectangle(4 * COLUMNS, 2), type="static", position=(0, -1))
    world.add_bodies(sk.Rectangle(1, 1), brick_positions())
    return world


def pile_in_pymunk() -> pymunk.Space:
    """The same at pymunk's defaults, but for the overlap that it allows, which is meant for pixels."""
    space = pymunk.Space()
    space.gravity = (0, -10)
    space.collision_slop = 0.005
    floor = pymunk.Poly(space.static_body, [(x * 2 * COLUMNS, y) for x in (-1, 1) for y in (-2, 0)])
    floor.friction = 0.6**0.5
    space.add(floor)
    for position in brick_positions():
        body = pymunk.Body()
        body.position = position
        box = pymunk.Poly.create_box(body, (1, 1))
        box.density = 1
        box.friction = floor.friction
        space.add(body, box)
    return space


def time_piles(command: str, scene: Path) -> dict[str, float]:
    """Seconds for a step of the pile, and for reading its poses into an array."""
    world = sk.World.from_scene(scene, threads=1)
    shared = sk.World.from_scene(scene, threads=2)
    space = pile_in_pymunk()
    buffer = pymunk.batch.Buffer()
    fields = pymunk.batch.BodyFields.POSITION | pymunk.batch.BodyFields.ANGLE

    def poses_in_pymunk() -> object:
        buffer.clear()
        pymunk.batch.get_space_bodies(space, fields, buffer)
        return np.frombuffer(buffer.float_buf()).reshape(-1, 3)

    return {
        "pile in Rust": seconds_in_rust(command, scene),
        "pile": mean_seconds(lambda: world.step(DT), PILE_STEPS),
        "pile on two threads": mean_seconds(lambda: shared.step(DT), PILE_STEPS),
        "pile in pymunk": mean_seconds(lambda: space.step(DT), PILE_STEPS),
        "poses in pymunk": mean_seconds(poses_in_pymunk, 100),
        "poses": mean_seconds(world.poses, 100),
    }


def standing_walker() -> sk.World:
    """A walker that its motors hold up, so that every step has the same work: four joints and two contacts."""
    walker = Walker()
    walker.world.set_motors(walker.joints, 0.0, MOTOR_TORQUE)
    return walker.world


def time_walkers(command: str, scene: Path) -> dict[str, float]:
    """Seconds for one walker's step, with one step of the batch in each call."""
    world = sk.World.from_scene(scene)
    world.forget_scene()

    def in_a_batch(threads: int) -> float:
        batch = sk.Batch(world, WALKERS, threads=threads)
        return mean_seconds(lambda: batch.step(DT), WALKER_STEPS) / WALKERS

    envs = WalkerVectorEnv(WALKERS, threads=2)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    return {
        "walker in Rust": seconds_in_rust(command, scene),
        "walker in a batch": in_a_batch(1),
        "walker on two threads": in_a_batch(2),
        "action in the vector environment": mean_seconds(lambda: envs.step(envs.action_space.sample()), 30) / WALKERS,
    }


def main(command: str, rounds: str = "15") -> int:
    """Prints the times and the figures."""
    with tempfile.TemporaryDirectory() as folder:
        piles = Path(folder, "pile.json")
        walkers = Path(folder, "walker.json")
        sk.Scene.from_world(pile(), DT, PILE_STEPS).save(piles)
        sk.Scene.from_world(standing_walker(), DT, 20_000).save(walkers)
        taken = [time_piles(command, piles) | time_walkers(command, walkers) for _ in range(int(rounds))]

    print(f"pymunk {pymunk.version}, {sk.World().simd_name}, medians of {rounds} rounds")
    for name in taken[0]:
        print(f"{statistics.median(times[name] for times in taken) * 1e6:10.1f} us  {name}")
    misses = 0
    for title, over, under, least, most in FIGURES:
        low, median, high = np.quantile([times[over] / times[under] for times in taken], [0.25, 0.5, 0.75])
        target = f"at least {least}" if least else f"at most {most}"
        verdict = "met" if least <= median <= most else "MISSED"
        misses += verdict != "met"
        print(f"{title}: {median:.2f} (quartiles {low:.2f} to {high:.2f}), {target}: {verdict}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
