import os
import signal
from functools import partial

import numpy as np
import pytest
from distributed import Client, LocalCluster

import skerry2d as sk
from support import DT, hash_after, heap


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, processes=True, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield client


def settle(batch, cases):
    batch.step(DT, 40)
    return zip(cases, batch.state_hashes().tolist(), [os.getpid()] * len(batch), strict=True)


def follow(batch, plans):
    for forces in np.swapaxes(plans, 0, 1):
        batch.apply_forces(batch[0].body_ids()[1:3], forces)
        batch.step(DT)
    return batch.poses()


def settle_but_die_once(marker, batch, cases):
    """The first worker to get case 20 is killed in the middle of its batch."""
    batch.step(DT, 20)
    if 20 in cases and not marker.exists():
        marker.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    batch.step(DT, 20)
    return zip(batch.state_hashes().tolist(), [os.getpid()] * len(batch), strict=True)


def test_a_sweep_comes_back_in_order_with_the_bits_of_lone_worlds(client):
    cases = [*range(30), 3, 3]
    expected = [(seed, hash_after(heap(seed), 40)) for seed in cases]
    remote = sk.sweep(heap, settle, cases, client=client, batch_size=3)
    assert [row[:2] for row in remote] == [row[:2] for row in sk.sweep(heap, settle, cases, batch_size=7)] == expected
    assert os.getpid() not in {row[2] for row in remote}


def test_rollouts_go_on_from_a_world_in_mid_run(client):
    world = heap()
    world.step(DT, 30)
    plans = np.random.default_rng(0).normal(0, 20, (10, 15, 2, 2))
    results = sk.rollouts(world, follow, plans, client=client, batch_size=4)
    assert world.step_count == 30
    for plan, poses in zip(plans, results, strict=True):
        alone = world.copy()
        for forces in plan:
            alone.apply_forces(alone.bodies[1:3], forces)
            alone.step(DT)
        assert poses.tobytes() == alone.poses().tobytes()


def test_a_killed_worker_loses_nothing(client, tmp_path):
    marker = tmp_path / "killed"
    results = sk.sweep(heap, partial(settle_but_die_once, marker), range(40), client=client, batch_size=4)
    assert [row[0] for row in results] == [hash_after(heap(seed), 40) for seed in range(40)]
    assert int(marker.read_text()) not in (results[20][1], os.getpid())


def test_an_exception_on_a_worker_reaches_the_caller(client):
    with pytest.raises(sk.InvalidValueError, match="substeps must be from 1 to 256"):
        sk.sweep(lambda substeps: heap(substeps=substeps), settle, [4, 2, 0], client=client, batch_size=1)
    with pytest.raises(sk.InvalidValueError, match="one result for each of 2 worlds, but gave 1"):
        sk.sweep(heap, lambda batch, cases: [0], [1, 2], client=client)


def test_a_worker_of_another_simulation_version_refuses(client, monkeypatch):
    monkeypatch.setattr("skerry2d._native.SIMULATION_VERSION", sk.SIMULATION_VERSION + 1)
    with pytest.raises(sk.SkerryError, match="their bits would differ"):
        sk.sweep(heap, settle, [1], client=client)


def test_no_cases_and_a_bad_size(client):
    assert sk.sweep(heap, settle, [], client=client) == []
    with pytest.raises(sk.InvalidValueError, match="batch_size must be 1 or more"):
        sk.sweep(heap, settle, [1], batch_size=0)
