import math

import pytest
from pytest import approx

import skerry2d as sk
from support import DT


@pytest.fixture
def world():
    return sk.World(sleep=False)


@pytest.fixture
def ground(world):
    return world.add_body(type="static")


def weight(world, position=(0, 0), mass=1):
    return world.add_body(sk.Circle(0.2), position=position, mass=mass)


def test_a_hinge_is_driven_to_its_limit(world, ground):
    joint = world.add_joint(sk.RevoluteJoint(ground, weight(world), motor=(2, 100), limits=(0, 1.5)))
    world.step(DT, 30)
    assert joint.coordinate == approx(1, abs=0.01)
    world.step(DT, 60)
    assert (joint.kind, joint.coordinate) == ("revolute", approx(1.5, abs=0.001))


def test_a_slider_takes_gravitys_share_along_its_axis(world, ground):
    body = weight(world)
    joint = world.add_joint(sk.PrismaticJoint(ground, body, (3, -4)))
    world.step(DT, 60)
    assert body.velocity == approx((4.8, -6.4), abs=0.01)
    assert joint.axis == (3, -4)


def test_a_rod_bears_its_load(world, ground):
    body = weight(world, (0, -2), mass=3)
    joint = world.add_joint(sk.DistanceJoint(ground, body))
    world.step(DT, 60)
    assert (joint.coordinate, joint.error) == approx((2, 0), abs=0.01)
    assert joint.force == approx((0, 30), abs=0.01)
    assert (joint.bodies, body.joints, world.joints) == ((ground, body), [joint], [joint])


def test_a_weld_bears_a_moment(world, ground):
    joint = world.add_joint(sk.WeldJoint(ground, weight(world, (0.25, 0), mass=2), at=(0, 0)))
    world.step(DT, 120)
    assert joint.torque == approx(5, rel=0.01)
    assert joint.anchors == ((0, 0), (-0.25, 0))


def test_a_wheel_sags_by_g_over_omega_squared(world, ground):
    joint = world.add_joint(sk.WheelJoint(ground, weight(world), (0, 1)))
    world.step(DT, 120)
    assert joint.coordinate == approx(-10 / (8 * math.pi) ** 2, rel=0.02)
    joint.spring = None
    world.step(DT, 60)
    assert joint.bodies[1].velocity.y == approx(-10, abs=0.01)


def test_a_gear_keeps_its_ratio(world, ground):
    a, b = weight(world), weight(world, (5, 0))
    world.add_joint(sk.RevoluteJoint(ground, b, at=(5, 0), motor=(1, 100)))
    joint = world.add_joint(sk.GearJoint(a, b, -3))
    world.step(DT, 30)
    assert (a.angular_velocity, joint.ratio) == approx((-3, -3), abs=0.01)


def test_a_pulley_is_atwoods_machine(world):
    light, heavy = weight(world, (-1, 0)), weight(world, (1, 0), mass=3)
    joint = world.add_joint(sk.PulleyJoint(light, heavy, ((-1, 10), (1, 10))))
    world.step(DT, 60)
    assert (light.velocity.y, heavy.velocity.y) == approx((5, -5), abs=0.02)
    assert joint.wheels == ((-1, 10), (1, 10))


def test_a_linear_motor_holds_a_velocity(world, ground):
    body = weight(world)
    joint = world.add_joint(sk.LinearMotorJoint(ground, body, (1, 0), 1000))
    joint.velocity = (0, 2)
    world.step(DT, 10)
    assert body.velocity == approx((0, 2), abs=0.01)


def test_a_target_drags_its_body(world):
    world.gravity = (0, 0)
    body = weight(world)
    joint = world.add_joint(sk.TargetJoint(body, (0, 0), max_force=1000))
    joint.target = (2, 1)
    world.step(DT, 120)
    assert body.position == approx((2, 1), abs=0.01)
    assert (joint.max_force, joint.world_anchors[0]) == (1000, (2, 1))


def test_an_axis_lock_leaves_the_other_axis_free(world):
    body = weight(world, (2, 0))
    joint = world.add_joint(sk.AxisLockJoint(body, (1, 0)))
    body.apply_impulse((5, 0))
    world.step(DT, 60)
    # Semi-implicit Euler over n substeps falls by g t^2 (1 + 1/n) / 2.
    assert (joint.kind, body.position) == ("axis_lock", approx((2, -5 * (1 + 1 / 240)), abs=0.001))


def test_an_overloaded_joint_breaks(world, ground):
    joint = world.add_joint(sk.DistanceJoint(ground, weight(world, (0, -1), mass=9), break_force=10, user_data=5))
    world.step(DT)
    [event] = world.events
    assert (type(event), event.joint, event.user_data, event.bodies[0]) == (sk.JointBroke, joint, 5, ground)
    assert (joint.exists, world.joint_count) == (False, 0)


OPTIONS = {
    "anchors": ((0.5, 0.0), (0.0, 0.25)),
    "limits": (-1.0, 2.0),
    "motor": (1.5, 20.0),
    "spring": (3.0, 0.5),
    "rest": 0.5,
    "reference_angle": 0.1,
    "break_force": 5.0,
    "break_torque": 6.0,
    "break_error": 7.0,
    "interact": True,
    "enabled": False,
    "user_data": 8,
}


@pytest.mark.parametrize("name", OPTIONS)
def test_a_keyword_is_also_a_property_that_changes_nothing_else(world, ground, name):
    body = weight(world)
    full = world.add_joint(sk.RevoluteJoint(ground, body, **OPTIONS))
    plain = world.add_joint(sk.RevoluteJoint(ground, body))
    default = getattr(plain, name)
    assert default != OPTIONS[name]
    setattr(full, name, default)
    assert {key: getattr(full, key) for key in OPTIONS} == OPTIONS | {name: default}
    setattr(plain, name, OPTIONS[name])
    assert getattr(plain, name) == OPTIONS[name]
