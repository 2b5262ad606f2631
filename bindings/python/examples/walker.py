"""A walker of five bodies as a Gymnasium environment, and as a vector environment on one `Batch`.

The four actions, from -1 to 1, are the speeds of the hips and knees. The reward is the way made to the right, and an
episode ends when the walker falls. Run it as `python walker.py` to see random actions at work.
"""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

import skerry2d as sk

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

DT = 1 / 60
STEPS_PER_ACTION = 2
MAX_ACTIONS = 600
MOTOR_SPEED = 6.0
MOTOR_TORQUE = 120.0
LARGEST_OBSERVATION = 50.0


class Walker:
    """The world that every episode starts from. Its methods take that world's copy, or a batch of copies."""

    def __init__(self) -> None:
        self.world = world = sk.World(sleep=False)
        world.add_body(sk.Rectangle(400, 1, friction=1.0), type="static", position=(150, -0.5))
        limbs = world.add_group(ignore=True)
        torso = world.add_body(sk.Rectangle(0.8, 0.3, density=40), position=(0, 1.2), group=limbs)
        limb = sk.Capsule((0, 0.25), (0, -0.25), 0.06, density=40, friction=1.0)
        self.bodies = [torso]
        self.joints = []
        for x in (-0.25, 0.25):
            thigh = world.add_body(limb, position=(x, 0.81), group=limbs)
            shin = world.add_body(limb, position=(x, 0.31), group=limbs)
            self.bodies += [thigh, shin]
            self.joints += [
                world.add_joint(sk.RevoluteJoint(torso, thigh, at=(x, 1.06), limits=(-0.8, 1.1))),
                world.add_joint(sk.RevoluteJoint(thigh, shin, at=(x, 0.56), limits=(-1.6, 0.0))),
            ]
        # Ids mean the same in every copy of the world.
        self.body_ids = np.array([body.id for body in self.bodies])
        self.joint_ids = np.array([joint.id for joint in self.joints])

    def act(self, worlds: sk.World | sk.Batch, actions: Floats) -> NDArray[np.float64]:
        """Drives the motors for a while, and gives the way that the torso made."""
        torso = self.body_ids[:1]
        before = worlds.poses(torso)[..., 0, 0]
        worlds.set_motors(self.joint_ids, MOTOR_SPEED * np.clip(actions, -1, 1), MOTOR_TORQUE)
        worlds.step(DT, STEPS_PER_ACTION)
        return worlds.poses(torso)[..., 0, 0] - before

    def observe(self, worlds: sk.World | sk.Batch) -> Floats:
        """The torso's height, angle and velocity, the joints' angles and speeds, and which shins bear weight."""
        velocities = worlds.velocities(self.body_ids)
        parts = [
            worlds.poses(self.body_ids[:1])[..., 0, 1:],
            velocities[..., 0, :],
            worlds.joint_coordinates(self.joint_ids),
            velocities[..., [1, 2, 3, 4], 2] - velocities[..., [0, 1, 0, 3], 2],
            worlds.contact_impulses(self.body_ids[[2, 4]])[..., 1] > 0,
        ]
        return np.clip(np.concatenate(parts, axis=-1, dtype=np.float32), -LARGEST_OBSERVATION, LARGEST_OBSERVATION)


def has_fallen(observations: Floats) -> Flags:
    """Whether the torso is low or steep."""
    return np.asarray((observations[..., 0] < 0.6) | (np.abs(observations[..., 1]) > 1.0))


def first_push(generator: np.random.Generator) -> NDArray[np.float64]:
    """An impulse on the torso, so that no two episodes start alike."""
    return generator.uniform(-3.0, 3.0, size=(1, 2))


def spaces() -> tuple[gym.Space[Any], gym.Space[Any]]:
    """One walker's observations and actions."""
    return gym.spaces.Box(-LARGEST_OBSERVATION, LARGEST_OBSERVATION, (15,)), gym.spaces.Box(-1.0, 1.0, (4,))


class WalkerEnv(gym.Env[Floats, Floats]):
    """One walker. `env.world` shows itself in a notebook."""

    def __init__(self) -> None:
        self.observation_space, self.action_space = spaces()
        self.walker = Walker()
        self.world = self.walker.world.copy()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Starts an episode."""
        super().reset(seed=seed)
        self.world.restore(self.walker.world.snapshot())
        self.world.apply_impulses(self.walker.body_ids[:1], first_push(self.np_random))
        return self.walker.observe(self.world), {}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        """Takes one action."""
        reward = self.walker.act(self.world, action)
        observation = self.walker.observe(self.world)
        is_late = self.world.step_count >= MAX_ACTIONS * STEPS_PER_ACTION
        return observation, float(reward), bool(has_fallen(observation)), is_late, {}


class WalkerVectorEnv(VectorEnv[Floats, Floats, NDArray[Any]]):
    """Many walkers. With the seed `s`, walker `i` has the bits of a `WalkerEnv` with the seed `s + i`."""

    def __init__(self, num_envs: int, threads: int | None = None) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.walker = Walker()
        self.batch = sk.Batch(self.walker.world, num_envs, threads=threads)
        self.generators = [np_random()[0] for _ in range(num_envs)]
        self.ages = np.zeros(num_envs, int)
        self.ended = np.zeros(num_envs, bool)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        """Starts an episode for every walker."""
        if seed is not None:
            self.generators = [np_random(seed + index)[0] for index in range(self.num_envs)]
        self._restart(np.arange(self.num_envs))
        self.ended[:] = False
        return self.walker.observe(self.batch), {}

    def step(self, actions: Floats) -> tuple[Floats, NDArray[np.float64], Flags, Flags, Info]:
        """Takes one action in each world. A walker whose episode had ended starts a new one instead."""
        rewards = self.walker.act(self.batch, actions)
        self.ages += 1
        if self.ended.any():
            self._restart(np.flatnonzero(self.ended))
            rewards[self.ended] = 0.0
        observations = self.walker.observe(self.batch)
        terminated = has_fallen(observations)
        truncated = self.ages >= MAX_ACTIONS
        self.ended = terminated | truncated
        return observations, rewards, terminated, truncated, {}

    def _restart(self, worlds: NDArray[np.intp]) -> None:
        self.batch.reset(worlds)
        pushes = [first_push(self.generators[index]) for index in worlds]
        self.batch.apply_impulses(self.walker.body_ids[:1], pushes, worlds=worlds)
        self.ages[worlds] = 0


if __name__ == "__main__":
    envs = WalkerVectorEnv(256)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    falls = sum(int(envs.step(envs.action_space.sample())[2].sum()) for _ in range(100))
    print(f"{envs.num_envs} walkers took 100 random actions each, and fell {falls} times")
