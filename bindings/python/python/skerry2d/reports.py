"""What a step cost, and how two states differ."""

from typing import NamedTuple


class PhaseTimes(NamedTuple):
    """The wall time of each phase of a step, in seconds."""

    broadphase: float
    contacts: float
    islands: float
    solve: float
    merge: float
    other: float


class StepStats(NamedTuple):
    """The times and counts of the last step. They describe the work done, and are no part of the state."""

    times: PhaseTimes
    awake_bodies: int
    constraints: int
    joints: int
    islands: int
    largest_island: int
    boosted_islands: int
    swept_bodies: int


class Difference(NamedTuple):
    """One field in which two snapshots differ.

    Attributes:
        part: What has the field, such as "body 3v0".
        field: Its name, such as "velocity". It is "exists" for what only one snapshot has.
        values: Its value in each snapshot, for people to read.
    """

    part: str
    field: str
    values: tuple[str, str]
