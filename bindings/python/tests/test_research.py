"""Frame-skip, and the arrays that spare a loop over the worlds. Each is held to that loop."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import skerry2d as sk
from support import DT, heap, with_floor

CHOSEN = [3, 0]


@pytest.fixture
def batch():
    batch = sk.Batch([heap(seed, 12) for seed in range(4)])
    batch.step(DT, 50)
    return batch


@pytest.mark.parametrize("kind", ["world", "hook", "batch"])
def test_a_force_acts_throughout_a_call_whose_events_are_those_of_all_its_steps(kind):
    world = with_floor()
    ball = world.add_body(sk.Circle(0.5, friction=0, pre_solve=True), position=(0, 1), mass=2)
    stepper = sk.Batch(world, 5) if kind == "batch" else world
    stepper.apply_forces([ball], (3, 0))
    stepper.step(DT, 60, **({"pre_solve": lambda _: None} if kind == "hook" else {}))
    assert_allclose(stepper.velocities([ball])[..., 0], 1.5, rtol=1e-5)
    assert [type(event) for event in (stepper[4] if kind == "batch" else world).events] == [sk.Begin, sk.Hit]
    stepper.step(DT, 10)
    assert_allclose(stepper.velocities([ball])[..., 0], 1.5, rtol=1e-5)


def test_a_step_takes_only_the_chosen_worlds(batch):
    batch.step(DT, 3, worlds=[True, False, False, True])
    assert [world.step_count for world in batch] == [53, 50, 50, 53]


def test_reads_give_what_the_handles_do(batch):
    batch[3].bodies[-1].position = (50, 50)
    batch.step(DT)
    batch[3].bodies[-1].sleep()
    joints, shapes, bodies = batch[0].joints, batch[0].shapes, batch[0].bodies

    def each(things, read):
        return [[read(thing) for thing in getattr(batch[index], things)] for index in CHOSEN]

    def touches(body):
        return [any(arbiter.other(body) == other for arbiter in body.arbiters) for other in body.world.bodies[:3]]

    assert_array_equal(batch.poses(worlds=CHOSEN), batch.poses()[CHOSEN])
    assert_array_equal(batch.asleep(worlds=CHOSEN), each("bodies", lambda body: body.asleep))
    assert_array_equal(batch.masses(worlds=CHOSEN), each("bodies", lambda body: body.mass))
    assert_array_equal(batch.frictions(shapes, worlds=CHOSEN), each("shapes", lambda shape: shape.friction))
    assert_array_equal(batch.touching(worlds=CHOSEN), each("bodies", lambda body: bool(body.arbiters)))
    assert_array_equal(batch.touching(worlds=CHOSEN), each("bodies", lambda body: body.is_touching()))
    assert_array_equal(batch.touching(bodies, bodies[:3], worlds=CHOSEN), each("bodies", touches))
    assert_array_equal(batch.joint_speeds(joints, worlds=CHOSEN), each("joints", lambda joint: joint.speed))
    assert_array_equal(batch.joint_forces(joints, worlds=CHOSEN), each("joints", lambda it: (*it.force, it.torque)))
    assert batch.asleep().sum() >= 1
    assert batch.touching(worlds=[]).shape == (0, 13)


def test_writes_do_what_the_handles_do(batch):
    twin = batch.copy()
    bodies, shapes, ground = batch[0].bodies[1:3], batch[0].shapes[1:3], batch[0].bodies[0]
    values = np.random.default_rng(0).uniform(1, 2, (6, 2, 2, 2))
    hills = np.stack(np.broadcast_arrays([-9, 0, 9], values[5].reshape(2, 4)[:, :3] - 3), axis=-1)
    for each in (batch, twin):
        each[3].shapes[0].friction = 0.25
    batch.apply_impulses(bodies, values[0], at=values[1], worlds=CHOSEN)
    batch.apply_angular_impulses(bodies, values[2, ..., 0], worlds=CHOSEN)
    batch.set_masses(bodies, values[3, ..., 0], worlds=CHOSEN)
    batch.set_frictions(shapes, values[3, :, :1, 1], worlds=CHOSEN)
    batch.set_gravities(-values[4, 0], worlds=CHOSEN)
    batch.set_terrain(ground, hills, worlds=CHOSEN)
    for row, index in enumerate(CHOSEN):
        world = twin[index]
        for k, body in enumerate(world.bodies[1:3]):
            body.apply_impulse(values[0, row, k], values[1, row, k])
            body.apply_angular_impulse(values[2, row, k, 0])
            body.mass = values[3, row, k, 0]
            body.shapes[0].friction = values[3, row, 0, 1]
        world.gravity = -values[4, 0, row]
        friction = world.shapes[0].friction
        world.shapes[0].remove()
        world.bodies[0].add_shape(sk.Chain(hills[row], friction=friction))
    for each in (batch, twin):
        each.step(DT, 20)
    assert_array_equal(batch.state_hashes(), twin.state_hashes())
    assert_allclose(batch.gravities(worlds=CHOSEN), -values[4, 0], rtol=1e-6)


def test_a_write_that_one_world_refuses_changes_none(batch):
    before = batch.state_hashes()
    ground, body = batch[0].bodies[:2]
    last_is_bad = np.array([[1.0], [1.0], [1.0], [-1.0]])
    lines = np.array([[(0, 0), (1, 0)]] * 3 + [[(0, 0), (0, 0)]])
    for write in (
        lambda: batch.set_masses([body], last_is_bad),
        lambda: batch.set_frictions(body.shapes, last_is_bad),
        lambda: batch.set_terrain(ground, lines),
        lambda: batch.set_gravities(np.ones((3, 2))),
        lambda: batch.apply_impulses([body], (0, 1e9), at=[[(0, 0)]] * 3 + [[(1e14, 0)]]),
    ):
        with pytest.raises(sk.InvalidValueError):
            write()
        assert_array_equal(batch.state_hashes(), before)


def test_a_reset_keeps_what_was_made_the_start():
    batch = sk.Batch(heap(), 3)
    batch.set_gravities([(0, -1), (0, -2), (0, -3)])
    batch.set_start(worlds=[0, 2])
    batch.step(DT, 5)
    batch.reset()
    assert batch.gravities()[:, 1].tolist() == [-1, -10, -3]


def test_rays_broadcast_and_may_be_in_a_bodys_frame(batch):
    body = batch[0].bodies[5]
    fan = [sk.Vec2(9, 0).rotated(k) for k in range(7)]
    origins = np.array([[(0.1, 0)], [(0, 0.1)]])
    hits = batch.cast_rays(origins, fan, frame=body, worlds=CHOSEN)
    for row, index in enumerate(CHOSEN):
        own = batch[index].body(body.id)
        found = [own.world.cast_ray(own.world_point(origins[row, 0]), ray.rotated(own.angle)) for ray in fan]
        assert_allclose(hits.fraction[row], [hit.fraction if hit else 1 for hit in found], atol=1e-5)
    assert 0 < hits.hit.sum() < 14


def test_contacts_are_the_points_of_the_arbiters(batch):
    def rows(index):
        for arbiter in batch[index].arbiters:
            ids = [[each.id for each in pair] for pair in (arbiter.bodies, arbiter.shapes)]
            for it in arbiter.contacts:
                yield (*ids, it.point, arbiter.normal, it.penetration, it.normal_impulse, it.tangent_impulse, index)

    expected = zip(*(row for index in CHOSEN for row in rows(index)), strict=True)
    for column, wanted in zip(batch.contacts(worlds=CHOSEN), expected, strict=True):
        assert_array_equal(column, wanted)
    assert_array_equal(batch[3].contacts().point, batch.contacts(worlds=[3]).point)
    assert sk.World().contacts().normal.shape == (0, 2)


def test_vectors_turn_and_cross():
    vector = sk.Vec2(3, 4)
    assert vector.rotated(math.pi / 2) == pytest.approx((-4, 3))
    assert (vector.cross((1, 0)), vector.angle) == (-4, pytest.approx(math.atan2(4, 3)))
    for scale in (1e-200, 1, 1e200):
        assert (vector * scale).normalized() == pytest.approx((0.6, 0.8))
    assert sk.Vec2(0, 0).normalized() == (0, 0)
