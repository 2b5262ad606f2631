import copy
import inspect
import math

import pytest
from pytest import approx

import skerry2d as sk
from support import DT, hash_after, heap, with_floor


def defaults_of(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}


def test_a_body_falls_as_the_closed_form_says():
    world = sk.World(gravity=(0, -8), substeps=5)
    ball = world.add_body(sk.Circle(0.5), position=(1, 100), velocity=(3, 0))
    world.step(DT, steps=60)
    assert ball.position == approx((4, 100 - 8 / 2), abs=1e-4)
    assert ball.velocity == approx((3, -8), abs=1e-4)
    assert world.step_count == 60


def test_a_position_keeps_double_precision():
    body = sk.World().add_body(position=(1e6 + 0.001, 0.1), angle=0.1)
    assert (body.position, body.angle) == ((1e6 + 0.001, 0.1), 0.1)


def test_the_defaults_in_the_signatures_are_the_real_ones():
    plain, spelled = sk.World(), sk.World(**defaults_of(sk.World))
    plain.add_body(sk.Circle(1))
    spelled.add_body(sk.Circle(1), **defaults_of(sk.World.add_body))
    assert plain.snapshot() == spelled.snapshot()


SETTINGS = {
    "gravity": (1.0, 2.0),
    "substeps": 7,
    "sleep": False,
    "hit_speed": 2.5,
    "max_speed": 64.0,
    "max_boost": 3,
    "max_strain": 0.125,
    "contact_hertz": 20.0,
    "contact_damping": 5.0,
    "joint_hertz": 40.0,
    "joint_damping": 2.0,
    "max_push_speed": 1.5,
    "min_bounce_speed": 0.75,
    "sleep_speed": 0.25,
    "sleep_time": 4.0,
    "pair_budget": (100, 6),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_is_also_a_property(name):
    given = sk.World(**{name: SETTINGS[name]}, units_per_meter=50)
    changed = sk.World(units_per_meter=50)
    assert getattr(changed, name) == approx(defaults_of(sk.World)[name])
    setattr(changed, name, SETTINGS[name])
    assert (getattr(given, name), given.units_per_meter) == (SETTINGS[name], 50)
    assert given.snapshot() == changed.snapshot()


BODY_OPTIONS = {
    "type": "kinematic",
    "position": (1.5, 2.5),
    "angle": 0.25,
    "velocity": (3.0, -1.0),
    "angular_velocity": 2.0,
    "linear_damping": 0.5,
    "angular_damping": 0.75,
    "gravity_scale": -2.0,
    "mass": 7.0,
    "mass_properties": (2.0, (0.5, 0.25), 3.0),
    "fixed_rotation": True,
    "fixed_position": True,
    "bullet": True,
    "can_sleep": False,
    "enabled": False,
    "boost": 3,
    "user_data": 2**64 - 1,
}


@pytest.mark.parametrize("name", BODY_OPTIONS)
def test_a_keyword_of_a_body_is_also_its_property(name):
    world = sk.World()
    value = BODY_OPTIONS[name]
    given = world.add_body(sk.Circle(1), **{name: value})
    changed = world.add_body(sk.Circle(1))
    assert getattr(changed, name) != value
    setattr(changed, name, value)
    assert getattr(given, name) == getattr(changed, name) == value
    for other in BODY_OPTIONS:
        assert getattr(given, other) == getattr(changed, other)


SHAPE_OPTIONS = {
    "density": 2.5,
    "friction": 0.25,
    "restitution": 0.5,
    "rolling_resistance": 0.125,
    "surface_speed": -3.0,
    "friction_rule": "min",
    "restitution_rule": "average",
    "filter": sk.Filter(collision=(2, 5), sensor=(3, 6), fluid=(4, 7)),
    "sensor": True,
    "fluid": sk.Fluid(2.0, 3.0, (0.0, -4.0)),
    "one_way": (0.0, 1.0),
    "pre_solve": True,
    "user_data": 9,
}


@pytest.mark.parametrize("name", SHAPE_OPTIONS)
def test_a_keyword_of_a_shape_is_also_its_property(name):
    value = SHAPE_OPTIONS[name]
    given, changed = sk.World().add_body(sk.Circle(1, **{name: value}), sk.Circle(1)).shapes
    assert getattr(changed, name) != value
    setattr(changed, name, value)
    assert getattr(given, name) == getattr(changed, name) == value
    for other in SHAPE_OPTIONS:
        assert getattr(given, other) == getattr(changed, other)


@pytest.mark.parametrize(
    ("shape", "area", "corners"),
    [
        (sk.Circle(2, offset=(1, 0)), 4 * math.pi, (-1, -2, 3, 2)),
        (sk.Rectangle(4, 2, angle=math.pi / 2), 8, (-1, -2, 1, 2)),
        (sk.Rectangle(4, 2, 1), 8 + 12 + math.pi, (-3, -2, 3, 2)),
        (sk.Capsule((0, 0), (3, 0), 1), 6 + math.pi, (-1, -1, 4, 1)),
        (sk.Segment((0, 1), (2, 3)), 0, (0, 1, 2, 3)),
        (sk.Polygon([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]), 3, (0, 0, 2, 2)),
        (sk.Chain([(0, 0), (1, 2), (3, 0)]), 0, (0, 0, 3, 2)),
    ],
)
def test_each_shape_has_its_area_and_box(shape, area, corners):
    body = sk.World().add_body(shape)
    assert body.shapes[0].area == approx(area, abs=1e-4)
    assert [*body.aabb.min, *body.aabb.max] == approx(corners, abs=1e-4)


@pytest.mark.parametrize(
    "shape",
    [
        sk.Circle(2, offset=(1, 0)),
        sk.Capsule((0, 0), (3, 0), 1),
        sk.Segment((0, 1), (2, 3)),
        sk.Polygon([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)], 0.25),
        sk.Chain([(0, 0), (1, 2), (3, 0)], closed=True),
    ],
)
def test_geometry_is_read_back(shape):
    world = sk.World()
    world.add_body(shape, position=(5, 6), angle=1)
    [added] = world.shapes
    assert added.geometry == added.placed.shape == shape
    assert added.placed.aabb == sk.PlacedShape(shape, (5, 6), 1).aabb


def test_a_closed_chain_has_one_more_link():
    points = [(0, 0), (1, 2), (3, 0)]
    body = sk.World().add_body(sk.Chain(points), sk.Chain(points, closed=True), type="static")
    assert [shape.part_count for shape in body.shapes] == [2, 3]


def test_shapes_are_added_replaced_and_removed():
    body = sk.World().add_body(sk.Rectangle(1, 1))
    extra = body.add_shape(sk.Rectangle(1, 2, density=3))
    assert (extra.body, body.mass) == (body, approx(7))
    smaller = extra.replace(sk.Rectangle(1, 2))
    assert (extra.exists, body.mass) == (False, approx(3))
    smaller.remove()
    assert body.mass == approx(1)


def test_forces_and_impulses_obey_newton():
    world = sk.World(gravity=(0, 0))
    pushed, struck, twisted = (world.add_body(mass_properties=(2, (0, 0), 4)) for _ in range(3))
    pushed.apply_force((60, 0), at=(0, -1))
    struck.apply_impulse((0, 6), at=(2, 0))
    twisted.apply_torque(120)
    twisted.apply_angular_impulse(4)
    twisted.apply_force((0, 120))
    twisted.apply_impulse((2, 0))
    assert (pushed.force, pushed.torque) == ((60, 0), 60)
    world.step(DT)
    world.step(DT)
    assert (*pushed.velocity, pushed.angular_velocity) == approx((0.5, 0, 0.25))
    assert (*struck.velocity, struck.angular_velocity) == approx((0, 3, 3))
    assert (*twisted.velocity, twisted.angular_velocity) == approx((1, 1, 1.5))


def test_points_go_between_frames():
    body = sk.World().add_body(position=(1, 2), angle=math.pi / 2, velocity=(1, 0), angular_velocity=2)
    assert body.world_point((1, 0)) == approx((1, 3))
    assert body.local_point((1, 3)) == approx((1, 0), abs=1e-6)
    assert body.velocity_at((1, 3)) == approx((-1, 0))
    assert body.center_of_mass == (1, 2)


def test_a_body_sleeps_and_wakes():
    world = with_floor()
    box = world.add_body(sk.Rectangle(1, 1), position=(0, 0.5), asleep=True)
    world.step(DT)
    assert (box.asleep, world.moved_bodies, world.stats.awake_bodies) == (True, [], 0)
    box.wake()
    world.step(DT)
    assert (box.asleep, world.moved_bodies, world.stats.awake_bodies) == (False, [box], 1)
    assert world.stats.times.solve > 0
    box.sleep()
    box.apply_force((1, 0), wake=False)
    assert box.asleep


def test_a_kinematic_body_reaches_its_target_and_stops():
    world = sk.World()
    lift = world.add_body(type="kinematic")
    lift.set_target_pose((0.5, 1), 0.25, DT)
    world.step(DT, 3)
    assert (*lift.position, lift.angle) == approx((0.5, 1, 0.25), abs=1e-3)


def test_handles_are_equal_by_what_they_name():
    world = sk.World()
    body = world.add_body(sk.Circle(1))
    assert {body: "mine"}[world.bodies[0]] == "mine"
    assert body == world.body(body.id) != world.copy().body(body.id)
    assert body.shapes == [world.shape(body.shapes[0].id)]
    assert body != body.id
    assert body.world is world


def test_a_compound_moves_and_goes_as_one():
    world = sk.World()
    outer = world.add_compound()
    inner = world.add_compound(parent=outer)
    bodies = [world.add_body(position=(1, 0), compound=outer), world.add_body(position=(2, 0), compound=inner)]
    assert (outer.bodies, inner.parent, world.compounds) == (bodies, outer, [outer, inner])
    outer.move((0, 5), math.pi / 2, pivot=(1, 0))
    assert bodies[1].position == approx((1, 6))
    outer.remove()
    assert (world.body_count, inner.exists) == (0, False)


def test_threads_and_vector_width_change_no_bit():
    worlds = [heap(count=900, threads=1, simd="scalar"), heap(count=900, threads=3), heap(count=900)]
    assert (worlds[0].simd_name, worlds[0].threads, worlds[1].threads) == ("scalar", 1, 3)
    assert len({hash_after(world, 30) for world in worlds}) == 1


def test_many_steps_in_one_call_are_as_many_calls():
    single = heap()
    for _ in range(100):
        single.step(DT)
    assert hash_after(heap(), 100) == single.state_hash()


def test_the_clock_counts_steps_and_blends_poses():
    world = sk.World(gravity=(0, 0))
    body = world.add_body(velocity=(4, 0))
    clock = sk.FixedStep(0.25, max_steps=3)
    world.step(clock.dt, clock.advance(0.625))
    assert (world.step_count, clock.fraction) == (2, 0.5)
    assert clock.pose(body) == ((1.5, 0), 0)
    twin = copy.copy(clock)
    assert (twin.fraction, twin.advance(100)) == (0.5, 3)


def test_vectors_do_arithmetic():
    vector = sk.Vec2(3, 4)
    assert (vector + (1, 1), (1, 1) - vector, 2 * vector, vector / 2) == ((4, 5), (-2, -3), (6, 8), (1.5, 2))  # noqa: RUF005
    assert (vector.length, vector.dot((1, 2))) == (5, 11)


def test_reprs_say_what_things_are():
    world = sk.World()
    body = world.add_body(sk.Rectangle(1, 2), position=(1, 2))
    joint = world.add_joint(sk.WeldJoint(body, world.add_body()))
    assert repr(world) == "<World: 2 bodies, 1 joints, step 0>"
    assert repr(body) == "<body 0v0: dynamic at (1.000, 2.000)>"
    assert repr(body.shapes[0]) == "<shape 0v0: area 2.000 on body 0v0>"
    assert repr(joint) == "<joint 0v0: weld of body 0v0 and body 1v0>"
    assert repr(sk.Circle(0.5, friction=0.1)) == "Circle(radius=0.5, friction=0.1)"
    body.remove()
    assert repr(body) == "<body 0v0: removed>"


def test_everything_public_has_a_docstring_and_a_repr_of_its_own():
    for name in sk.__all__:
        item = getattr(sk, name)
        if inspect.isclass(item) or inspect.isroutine(item):
            assert item.__doc__, name
        if inspect.isclass(item) and item.__module__ == "skerry2d":
            assert "__repr__" in vars(item), name
            assert [key for key, member in vars(item).items() if key[0] != "_" and not member.__doc__] == []
