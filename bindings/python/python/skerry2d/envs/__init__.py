"""Gymnasium's LunarLander and BipedalWalker, on Skerry. Importing this registers them.

>>> import gymnasium
>>> import skerry2d.envs
>>> env = gymnasium.make("skerry2d/LunarLander-v0")
>>> envs = gymnasium.make_vec("skerry2d/BipedalWalker-v0", 64, hardcore=True)

They have the observations, actions, rewards and endings of version 3 of the originals, which are by Oleg Klimov and are
kept by the Farama Foundation. They need the extra `gym`.
"""

import gymnasium

from .lander import LunarLander, LunarLanderVector
from .walker import BipedalWalker, BipedalWalkerVector

__all__ = ["BipedalWalker", "BipedalWalkerVector", "LunarLander", "LunarLanderVector"]


def _register(name: str, kind: str, steps: int, threshold: float, **options: bool) -> None:
    gymnasium.register(
        f"skerry2d/{name}-v0",
        entry_point=f"{__name__}:{kind}",
        vector_entry_point=f"{__name__}:{kind}Vector",
        max_episode_steps=steps,
        reward_threshold=threshold,
        kwargs=options,
    )


_register("LunarLander", "LunarLander", 1000, 200)
_register("LunarLanderContinuous", "LunarLander", 1000, 200, continuous=True)
_register("BipedalWalker", "BipedalWalker", 1600, 300)
_register("BipedalWalkerHardcore", "BipedalWalker", 2000, 300, hardcore=True)
