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


def test_a_cast_keeps_a_skin_and_obeys_one_way_platforms(world):
    assert world.cast_shape(sk.PlacedShape(sk.Circle(2), (0, 0)), (10, 0), skin=0.5).fraction == approx(0.15)
    world.shapes[0].sensor = False
    world.shapes[0].one_way = (1, 0)
    assert world.cast_ray((0, 0), (30, 0), sk.QueryFilter(one_way=True)).body == world.bodies[1]


def test_nearest_points_and_contacts(world):
    shape, body = world.shapes[1], world.bodies[1]
    assert world.nearest_point((10, 4)) == (shape, body, (10, 1), (0, 1), 3)
    assert world.nearest_point((10, 4), max_distance=2) is None
    probe = sk.PlacedShape(sk.Circle(1), (10, 1.5))
    assert world.shape_contacts(probe) == [(shape, body, (10, 1), (0, 1), 0.5)]
    assert [contact.depth for contact in world.shape_contacts(probe.at((10, 3)), margin=2)] == [-1]


def test_an_explosion_throws_by_width_and_fades(world):
    ball = world.bodies[3]
    ball.mass = 4
    assert world.explode((20, -4), 2, 10, falloff=2) == [ball]
    assert ball.velocity == approx((0, 10 * 2 * 0.5 / 4))
    assert world.explode((20, -4), 5, 10, sk.QueryFilter(predicate=lambda shape: shape.user_data != 4)) == []


def test_an_explosion_whose_predicate_raises_throws_nothing(world):
    world.add_body(sk.Circle(1), position=(20, 3))
    verdicts = [True]
    before = world.snapshot()
    with pytest.raises(IndexError):
        world.explode((21.5, 1.5), 2, 10, sk.QueryFilter(predicate=lambda shape: verdicts.pop()))
    assert world.snapshot() == before


def test_hulls_and_cuts():
    square = [(0, 0), (2, 0), (2, 2), (0, 2)]
    assert sk.convex_hull([(1, 1), *reversed(square)]) == square
    [left], [right] = sk.cut_polygon(square, (0.5, 0), (0, 1))
    assert sorted(left) == [(0, 0), (0, 2), (0.5, 0), (0.5, 2)]
    assert sorted(right) == [(0.5, 0), (0.5, 2), (2, 0), (2, 2)]
