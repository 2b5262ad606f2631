import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import skerry2d as sk
from support import DT, heap


def unaligned(rows):
    raw = np.zeros(rows.nbytes + 1, np.uint8)[1:].view(np.float64).reshape(rows.shape)
    raw[...] = rows
    return raw


FORMS = {
    "list": lambda rows: rows.tolist(),
    "tuple": lambda rows: tuple(map(tuple, rows.tolist())),
    "float64": lambda rows: rows,
    "float32": lambda rows: rows.astype(np.float32),
    "int": lambda rows: rows.astype(np.int16),
    "strided": lambda rows: np.repeat(np.repeat(rows, 2, 0), 3, 1)[::2, ::3],
    "reversed": lambda rows: rows[::-1].copy()[::-1],
    "fortran": np.asfortranarray,
    "big-endian": lambda rows: rows.astype(">f8"),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_of_array_is_taken(form):
    rows = np.arange(12.0).reshape(4, 3)
    pairs = rows[:, :2].copy()
    world = sk.World(gravity=(0, 0))
    ids = world.add_bodies(sk.Circle(0.5), form(pairs), velocities=form(-pairs), mass=2)
    assert_array_equal(world.poses()[:, :2], pairs)
    assert_array_equal(world.velocities()[:, :2], -pairs)
    assert_array_equal(world.cast_rays(form(pairs - (2, 0)), (3, 0)).fraction, 0.5)
    world.set_poses(ids, form(2 * rows))
    world.set_velocities(ids, form(rows))
    assert_array_equal(world.poses(ids), 2 * rows)
    assert_array_equal(world.velocities(ids), rows)
    world.apply_impulses(ids, form(pairs))
    world.apply_forces(ids, form(60 * pairs))
    world.step(DT)
    assert_allclose(world.velocities()[:, :2], 2 * pairs, rtol=1e-5)


def test_bodies_from_arrays_are_those_of_a_loop():
    random = np.random.default_rng(1)
    positions, velocities = random.normal(size=(2, 50, 2))
    angles, spins, radii = random.uniform(0.1, 1, (3, 50))
    at_once, looped = sk.World(), sk.World()
    ids = at_once.add_bodies(
        map(sk.Circle, radii), positions, angles=angles, velocities=velocities, angular_velocities=spins, bullet=True
    )
    for radius, position, angle, velocity, spin in zip(radii, positions, angles, velocities, spins, strict=True):
        looped.add_body(
            sk.Circle(radius), position=position, angle=angle, velocity=velocity, angular_velocity=spin, bullet=True
        )
    assert at_once.snapshot() == looped.snapshot()
    assert ids.tolist() == at_once.body_ids().tolist() == [body.id for body in looped.bodies]


def test_writes_from_arrays_are_those_of_a_loop():
    at_once, looped = heap(), heap()
    ids = at_once.body_ids()[::-3]
    poses, velocities, loads = np.random.default_rng(2).normal(size=(3, len(ids), 3))
    at_once.set_poses(ids, poses)
    at_once.set_velocities(ids, velocities)
    at_once.apply_forces(ids, loads[:, :2])
    at_once.apply_torques(ids, loads[:, 2])
    at_once.apply_impulses(ids, loads[:, 1:])
    at_once.set_motors(at_once.joints, [0.5], 20)
    for body, pose, velocity, load in zip(map(looped.body, ids), poses, velocities, loads, strict=True):
        body.angle = pose[2]
        body.position = pose[:2]
        body.velocity = velocity[:2]
        body.angular_velocity = velocity[2]
        body.apply_force(load[:2])
        body.apply_torque(load[2])
        body.apply_impulse(load[1:])
    looped.joints[0].motor = (0.5, 20)
    at_once.step(DT, 5)
    looped.step(DT, 5)
    assert at_once.snapshot() == looped.snapshot()


def test_reads_are_the_properties_in_the_order_asked():
    world = heap()
    world.step(DT, 30)
    world.bodies[4].remove()
    for bodies in (None, world.bodies[::-2]):
        listed = bodies or world.bodies
        assert world.poses(bodies).tolist() == [[*body.position, body.angle] for body in listed]
        assert world.velocities(bodies).tolist() == [[*body.velocity, body.angular_velocity] for body in listed]
    assert world.joint_coordinates(world.joints).tolist() == [world.joints[0].coordinate]


def test_rays_from_arrays_are_single_rays():
    world = heap()
    origins, translations = np.random.default_rng(3).uniform(-3, 6, (2, 300, 2))
    sight = sk.QueryFilter(body_types=["dynamic"])
    hits = world.cast_rays(origins, translations, sight)
    assert 50 < hits.hit.sum() < 250
    for origin, translation, *found in zip(origins, translations, *(column.tolist() for column in hits), strict=True):
        if hit := world.cast_ray(origin, translation, sight):
            assert found == [True, hit.fraction, [*hit.point], [*hit.normal], hit.body.id, hit.shape.id]
        else:
            assert found == [False, 1, [*(origin + translation)], [0, 0], 2**64 - 1, 2**64 - 1]


def test_no_bodies_give_empty_arrays():
    world = sk.World()
    ids = world.add_bodies(sk.Circle(1), [])
    world.set_poses(ids, [])
    assert (ids.shape, world.poses().shape, world.cast_rays([], []).point.shape) == ((0,), (0, 3), (0, 2))


BAD_ROW = [[0, 0, 0], [0, np.nan, 0]]


@pytest.mark.parametrize(
    ("call", "exception", "message"),
    [
        (lambda w, ids: w.set_poses(ids, np.ones((2, 2))), ValueError, "shape (2, 3) or (3,), but has shape (2, 2)"),
        (lambda w, ids: w.apply_forces(ids, np.ones((3, 2))), ValueError, "forces must have shape (2, 2) or (2,)"),
        (lambda w, ids: w.apply_torques(ids, [1, 2, 3]), ValueError, "torques must have shape (2,) or ()"),
        (lambda w, ids: w.add_bodies(sk.Circle(1), [1, 2, 3]), ValueError, "positions must have shape (n, 2)"),
        (
            lambda w, ids: w.cast_rays(np.ones((4, 2)), np.ones((3, 2))),
            ValueError,
            "translations must have shape (4, 2)",
        ),
        (lambda w, ids: w.poses(ids[None]), ValueError, "bodies must have shape (n,), but has shape (1, 2)"),
        (lambda w, ids: w.poses(ids / 2), TypeError, "bodies must hold ids"),
        (lambda w, ids: w.set_poses(ids, [[1, 2, 3], [4]]), ValueError, "poses is not an array"),
        (lambda w, ids: w.set_poses(ids, [["1", "2", "3"]] * 2), TypeError, "poses must hold real numbers"),
        (lambda w, ids: w.set_poses(ids, np.ones((2, 3), complex)), TypeError, "but holds complex128"),
        (lambda w, ids: w.set_velocities(ids, BAD_ROW), ValueError, "velocities[1, 1] must be finite"),
        (lambda w, ids: w.set_poses([ids[0], 99], (1, 2, 3)), LookupError, "is not in this world"),
        (lambda w, ids: w.apply_impulses(ids, [(1, 0), (9e14, 0)]), ValueError, "velocity must be finite"),
        (lambda w, ids: w.set_motors(w.joints, 1, -1), ValueError, "max_forces must be zero or more"),
        (lambda w, ids: w.set_motors(w.joints, 1, 1), sk.NotApplicableError, "have no motor"),
        (lambda w, ids: w.add_bodies([sk.Circle(1)], [(0, 0)] * 2), ValueError, "a list of 2, but is a list of 1"),
        (lambda w, ids: w.add_bodies(map(sk.Circle, (1, -1)), [(0, 0)] * 2), ValueError, "shapes[1]: radius must"),
        (lambda w, ids: w.add_bodies(sk.Circle(1), [(0, 0)] * 2, mass=-1), ValueError, "mass must be above zero"),
    ],
)
def test_a_bad_array_says_what_was_wanted_and_changes_nothing(call, exception, message):
    world = heap()
    ids = world.body_ids()[1:3]
    world.add_joint(sk.WeldJoint(*ids))
    before = world.snapshot()
    with pytest.raises(exception, match=re.escape(message)):
        call(world, ids)
    assert world.snapshot() == before


def test_masked_elements_are_refused():
    batch = sk.Batch(heap(count=2), 2)
    world = batch[0]
    ids = np.array([body.id for body in world.bodies[1:]], np.uint64)
    rows = np.ma.array(np.ones((2, 3)), mask=[[0, 0, 0], [0, 1, 0]])
    before = batch.state_hashes()
    for call in (
        lambda: world.set_velocities(ids, rows),
        lambda: world.set_velocities(ids, list(rows)),
        lambda: world.set_velocities(np.ma.array(ids, mask=[0, 1]), (1, 1, 1)),
        lambda: world.add_bodies(sk.Circle(1), rows[:, :2]),
        lambda: batch.reset(np.ma.array([True, True], mask=[0, 1])),
    ):
        with pytest.raises(sk.InvalidValueError, match="masked"):
            call()
    assert (batch.state_hashes() == before).all()
    world.set_velocities(ids, np.ma.array(rows.data))
    assert (world.velocities(ids) == 1).all()
