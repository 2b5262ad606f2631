"""Learns to land from nothing, in NumPy alone, and plots how the score grows.

The policy is one matrix from observations to actions. Each generation tries many on the same few levels, and moves
toward the best of them: the cross-entropy method.

Run it as `python learn_to_land.py PLOT.png [SCHEDULER]`. With a Dask scheduler's address it spreads over that
cluster, and learns the very same policy.
"""

import sys
import time
from collections.abc import Callable, Iterable
from functools import partial

import gymnasium
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import skerry2d.envs  # noqa: F401

Floats = NDArray[np.float64]
Mapper = Callable[[Callable[[Floats], Floats], list[Floats]], Iterable[Floats]]

POLICY_SHAPE = (8, 4)
"""From the observations to a preference for each action."""
POPULATION, ELITE, LEVELS = 96, 12, 3
POLICIES_PER_TASK = 48
TRIAL_STEPS = 300
"""With longer trials, a policy that only hovers does well for a long time."""
TEST_LEVELS = 100
GOAL = 200
MOST_GENERATIONS = 200


def scores(policies: Floats, seeds: range, steps: int) -> Floats:
    """Each policy's mean score over one episode for each seed."""
    envs = gymnasium.make_vec("skerry2d/LunarLander-v0", len(policies) * len(seeds), max_episode_steps=steps)
    weights = np.repeat(policies, len(seeds), axis=0)
    observations, _ = envs.reset(seed=list(seeds) * len(policies))  # type: ignore[arg-type]
    totals = np.zeros(envs.num_envs)
    is_playing = np.ones(envs.num_envs, bool)
    while is_playing.any():
        preferences = (observations[:, :, None] * weights).sum(axis=1)
        observations, rewards, terminated, truncated, _ = envs.step(preferences.argmax(axis=1))
        totals += rewards * is_playing
        is_playing &= ~(terminated | truncated)
    return np.asarray(totals.reshape(len(policies), -1).mean(axis=1))


def learn(mapper: Mapper = map) -> list[float]:
    """Gives each generation's score on levels that no generation trains on, until that reaches the goal."""
    random = np.random.default_rng(0)
    mean, spread = np.zeros(POLICY_SHAPE), np.ones(POLICY_SHAPE)
    curve: list[float] = []
    for generation in range(MOST_GENERATIONS):
        policies = random.normal(mean, spread, (POPULATION, *POLICY_SHAPE))
        first = TEST_LEVELS + generation * LEVELS
        trial = partial(scores, seeds=range(first, first + LEVELS), steps=TRIAL_STEPS)
        results = np.concatenate(list(mapper(trial, np.split(policies, POPULATION // POLICIES_PER_TASK))))
        best = policies[np.argsort(results, kind="stable")[-ELITE:]]
        # The added noise keeps the search from closing in too early.
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.1
        curve.append(float(scores(mean[None], range(TEST_LEVELS), 1000)[0]))
        print(f"generation {generation}: {curve[-1]:.0f}")
        if curve[-1] >= GOAL:
            break
    return curve


def main(plot: str, scheduler: str | None = None) -> None:
    """Learns, and saves the curve."""
    start = time.perf_counter()
    if scheduler:
        from distributed import Client

        with Client(scheduler) as client:
            curve = learn(lambda work, parts: client.gather(client.map(work, parts)))
    else:
        curve = learn()
    print(f"a mean of {curve[-1]:.0f} over {TEST_LEVELS} new levels, after {time.perf_counter() - start:.0f} s")

    figure = Figure(layout="constrained")
    axes = figure.subplots()
    axes.plot(curve, marker=".")
    axes.axhline(GOAL, color="grey", linestyle="--")
    axes.set(xlabel="generation", ylabel=f"mean score over {TEST_LEVELS} levels", title="Learning to land")
    figure.savefig(plot)


if __name__ == "__main__":
    main(*sys.argv[1:])
