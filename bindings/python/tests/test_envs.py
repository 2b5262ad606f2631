"""The Gymnasium environments, beside the originals on Box2D."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.box2d.bipedal_walker import BipedalWalkerHeuristics
from gymnasium.envs.box2d.lunar_lander import heuristic
from gymnasium.utils.env_checker import check_env
from numpy.testing import assert_allclose, assert_array_equal

import skerry2d as sk
import skerry2d.envs
from support import seeds

VARIANTS = [
    ("LunarLander", {}),
    ("LunarLander", {"continuous": True, "gravity": -9.0, "enable_wind": True}),
    ("BipedalWalker", {}),
    ("BipedalWalker", {"hardcore": True}),
]
every_variant = pytest.mark.parametrize(("name", "options"), VARIANTS)


def both(name, **options):
    return gym.make(f"skerry2d/{name}-v0", **options), gym.make(f"{name}-v3", **options)


def play(env, seed, policy):
    """An episode's rewards."""
    observation, _ = env.reset(seed=seed)
    rewards, ends = [], [False]
    while not any(ends):
        observation, reward, *ends, _ = env.step(policy(observation))
        rewards.append(float(reward))
    return rewards


@every_variant
@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checker_and_has_the_originals_spaces(name, options):
    ours, theirs = both(name, **options)
    check_env(ours.unwrapped)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.spec.max_episode_steps == theirs.spec.max_episode_steps


@pytest.mark.parametrize("hardcore", [False, True])
def test_a_seed_gives_the_originals_course(hardcore):
    ours, theirs = both("BipedalWalker", hardcore=hardcore)
    for seed in seeds(30):
        observation, wanted = ours.reset(seed=seed)[0], theirs.reset(seed=seed)[0]
        assert_allclose(observation[2], wanted[2], atol=5e-4, err_msg="the first push")
        chain, *blocks = (np.array(shape.geometry.points) for shape in ours.unwrapped.world.bodies[0].shapes)
        assert_allclose(chain[:, 1], theirs.unwrapped.terrain_y, atol=1e-5)
        outlines = [body.fixtures[0].shape.vertices for body in reversed(theirs.unwrapped.terrain)]
        middles = [np.mean(outline, axis=0) for outline in outlines if len(outline) == 4]
        assert_allclose([block.mean(axis=0) for block in blocks], middles, atol=1e-4)


def test_a_seed_gives_the_originals_first_observation():
    ours, theirs = both("LunarLander", enable_wind=True)
    for seed in seeds(30):
        assert_allclose(ours.reset(seed=seed)[0], theirs.reset(seed=seed)[0], atol=0.015)


@pytest.mark.parametrize("action", [(0, 0), (0.6, 0), (0, 0.8), (1, -1)])
def test_the_lander_flies_as_the_original_does(action):
    ours, theirs = both("LunarLander", continuous=True, enable_wind=True)

    def flights(env):
        for seed in range(400):
            first = env.reset(seed=seed)[0]
            steps = [env.step(np.array(action, np.float32)) for _ in range(20)]
            yield [*(steps[-1][0] - first), sum(step[1] for step in steps) / 100]

    # The noise of the engines differs, so the means are compared.
    assert_allclose(np.mean(list(flights(ours)), axis=0), np.mean(list(flights(theirs)), axis=0), atol=0.03, rtol=0.03)


@pytest.mark.parametrize("continuous", [False, True])
def test_gymnasiums_controller_lands_and_is_paid_for_coming_to_rest(continuous):
    envs = both("LunarLander", continuous=continuous)
    ours, theirs = (
        [play(env, seed, lambda seen, env=env: heuristic(env, seen)) for seed in range(300)] for env in envs
    )
    assert np.mean([sum(rewards) for rewards in ours]) > np.mean([sum(rewards) for rewards in theirs]) - 30
    assert np.mean([rewards[-1] == 100 for rewards in ours]) >= 0.8
    assert np.median([len(it) for it in ours]) == pytest.approx(np.median([len(it) for it in theirs]), rel=0.1)


def test_gymnasiums_controller_walks():
    """It has no sense of balance. On the original it falls in most episodes, after some 30 m."""
    env, _ = both("BipedalWalker")
    distances = []
    for seed in range(20):
        play(env, seed, BipedalWalkerHeuristics().step_heuristic)
        distances.append(env.unwrapped.world.bodies[1].position.x - 4.7)
    assert np.median(distances) > 10


@pytest.mark.parametrize("name", ["LunarLander", "BipedalWalker"])
def test_doing_nothing_ends_in_a_crash(name):
    env, _ = both(name)
    assert play(env, 0, lambda _: np.zeros_like(env.action_space.sample()))[-1] == -100


@every_variant
@pytest.mark.parametrize("mode", list(gym.vector.AutoresetMode))
def test_each_world_of_a_vector_has_the_bits_of_a_single_one(name, options, mode):
    options = {"id": f"skerry2d/{name}-v0", "num_envs": 9, "max_episode_steps": 100, **options}
    ours = gym.make_vec(**options, autoreset_mode=mode, threads=2)
    singles = gym.make_vec(**options, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    assert isinstance(ours.unwrapped.batch, sk.Batch)
    assert_array_equal(ours.reset(seed=5)[0], singles.reset(seed=5)[0])
    ours.action_space.seed(0)
    endings = np.zeros(2)
    for step in range(250):
        actions = ours.action_space.sample()
        (*got, info), (*wanted, wanted_info) = ours.step(actions), singles.step(actions)
        for column, expected in zip(got, wanted, strict=True):
            assert_array_equal(column, expected)
        assert info.keys() == wanted_info.keys()
        for final, expected in zip(info.get("final_obs", []), wanted_info.get("final_obs", []), strict=True):
            assert_array_equal(final, expected)
        endings += np.sum(got[2:], axis=1)
        mask = (got[2] | got[3]) & (mode is gym.vector.AutoresetMode.DISABLED) | (np.arange(9) == step - 30)
        if mask.any():
            listed = [step if index % 2 else None for index in range(9)]
            assert_array_equal(*(envs.reset(seed=listed, options={"reset_mask": mask})[0] for envs in (ours, singles)))
    assert endings.all(), "some episodes end by a crash, and some by the clock"


@every_variant
def test_a_copy_goes_on_alike(name, options):
    env = gym.make(f"skerry2d/{name}-v0", **options)
    env.reset(seed=1)
    actions = [env.action_space.sample() for _ in range(40)]
    env.step(actions[0])
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    results = [[*(twin.step(action)[1] for action in actions), *twin.reset()[0]] for twin in twins]
    assert results[0] == results[1] == results[2]


@every_variant
def test_its_picture_is_like_the_originals(name, options):
    pictures = []
    for env in both(name, render_mode="rgb_array", **options):
        env.reset(seed=3)
        for _ in range(15):
            env.step(np.zeros_like(env.action_space.sample()))
        pictures.append(env.render())
    assert (pictures[0].shape, pictures[0].dtype) == ((400, 600, 3), np.uint8)
    differences = abs(pictures[0].astype(int) - pictures[1]).max(axis=-1)
    assert (differences > 60).mean() < 0.02


def test_bad_input_is_refused_and_changes_nothing():
    for options in ({"gravity": 1.0}, {"wind_power": np.nan}, {"render_mode": "ansi"}):
        with pytest.raises(sk.InvalidValueError):
            skerry2d.envs.LunarLander(**options)
    envs = skerry2d.envs.LunarLanderVector(3, autoreset_mode="Disabled", max_episode_steps=1)
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([0, 0, 0])
    envs.reset(seed=0)
    before = envs.batch.state_hashes()
    for actions in ([0, 0], [0, 4, 0], [0, -1, 0], [0, 0.5, 0], [0, np.nan, 0]):
        with pytest.raises(sk.InvalidValueError):
            envs.step(actions)
    for arguments in ({"seed": [1, 2]}, {"options": {"reset_mask": [0, 1, 1]}}):
        with pytest.raises(sk.InvalidValueError):
            envs.reset(**arguments)
    assert_array_equal(envs.batch.state_hashes(), before)
    assert envs.step([0, 1, 2])[3].all()
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([0, 0, 0])
