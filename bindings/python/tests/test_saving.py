import copy
import json
import multiprocessing
import os
import pickle
import subprocess

import pytest

import skerry2d as sk
from support import DEADLINE, DT, REPOSITORY, hash_after, heap

SCRIPTED = {
    "dt": 0.02,
    "steps": 80,
    "bodies": [
        {"type": "static", "position": [0, -1], "shapes": [{"box": [40, 2]}]},
        {"name": "ball", "position": [0, 1], "shapes": [{"circle": 0.5, "restitution": 0.6}]},
        {"name": "crate", "position": [3, 0.5], "shapes": [{"box": [1, 1]}]},
    ],
    "actions": [
        {"step": 1, "gravity": [0, -7]},
        {"step": 30, "body": "ball", "velocity": [6, 1]},
        {"step": 70, "body": "crate", "remove": True},
    ],
}

COPIES = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda it: pickle.loads(pickle.dumps(it)),
    "oldest pickle": lambda it: pickle.loads(pickle.dumps(it, protocol=0)),
}


@pytest.fixture
def scripted(tmp_path):
    path = tmp_path / "scène.json"
    path.write_text(json.dumps(SCRIPTED))
    return path


def command(*arguments):
    """The output of the `skerry` command, whose path is in the variable SKERRY."""
    return subprocess.run([os.environ["SKERRY"], *arguments], check=True, capture_output=True, timeout=DEADLINE).stdout


def assert_same_hashes_as_the_command(path, folder):
    command("run", path, "--trace", folder / "trace")
    expected = [int(json.loads(line)["hash"], 16) for line in (folder / "trace").read_text().splitlines()]
    world = sk.World.from_scene(path)
    assert len(expected) == world.scene.steps > 0
    for step, wanted in enumerate(expected):
        world.step(world.scene.dt)
        assert world.state_hash() == wanted, step


def test_a_scene_with_actions_gives_the_commands_hashes(scripted, tmp_path):
    assert_same_hashes_as_the_command(scripted, tmp_path)


def test_a_scene_with_every_key_gives_the_commands_hashes(tmp_path):
    assert_same_hashes_as_the_command(REPOSITORY / "tests/fixtures/scene-format-1.json", tmp_path)


@pytest.mark.parametrize("name", ["tumbler", "ragdolls", "joint_grid", "smash"])
def test_a_built_in_scene_gives_the_commands_hashes(name, tmp_path):
    path = tmp_path / "scene.json"
    path.write_bytes(command("export", name, "--scale", "0.02"))
    assert_same_hashes_as_the_command(path, tmp_path)


def test_a_world_made_in_python_is_the_world_of_its_scene_file(scripted):
    world = sk.World()
    world.add_body(sk.Rectangle(40, 2), type="static", position=(0, -1))
    world.add_body(sk.Circle(0.5, restitution=0.6), position=(0, 1))
    world.add_body(sk.Rectangle(1, 1), position=(3, 0.5))
    assert world.snapshot() == sk.World.from_scene(str(scripted)).snapshot()


def test_a_saved_scene_runs_in_the_command(tmp_path):
    sk.Scene.from_world(heap(), DT, 25).save(tmp_path / "heap.json")
    assert_same_hashes_as_the_command(tmp_path / "heap.json", tmp_path)
    assert sk.Scene.load(tmp_path / "heap.json").build().body_count == 31


def test_a_scene_names_its_bodies_until_it_is_forgotten():
    world = sk.Scene(json.dumps(SCRIPTED)).build(threads=1)
    assert [body.name for body in world.bodies] == [None, "ball", "crate"]
    world.body("ball").remove()
    # The action on the ball is passed over.
    world.step(DT, 40)
    assert world.step_count == 40
    world.forget_scene()
    world.step(DT, 60)
    assert (world.scene, world.body_count) == (None, 2)


def test_a_bad_scene_file_says_where(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.json"):
        sk.World.from_scene(tmp_path / "missing.json")
    (tmp_path / "bad.json").write_text('{\n"bodies": [{"shapes": [{"circle": -1}]}]}')
    with pytest.raises(sk.SceneError, match=r"bad\.json:2:\d+: bodies\[0\]\.shapes\[0\]: radius"):
        sk.World.from_scene(tmp_path / "bad.json")


def test_a_snapshot_takes_a_world_back():
    world = heap()
    world.step(DT, 40)
    body = world.bodies[3]
    snapshot = sk.Snapshot.from_bytes(world.snapshot().to_bytes())
    future = hash_after(world, 40)
    body.remove()
    world.restore(snapshot)
    assert (body.exists, snapshot.step_count, snapshot.simulation_version) == (True, 40, sk.SIMULATION_VERSION)
    assert hash_after(world, 40) == future


def test_a_diff_names_the_field():
    world = heap()
    before = world.snapshot()
    assert before.diff(before) == []
    world.bodies[2].gravity_scale = 2
    assert before.diff(world.snapshot()) == [("body 2v0", "gravity_scale", ("1.0", "2.0"))]


def test_parallel_collision_changes_no_bit_and_outlasts_a_pickle():
    worlds = [heap(), COPIES["pickle"](heap(parallel_collision=True))]
    for world in worlds:
        world.step(DT, 30)
    assert [world.parallel_collision for world in worlds] == [False, True]
    assert worlds[0].state_hash() == worlds[1].state_hash()


def test_a_world_for_rollback_gets_its_events_back():
    world = heap(rollback=True)
    world.step(DT, 30)
    while not world.events:
        world.step(DT)
    events = world.events
    snapshot = world.snapshot()
    twin, twins_events, batch = COPIES["pickle"]((world, events, sk.Batch(world, 2)))
    world.step(DT, 10)
    world.restore(snapshot)
    assert world.events == events
    assert twin.events == twins_events
    assert (batch[1].rollback, len(batch[1].events)) == (True, len(events))


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
def test_a_copy_goes_on_with_the_same_bits(duplicate):
    world = heap(threads=3, simd="scalar")
    world.step(DT, 40)
    world.bodies[5].apply_force((50, 0))
    twin = duplicate(world)
    assert (twin.threads, twin.simd_name) == (3, "scalar")
    future = hash_after(world, 60)
    assert twin.step_count == 40
    assert hash_after(twin, 60) == future


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
def test_a_copy_keeps_its_scenes_names_and_actions(duplicate, scripted):
    world = sk.World.from_scene(scripted)
    world.step(DT, 10)
    twin = duplicate(world)
    assert hash_after(twin, 70) == hash_after(world, 70)
    assert (twin.body("ball").name, twin.body_count) == ("ball", 2)


@pytest.mark.parametrize("duplicate", [COPIES["deepcopy"], COPIES["pickle"]])
def test_handles_that_are_copied_with_their_world_are_the_copys(duplicate):
    world = heap()
    game = duplicate({"world": world, "names": {world.bodies[2]: "hero"}, "rod": world.joints[0]})
    assert game["names"] == {game["world"].bodies[2]: "hero"}
    assert game["rod"] == game["world"].joints[0] != world.joints[0]


def test_a_placed_shape_is_pickled():
    placed = COPIES["pickle"](sk.PlacedShape(sk.Circle(2), (1, 0), 0.5))
    assert repr(placed) == "PlacedShape(Circle(radius=2), (1.0, 0.0), 0.5)"


def go_on(world, batch, answers):
    """In a child: steps what the parent gave it, and a batch of its own."""
    own = sk.Batch(world, 4, threads=2)
    own.step(DT, 10)
    batch.step(DT, 10)
    hashes = [hash_after(world, 10), *own.state_hashes().tolist(), *batch.state_hashes().tolist()]
    answers.put((hashes, own.threads, batch.threads, world))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("threads", [None, 3])
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_child_process_goes_on_with_the_same_bits(method, threads):
    # Both are large enough to have started their threads, which the child of a fork does not get.
    world = heap(count=1500, threads=threads)
    batch = sk.Batch([heap(seed) for seed in range(8)], threads=threads)
    world.step(DT, 30)
    batch.step(DT, 30)
    context = multiprocessing.get_context(method)
    answers = context.Queue()
    child = context.Process(target=go_on, args=(world, batch, answers), daemon=True)
    child.start()
    *answer, returned = answers.get(timeout=DEADLINE)
    child.join(DEADLINE)
    expected = hash_after(world, 10)
    batch.step(DT, 10)
    assert answer == [[expected] * 5 + batch.state_hashes().tolist(), 2, 1 if method == "fork" else batch.threads]
    assert (child.exitcode, hash_after(returned, 5)) == (0, hash_after(world, 5))


def test_a_copy_reads_as_its_original_by_default():
    world = heap()
    world.step(DT, 30)
    while not world.events:
        world.step(DT)

    def readings(world):
        return repr(world.events), [body.id for body in world.moved_bodies], world.stats.islands

    batch = sk.Batch(world, 1)
    batch.step(DT, 200)
    batch.reset()
    for twin in [duplicate(world) for duplicate in COPIES.values()] + [batch[0]]:
        assert readings(twin) == readings(world)


@pytest.mark.parametrize("duplicate", [COPIES["pickle"], copy.deepcopy])
def test_a_world_of_a_batch_is_still_in_it_after_a_round_trip(duplicate):
    batch = sk.Batch(heap(), 3)
    before, twin, after = duplicate((batch[1], batch, batch[2]))
    twin.step(DT, 5)
    assert (before, after) == (twin[1], twin[2])
    assert (before.step_count, batch[1].step_count) == (5, 0)


def test_a_refused_step_undoes_the_actions_of_its_scene(tmp_path):
    ball = '{"position": [%d, 0], "shapes": [{"circle": 0.5}]}'
    bodies = ", ".join(ball % (5 * k) for k in range(4))
    moves = ", ".join(f'{{"step": 3, "body": {k}, "position": [0, 0]}}' for k in range(3))
    actions = f'{moves}, {{"step": 3, "body": 3, "remove": true}}'
    (tmp_path / "crowd.json").write_text(f'{{"pair_budget": [1, 0], "bodies": [{bodies}], "actions": [{actions}]}}')
    world, roomy = (sk.World.from_scene(tmp_path / "crowd.json") for _ in range(2))
    world.step(DT, 2)
    before = world.snapshot().to_bytes()
    for hook in (None, lambda contact: None):
        with pytest.raises(sk.CrowdedError):
            world.step(DT, pre_solve=hook)
        assert world.snapshot().to_bytes() == before
    world.pair_budget = roomy.pair_budget = (100, 0)
    assert hash_after(world, 5) == hash_after(roomy, 7)
