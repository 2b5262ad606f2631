import math

import pytest
from pytest import approx

import skerry2d as sk


@pytest.fixture
def world():
    """Unit circles at x = 5, 10, 15 and 20: a sensor, a fluid, a static body and a dynamic one."""
    world = sk.World()
    world.add_body(sk.Circle(1, sensor=True), position=(5, 0), type="kinematic")
    world.add_body(sk.Circle(1, fluid=sk.Fluid()), position=(10, 0), type="kinematic")
    world.add_body(sk.Circle(1, filter=sk.Filter(collision=(2, sk.ALL))), position=(15, 0), type="static")
    world.add_body(sk.Circle(1, user_data=4), position=(20, 0))
    return world


def test_rays(world):
    first = world.bodies[0]
    assert world.cast_ray((0, 0), (8, 0)) == (first.shapes[0], first, 0.5, (4, 0), (-1, 0))
    assert [hit.fraction for hit in world.cast_ray_all((0, 0), (100, 0))] == approx([0.04, 0.09, 0.14, 0.19])
    assert world.cast_ray((0, 0), (3, 0)) is None
    assert (world.cast_ray_any((0, 0), (3, 0)), world.cast_ray_any((0, 0), (5, 0))) == (False, True)


def test_shape_casts(world):
    ball = sk.PlacedShape(sk.Circle(2), (0, 0))
    assert world.cast_shape(ball, (10, 0)).fraction == approx(0.2)
    assert [hit.body for hit in world.cast_shape_all(ball, (10, 0))] == world.bodies[:2]
    assert world.cast_shape(ball.at((0, 9)), (10, 0)) is None


def test_overlaps(world):
    shapes = [body.shapes[0] for body in world.bodies]
    assert world.overlap_point((10.5, 0.5)) == [shapes[1]]
    assert world.overlap_box((5.9, -1), (14.1, 1)) == shapes[:3]
    assert world.overlap_shape(sk.PlacedShape(sk.Rectangle(0.1, 4), (17.5, 0), math.pi / 2)) == shapes[2:]
    assert shapes[0].distance(shapes[1]) == (3, (1, 0), ((6, 0), (9, 0)))


def test_each_option_of_a_filter(world):
    def seen(**options):
        return [shape.body.position.x for shape in world.overlap_box((0, -1), (30, 1), sk.QueryFilter(**options))]

    assert seen() == [5, 10, 15, 20]
    assert seen(sensors=False) == [10, 15, 20]
    assert seen(fluids=False) == [5, 15, 20]
    assert seen(collision=(1, 2)) == [15]
    assert seen(body_types=["static", "dynamic"]) == [15, 20]
    assert seen(exclude=world.bodies[3]) == [5, 10, 15]
    assert seen(predicate=lambda shape: shape.user_data) == [20]


def test_an_exception_in_a_predicate_reaches_the_caller(world):
    with pytest.raises(ZeroDivisionError):
        world.cast_ray((0, 0), (30, 0), sk.QueryFilter(predicate=lambda shape: 1 / 0))
    with pytest.raises(sk.BusyError):
        world.cast_rays((0, 0), [(30, 0)], sk.QueryFilter(predicate=lambda shape: shape.remove()))
    assert len(world.overlap_box((0, -1), (30, 1))) == 4


def test_geometry_without_a_world():
    square = sk.PlacedShape(sk.Rectangle(2, 2), (0, 0))
    other = square.at((1.5, 1))
    assert (other.position, other.angle, other.aabb) == ((1.5, 1), 0, ((0.5, 0), (2.5, 2)))
    assert square.intersection(other) == (approx(0.5), approx((0.75, 0.5)))
    assert square.penetration(other)[:2] == ((1, 0), 0.5)
    assert square.distance(square.at((5, 0))).distance == 3
    assert square.intersection(square.at((5, 0))) is None
