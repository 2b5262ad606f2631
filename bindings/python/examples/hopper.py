"""Grains of 3 mm in a hopper: their force chains at rest, and Beverloo's law for their flow.

In a plane, the area of grain that leaves an opening `D` in a second is `C sqrt(g) (D - k d)^1.5`, for grains of
diameter `d`. So that flow, to the power of 2/3, is a straight line in `D`.

Run it as `python hopper.py PLOT.png [GRAINS]`. With the usual 20,000 grains it takes about a minute.
"""

import sys
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray

import skerry2d as sk

Floats = NDArray[np.float64]

GRAIN = 0.003
GRAVITY = 9.81
UNITS_PER_METER = 0.01
"""The engine's tolerances are made for things of about 30 cm. This makes them a hundred times as fine."""
DT = 1 / 1000
OPENINGS = np.array([10, 14, 18, 22]) * GRAIN
SETTLING, STARTING, FLOWING = 1.0, 0.15, 0.3
"""In seconds."""


class Hopper(NamedTuple):
    """A bin whose floor is at y = 0."""

    world: sk.World
    floor: sk.Body
    grains: NDArray[np.uint64]
    areas: Floats
    half_width: float


def filled(count: int) -> Hopper:
    """A closed bin that is about twice as high as wide, with its grains at rest."""
    world = sk.World(gravity=(0, -GRAVITY), units_per_meter=UNITS_PER_METER)
    columns = round((count / 2) ** 0.5)
    pitch = 1.2 * GRAIN
    half_width = (columns + 0.5) * pitch / 2
    for x in (-half_width, half_width):
        world.add_body(sk.Segment((x, 0), (x, 6 * half_width)), type="static")
    floor = world.add_body(sk.Segment((-half_width, 0), (half_width, 0)), type="static")

    # Grains of one size would make a crystal.
    radii = np.random.default_rng(0).uniform(0.4, 0.6, count) * GRAIN
    row, column = np.divmod(np.arange(count), columns)
    places = np.column_stack([(column + 0.5 + row % 2 / 2) * pitch - half_width, (row * 0.87 + 0.5) * pitch])
    grains = world.add_bodies([sk.Circle(radius, density=7.5) for radius in radii], places)
    world.step(DT, round(SETTLING / DT))
    return Hopper(world, floor, grains, np.pi * radii**2, half_width)


def flows(hopper: Hopper) -> Floats:
    """The area of grain that leaves each opening in a second, once the flow is steady."""
    batch = sk.Batch(hopper.world, len(OPENINGS))
    for world, opening in zip(batch, OPENINGS, strict=True):
        world.body(hopper.floor.id).remove()
        halves = [sk.Segment((side * opening / 2, 0), (side * hopper.half_width, 0)) for side in (-1, 1)]
        world.add_body(*halves, type="static")
    fallen = []
    for seconds in (STARTING, FLOWING):
        batch.step(DT, round(seconds / DT))
        fallen.append((batch.poses(hopper.grains)[..., 1] < 0) @ hopper.areas)
    return np.asarray((fallen[1] - fallen[0]) / FLOWING)


def plot_chains(hopper: Hopper, axes: Axes) -> None:
    """Draws each contact as a line along its normal, as thick as its force is great."""
    contacts = hopper.world.contacts()
    load = contacts.normal_impulse / contacts.normal_impulse.mean()
    lines = contacts.point[:, None] + contacts.normal[:, None] * np.array([-GRAIN, GRAIN])[:, None] / 2
    axes.add_collection(LineCollection(list(lines), linewidths=0.25 * load, colors="black"))
    axes.autoscale_view()
    axes.set(aspect="equal", title="Force chains", xlabel="m")


def main(plot: str, count: str = "20000") -> None:
    """Fills the hopper, opens it, and saves the plots."""
    hopper = filled(int(count))
    rates = flows(hopper)
    exponent = np.polyfit(np.log(OPENINGS - 2 * GRAIN), np.log(rates), 1)[0]
    slope, offset = np.polyfit(OPENINGS, rates ** (2 / 3), 1)
    fitted = (slope * OPENINGS + offset) ** 1.5
    print(f"C = {slope**1.5 / GRAVITY**0.5:.2f} and k = {-offset / slope / GRAIN:.1f}")
    print(
        f"the flows are within {abs(rates / fitted - 1).max():.1%} of that; with k = 2 the exponent is {exponent:.2f}"
    )
    overlaps = hopper.world.contacts().penetration.clip(min=0) / GRAIN
    print(f"at rest the grains overlap by {overlaps.mean():.1%} on average, and by {overlaps.max():.1%} at most")

    figure = Figure(figsize=(11, 8), layout="constrained")
    left, right = figure.subplots(1, 2)
    plot_chains(hopper, left)
    right.plot(OPENINGS / GRAIN, rates ** (2 / 3), "o", label="measured")
    right.plot(OPENINGS / GRAIN, fitted ** (2 / 3), label="Beverloo's law")
    right.set(xlabel="opening, in grains", ylabel="(flow in m²/s) to the power of 2/3", title="Flow")
    right.legend()
    figure.savefig(plot, dpi=150)


if __name__ == "__main__":
    main(*sys.argv[1:])
