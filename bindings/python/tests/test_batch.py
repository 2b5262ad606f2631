import copy
import json
import pickle
import re
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import skerry2d as sk
from support import DT, hash_after, heap, run_python, seeds


def hashes(worlds):
    return [world.state_hash() for world in worlds]


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("seed", seeds(2))
def test_a_world_has_the_bits_and_the_arrays_that_it_has_alone(seed, threads):
    random = np.random.default_rng(seed)
    count = 11
    alone = [heap(k, count=8) for k in range(count)]
    batch = sk.Batch(alone, threads=threads)
    ids = alone[0].body_ids()[1:]
    joints = [alone[0].joints[0].id]
    assert (len(batch), batch.threads) == (count, threads)
    for _ in range(25):
        calls = [("set_poses", 3), ("set_velocities", 3), ("apply_forces", 2), ("apply_impulses", 2)]
        name, width = calls[random.integers(len(calls))]
        picked = random.permutation(count)[:4]
        values = random.uniform(0, 4, (4, len(ids), width))
        getattr(batch, name)(ids, values, worlds=picked)
        for index, rows in zip(picked, values, strict=True):
            getattr(alone[index], name)(ids, rows)

        speeds, torques = random.normal(size=(count, 1)), random.normal(size=len(ids))
        batch.set_motors(joints, speeds, 5)
        batch.apply_torques(ids, torques)
        steps = int(random.integers(1, 8))
        batch.step(DT, steps)
        for world, own_speeds in zip(alone, speeds, strict=True):
            world.set_motors(joints, own_speeds, 5)
            world.apply_torques(ids, torques)
            world.step(DT, steps)

        for name, argument in [("poses", None), ("velocities", ids), ("contact_impulses", ids)]:
            assert_array_equal(getattr(batch, name)(argument), [getattr(world, name)(argument) for world in alone])
        assert_array_equal(batch.joint_coordinates(joints), [world.joint_coordinates(joints) for world in alone])

        mask = random.random(count) < 0.1
        batch.reset(mask)
        alone = [heap(k, count=8) if mask[k] else world for k, world in enumerate(alone)]
        assert batch.state_hashes().tolist() == hashes(alone)


def test_rays_have_an_axis_for_the_world():
    batch = sk.Batch([heap(seed) for seed in range(5)])
    batch.step(DT, 30)
    origins = np.random.default_rng(0).uniform(0, 8, (5, 20, 2))
    hits = batch.cast_rays(origins, (0, -4))
    assert hits.hit.any()
    assert not hits.hit.all()
    for index, world in enumerate(batch):
        for column, expected in zip(hits, world.cast_rays(origins[index], (0, -4)), strict=True):
            assert_array_equal(column[index], expected)


def test_a_world_of_a_batch_stays_in_it_and_the_original_stays_out():
    world = sk.World()
    ball = world.add_body(sk.Circle(1))
    batch = sk.Batch(world, 3)
    batch[-1].gravity = (0, 5)
    batch[0].body(ball.id).velocity = (0, 10)
    batch.step(0.25, 4)
    assert batch.velocities([ball])[:, 0, 1].tolist() == [0, -10, 5]
    assert (ball.velocity, batch[2] == batch[-1], batch[0] == batch[1]) == ((0, 0), True, False)


def test_worlds_are_reset_by_index_or_all_at_once_to_their_starts():
    start, other = heap(0), heap(1)
    batch = sk.Batch(start, 4)
    batch.set_start(other.snapshot(), [1])
    batch.step(DT, 5)
    batch.reset([-1, 1])
    later = hash_after(start.copy(), 5)
    assert hashes(batch) == [later, other.state_hash(), later, start.state_hash()]
    batch.reset()
    assert hashes(batch) == hashes([start, other, start, start])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_of_a_batch_goes_on_and_resets_alike(duplicate):
    scene = sk.Scene(json.dumps({"bodies": [{"name": "dot"}], "actions": [{"step": 15, "gravity": [3, 0]}]}))
    batch = sk.Batch([heap(0), heap(1), scene.build()], threads=3)
    batch.step(DT, 10)
    twin = duplicate(batch)
    for each in (batch, twin):
        each.reset([0])
        each.step(DT, 10)
    assert (
        hashes(twin)
        == hashes(batch)
        == [hash_after(heap(0), 10), hash_after(heap(1), 20), hash_after(scene.build(), 20)]
    )
    assert (twin.threads, twin[2].gravity) == (3, (3, 0))


def test_a_crowded_world_is_named_and_the_others_finish():
    crowded = sk.World(pair_budget=(1, 0))
    crowded.add_bodies(sk.Circle(1), [(0, 0)] * 5)
    batch = sk.Batch([heap(), crowded, heap(), crowded])
    with pytest.raises(sk.CrowdedError, match=r"^world 1: more than 1 pairs"):
        batch.step(DT, 50)
    assert [world.step_count for world in batch] == [50, 0, 50, 0]


@pytest.mark.parametrize(
    ("call", "exception", "message"),
    [
        (lambda b, ids: b.set_poses(ids[:2], np.ones((3, 3))), ValueError, "shape (3, 2, 3) or (2, 3) or (3,), but"),
        (lambda b, ids: b.set_poses(ids, (1, 2, 3)), sk.StaleError, "world 2: body 30v0 is not in this world"),
        (lambda b, ids: b.apply_torques(ids[:1], [[1], [2], [np.inf]]), ValueError, "torques[2, 0] must be finite"),
        (lambda b, ids: b.apply_torques(ids[1:2], [[1], [2], [9e14]]), ValueError, "world 2: the sum of the forces"),
        (lambda b, ids: b.reset([0, 3]), IndexError, "there is no world 3 in a batch of 3"),
        (lambda b, ids: b.reset([True, False]), ValueError, "a mask of worlds must have shape (3,)"),
        (lambda b, ids: b.reset([0.5]), TypeError, "worlds must hold indices or booleans"),
        (lambda b, ids: b.step(-1), ValueError, "the time step"),
        (lambda b, ids: b[3], IndexError, "there is no world 3"),
        (lambda b, ids: b.cast_rays([(0, 0)], (1, 0), sk.QueryFilter(predicate=bool)), TypeError, "predicate"),
        (lambda b, ids: sk.Batch([]), ValueError, "at least one world"),
        (lambda b, ids: sk.Batch(b[0], 10**12), ValueError, "count must be from 1 to"),
        (lambda b, ids: sk.Batch(b[0], 2, threads=0), ValueError, "threads must be from 1 to 1024"),
    ],
)
def test_bad_input_changes_no_world(call, exception, message):
    batch = sk.Batch(heap(), 3)
    batch.step(DT)
    batch[2].bodies[-1].remove()
    before = [world.snapshot() for world in batch]
    with pytest.raises(exception, match=re.escape(message)):
        call(batch, batch[0].body_ids())
    assert [world.snapshot() for world in batch] == before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.parametrize("make", ["sk.Batch(world, 1_000_000)", "sk.Batch([world] * 1_000_000)"])
def test_a_batch_that_does_not_fit_in_memory_raises(make):
    code = f"""
        import resource
        from support import DT, heap, sk
        world = heap()
        with open("/proc/self/statm") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + 400_000_000
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        try:
            {make}
        except MemoryError:
            batch = sk.Batch(world, 100, threads=1)
            batch.step(DT)
            print(batch[99].step_count)
    """
    assert run_python(code) == "1\n"
