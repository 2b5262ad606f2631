"""How far does a crate slide down a ramp? A sweep of slopes and frictions on Dask, with a plot.

Run it as `python dask_sweep.py PLOT.png [SCHEDULER]`. Without a scheduler's address it starts two workers here.
"""

import sys

import numpy as np
from distributed import Client, LocalCluster
from matplotlib.figure import Figure
from numpy.typing import NDArray

import skerry2d as sk

SLOPES = np.linspace(0.0, 1.0, 21)
FRICTIONS = np.linspace(0.0, 1.0, 21)


def build(case: tuple[float, float]) -> sk.World:
    """A crate at rest on a ramp that falls by `slope` for each metre to the right."""
    slope, friction = case
    world = sk.World(sleep=False)
    world.add_body(sk.Segment((-3, 3 * slope), (30, -30 * slope), friction=friction), type="static")
    # Unlike a sine, a square root has the same bits on every worker.
    down = np.array([1.0, -slope]) / np.sqrt(1.0 + slope * slope)
    up = np.array([-down[1], down[0]])
    world.add_body(sk.Polygon([-down, down, down + up, up - down], friction=friction))
    return world


def slide(batch: sk.Batch, cases: list[tuple[float, float]]) -> NDArray[np.float64]:
    """How far each world's crate goes in two seconds."""
    batch.step(1 / 60, steps=120)
    x, y, _ = batch.poses()[:, 1].T
    return np.asarray(np.sqrt(x * x + y * y))


def main(plot: str, scheduler: str | None = None) -> None:
    """Runs the sweep, and saves its plot."""
    cases = [(slope, friction) for friction in FRICTIONS for slope in SLOPES]
    if scheduler:
        with Client(scheduler) as client:
            distances = sk.sweep(build, slide, cases, client=client)
    else:
        cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with cluster, Client(cluster) as client:
            distances = sk.sweep(build, slide, cases, client=client)

    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    mesh = left.pcolormesh(SLOPES, FRICTIONS, np.reshape(distances, (len(FRICTIONS), len(SLOPES))))
    left.plot([0, 1], [0, 1], "w--", label="friction = slope")
    left.set(xlabel="slope", ylabel="friction", title="Metres slid in 2 s")
    left.legend()
    figure.colorbar(mesh)
    world = build((0.5, 0.3))
    for _ in range(3):
        world.plot(right, view=((-3, -5), (9, 3)))
        world.step(1 / 60, steps=80)
    right.set(title="Slope 0.5, friction 0.3")
    figure.savefig(plot)
    print(f"{len(cases)} worlds, and the longest slide was {max(distances):.2f} m")


if __name__ == "__main__":
    main(*sys.argv[1:])
