"""Outlines with holes, the tools that make them, and carving."""

import math
import pickle

import numpy as np
import pytest

import skerry2d as sk
from skerry2d import terrain


def square(half, x=0.0):
    return [(x - half, -half), (x + half, -half), (x + half, half), (x - half, half)]


def test_outlines_are_combined_and_broken_up():
    first, second = [square(2)], np.array([square(1, x=2)])
    areas = [
        terrain.area(combine(first, second)) for combine in (terrain.union, terrain.difference, terrain.intersection)
    ]
    assert areas == [18, 14, 2]
    assert sorted(len(island) for island in terrain.islands([square(2), square(1), square(1, x=9)])) == [1, 2]
    assert [terrain.area(shard) for shard in terrain.fracture(first, [(0, 0), (2, 0)])] == [12, 4]
    assert terrain.area(terrain.outlines_of(sk.Circle(1), 1e-4)) == pytest.approx(math.pi, abs=1e-3)


def test_grids_are_read_by_row_whatever_their_layout():
    tiles = np.array([[1, 1, 1], [0, 0, 1]])
    for grid in (tiles, tiles.tolist(), np.asfortranarray(tiles), tiles.astype(">f4")):
        (outline,) = terrain.outlines_of_tiles(grid, (2, -1))
        assert sorted(outline) == [(0, -1), (0, 0), (4, -2), (4, -1), (6, -2), (6, 0)]
    rows, columns = np.mgrid[:41, :61]
    bitmap = np.where(np.hypot(rows - 20, columns - 30) < 15, 255, 0).astype(np.uint8)
    (disc,) = terrain.outlines_of_field(bitmap, level=127.5, tolerance=1)
    assert len(disc) < 20
    assert all(abs(math.dist(corner, (30, 20)) - 15) < 1 for corner in disc)


@pytest.mark.parametrize("grid", [[1, 2], [["a"]], np.zeros((2, 0)), np.broadcast_to(0.0, (1 << 20, 1 << 20))])
def test_a_bad_grid_is_refused(grid):
    for trace in (terrain.outlines_of_tiles, terrain.outlines_of_field):
        with pytest.raises(sk.InvalidValueError):
            trace(grid)


def test_a_shape_is_carved_filled_drawn_and_pickled():
    world = sk.World()
    (wall,) = world.add_body(sk.Outlines([square(4), square(1)]), type="static").shapes
    assert wall.geometry == sk.Outlines([square(4), square(1)])
    assert len(world.outlines(0.01)[0].strips) == 2
    saw = sk.PlacedShape(sk.Rectangle(1, 20), (2.5, 0))
    assert world.copy().shapes[0].carve(saw, largest_loose=0).loose == []
    carved = wall.carve(saw)
    assert (carved.area, carved.removed, wall.area) == (8, False, 44)
    assert world.add_body(sk.Outlines(carved.loose[0])).mass == 8
    assert wall.fill(sk.PlacedShape(sk.Rectangle(3, 3), (0, 0))) == 4
    assert pickle.loads(pickle.dumps(world)).state_hash() == world.state_hash()
    with pytest.raises(sk.InvalidValueError):
        wall.carve(saw, -1)
    assert wall.carve(sk.PlacedShape(sk.Circle(99), (0, 0))).removed
    assert not wall.exists


def test_a_dynamic_character_has_its_mass_and_runs():
    world = sk.World()
    world.add_body(sk.Rectangle(40, 1), type="static", position=(0, -0.5))
    hero = world.add_character(sk.Circle(0.5), position=(0, 0.5), type="dynamic", mass=70, grip=2)
    for _ in range(60):
        hero.move((3 / 60, 0), 1 / 60)
        world.step(1 / 60)
    assert (hero.body.mass, hero.grip) == (70, 2)
    assert hero.ground is not None
    assert hero.body.velocity == pytest.approx((3, 0), abs=0.01)
