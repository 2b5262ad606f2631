"""Skerry: a fast, deterministic 2D rigid-body physics engine.

>>> import skerry2d as sk
>>> world = sk.World()
>>> ground = world.add_body(sk.Rectangle(20, 1), type="static", position=(0, -0.5))
>>> ball = world.add_body(sk.Circle(0.5), position=(0, 5))
>>> world.step(1 / 60, steps=120)
>>> round(ball.position.y, 2)
0.5

Start from `World`. `Batch` steps many worlds at once, and `sweep` and `rollouts` send batches to a Dask cluster.
"""

from ._native import (
    SIMULATION_VERSION,
    Batch,
    Body,
    Compound,
    FixedStep,
    Group,
    Joint,
    PlacedShape,
    Scene,
    Shape,
    Snapshot,
    World,
)
from ._native import VERSION as _VERSION
from .cluster import rollouts, sweep
from .contacts import Arbiter, Contact, FluidOverlap, Impulse, Pair, PreSolve
from .drawing import Outline
from .errors import (
    BusyError,
    CrowdedError,
    InvalidValueError,
    NotApplicableError,
    SceneError,
    SkerryError,
    SnapshotError,
    StaleError,
)
from .events import Begin, Diverged, End, Event, Hit, JointBroke, Sleep, Wake
from .joints import (
    DistanceJoint,
    GearJoint,
    JointDef,
    LinearMotorJoint,
    PrismaticJoint,
    PulleyJoint,
    RevoluteJoint,
    TargetJoint,
    WeldJoint,
    WheelJoint,
)
from .queries import CastHit, Distance, Intersection, Penetration, QueryFilter, RayHits
from .shapes import ALL, Capsule, Chain, Circle, Filter, Fluid, MassProperties, Polygon, Rectangle, Segment, ShapeDef
from .stats import PhaseTimes, StepStats
from .vectors import Aabb, Vec2, VecLike

__version__ = _VERSION

__all__ = [
    "ALL",
    "SIMULATION_VERSION",
    "Aabb",
    "Arbiter",
    "Batch",
    "Begin",
    "Body",
    "BusyError",
    "Capsule",
    "CastHit",
    "Chain",
    "Circle",
    "Compound",
    "Contact",
    "CrowdedError",
    "Distance",
    "DistanceJoint",
    "Diverged",
    "End",
    "Event",
    "Filter",
    "FixedStep",
    "Fluid",
    "FluidOverlap",
    "GearJoint",
    "Group",
    "Hit",
    "Impulse",
    "Intersection",
    "InvalidValueError",
    "Joint",
    "JointBroke",
    "JointDef",
    "LinearMotorJoint",
    "MassProperties",
    "NotApplicableError",
    "Outline",
    "Pair",
    "Penetration",
    "PhaseTimes",
    "PlacedShape",
    "Polygon",
    "PreSolve",
    "PrismaticJoint",
    "PulleyJoint",
    "QueryFilter",
    "RayHits",
    "Rectangle",
    "RevoluteJoint",
    "Scene",
    "SceneError",
    "Segment",
    "Shape",
    "ShapeDef",
    "SkerryError",
    "Sleep",
    "Snapshot",
    "SnapshotError",
    "StaleError",
    "StepStats",
    "TargetJoint",
    "Vec2",
    "VecLike",
    "Wake",
    "WeldJoint",
    "WheelJoint",
    "World",
    "rollouts",
    "sweep",
]
