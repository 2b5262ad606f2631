"""Times the package against the `skerry` command and against pymunk and Gymnasium, and exits 1 if it misses a target.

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

import gymnasium
import numpy as np
import pymunk
import pymunk.batch

import skerry2d as sk
import skerry2d.envs

DT = 1 / 60
COLUMNS, ROWS = 250, 20
PILE_STEPS = 120
WORLDS = 1024
TASKS = {"LunarLander": 8.0, "BipedalWalker": 12.0}
"""Each has the lead that it is to have."""

# Each is the ratio of two times, with the range that it must be in.
FIGURES = [
    ("A step of 5,000 boxes, Python over Rust", "pile", "pile in Rust", 0.0, 1.05),
    ("The same step, pymunk over Skerry", "pile in pymunk", "pile", 10.0, np.inf),
    ("The same, with Skerry on two threads", "pile in pymunk", "pile on two threads", 10.0, np.inf),
    ("Reading 5,000 poses, pymunk.batch over Skerry", "poses in pymunk", "poses", 1.0, np.inf),
    ("Reading their contacts, pymunk.batch over Skerry", "contacts in pymunk", "contacts", 1.0, np.inf),
    ("A small stack's step, alone in Rust over in a batch", "stack in Rust", "stack in a batch", 1.0, np.inf),
    *((f"{name}, Gymnasium over Skerry", f"{name} in Gymnasium", name, lead, np.inf) for name, lead in TASKS.items()),
    *((f"{name}, one thread over two", name, f"{name} on two threads", 1.7, np.inf) for name in TASKS),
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
    """Seconds for a step of the pile, and for reading its poses and its contacts into arrays."""
    world = sk.World.from_scene(scene, threads=1)
    shared = sk.World.from_scene(scene, threads=2)
    space = pile_in_pymunk()
    buffer = pymunk.batch.Buffer()
    fields = pymunk.batch.BodyFields.POSITION | pymunk.batch.BodyFields.ANGLE

    def poses_in_pymunk() -> object:
        buffer.clear()
        pymunk.batch.get_space_bodies(space, fields, buffer)
        return np.frombuffer(buffer.float_buf()).reshape(-1, 3)

    def contacts_in_pymunk() -> object:
        buffer.clear()
        pymunk.batch.get_space_arbiters(space, pymunk.batch.ArbiterFields.ALL, buffer)
        return np.frombuffer(buffer.float_buf())

    return {
        "pile in Rust": seconds_in_rust(command, scene),
        "pile": mean_seconds(lambda: world.step(DT), PILE_STEPS),
        "pile on two threads": mean_seconds(lambda: shared.step(DT), PILE_STEPS),
        "pile in pymunk": mean_seconds(lambda: space.step(DT), PILE_STEPS),
        "poses in pymunk": mean_seconds(poses_in_pymunk, 100),
        "poses": mean_seconds(world.poses, 100),
        "contacts in pymunk": mean_seconds(contacts_in_pymunk, 5),
        "contacts": mean_seconds(world.contacts, 5),
    }


def stack() -> sk.World:
    """Three boxes that stay awake, so that every step has the same work."""
    world = sk.World(sleep=False)
    world.add_body(sk.Rectangle(10, 2), type="static", position=(0, -1))
    world.add_bodies(sk.Rectangle(1, 1), [(0, 0.5), (0, 1.5), (0, 2.5)])
    return world


def time_stacks(command: str, scene: Path) -> dict[str, float]:
    """Seconds for one world's step, with eight steps of the batch in each call."""
    batch = sk.Batch(stack(), WORLDS, threads=1)
    return {
        "stack in Rust": seconds_in_rust(command, scene),
        "stack in a batch": mean_seconds(lambda: batch.step(DT, 8), 10) / (8 * WORLDS),
    }


def timer(name: str, count: int, steps: int, **options: int) -> Callable[[], float]:
    """What takes random actions with resets, and gives the seconds for one world's step. Drawing them is not timed."""
    envs = gymnasium.make_vec(name, count, **options) if count > 1 else gymnasium.make(name)  # type: ignore[arg-type]
    envs.reset(seed=0)
    envs.action_space.seed(0)

    def take() -> float:
        actions = [envs.action_space.sample() for _ in range(steps)]
        start = time.perf_counter()
        for action in actions:
            _, _, terminated, truncated, _ = envs.step(action)
            if count == 1 and (terminated or truncated):
                envs.reset()
        return (time.perf_counter() - start) / (steps * count)

    # The first episodes all begin together.
    take()
    return take


def task_timers() -> dict[str, Callable[[], float]]:
    """They go on with their episodes from round to round."""
    timers = {}
    for name in TASKS:
        timers[f"{name} in Gymnasium"] = timer(f"{name}-v3", 1, 4000)
        timers[name] = timer(f"skerry2d/{name}-v0", WORLDS, 50, threads=1)
        timers[f"{name} on two threads"] = timer(f"skerry2d/{name}-v0", WORLDS, 50, threads=2)
    return timers


def main(command: str, rounds: str = "15") -> int:
    """Prints the times and the figures."""
    with tempfile.TemporaryDirectory() as folder:
        piles = Path(folder, "pile.json")
        stacks = Path(folder, "stack.json")
        sk.Scene.from_world(pile(), DT, PILE_STEPS).save(piles)
        sk.Scene.from_world(stack(), DT, 20_000).save(stacks)
        timers = task_timers()
        taken = [
            time_piles(command, piles) | time_stacks(command, stacks) | {name: take() for name, take in timers.items()}
            for _ in range(int(rounds))
        ]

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
