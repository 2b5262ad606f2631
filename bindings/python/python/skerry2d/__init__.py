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

from . import terrain
from ._native import (
    SIMULATION_VERSION,
    Batch,
    Body,
    Character,
    Compound,
    FixedStep,
    Group,
    Joint,
    Movement,
    PlacedShape,
    Scene,
    Shape,
    Snapshot,
    World,
    convex_hull,
    cut_polygon,
)
from ._native import VERSION as _VERSION
from .characters import CharacterHit, Ground
from .cluster import rollouts, sweep
from .contacts import Arbiter, Contact, Contacts, FluidOverlap, Impulse, Pair, PreSolve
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
    AxisLockJoint,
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
from .queries import CastHit, Distance, Intersection, NearestPoint, Penetration, QueryFilter, RayHits, ShapeContact
from .reports import Difference, PhaseTimes, StepStats
from .shapes import (
    ALL,
    Capsule,
    Chain,
    Circle,
    Filter,
    Fluid,
    MassProperties,
    Outlines,
    Polygon,
    Rectangle,
    Segment,
    ShapeDef,
)
from .terrain import Carved
from .vectors import Aabb, Vec2, VecLike

__version__ = _VERSION

__all__ = [
    "ALL",
    "SIMULATION_VERSION",
    "Aabb",
    "Arbiter",
    "AxisLockJoint",
    "Batch",
    "Begin",
    "Body",
    "BusyError",
    "Capsule",
    "Carved",
    "CastHit",
    "Chain",
    "Character",
    "CharacterHit",
    "Circle",
    "Compound",
    "Contact",
    "Contacts",
    "CrowdedError",
    "Difference",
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
    "Ground",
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
    "Movement",
    "NearestPoint",
    "NotApplicableError",
    "Outline",
    "Outlines",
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
    "ShapeContact",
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
    "convex_hull",
    "cut_polygon",
    "rollouts",
    "sweep",
    "terrain",
]
