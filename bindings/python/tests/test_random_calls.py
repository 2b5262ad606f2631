"""Calls every public method and property with random arguments, fit and unfit.

A crash ends the test run, and a panic is a `BaseException` that nothing here catches. The calls are found by
inspection, so a new one joins by itself, and fails the last assertion until `fitting` knows its arguments.
"""

import copy
import dataclasses
import inspect
import math
import pickle
import random

import numpy as np
import pytest

import skerry2d as sk
from support import DT, heap, seeds

CALLS_PER_SEED = 4000
REFUSALS = (sk.SkerryError, TypeError, ValueError, OverflowError, LookupError, AttributeError)
CLASSES = [item for item in vars(sk).values() if inspect.isclass(item) and item.__module__ == "skerry2d"]
FUNCTIONS = [item for item in vars(sk).values() if inspect.isbuiltin(item)]
# These write files, or draw with another library.
LEFT_OUT = {"save", "load", "from_scene", "plot", "blit"}
# A refused step may have taken the steps before it, or stepped the other worlds of its batch.
PARTIAL = {"step"}
SHAPES = [sk.Circle, sk.Rectangle, sk.Capsule, sk.Segment, sk.Polygon, sk.Outlines, sk.Chain]
JOINTS = [item for name, item in vars(sk).items() if name.endswith("Joint") and name != "Joint"]
ODD_NUMBERS = [0, -0.0, -1, 1e-40, 1e-9, 1e9, 9e14, -9e14, 1e39, math.inf, -math.inf, math.nan, 2**64, -(2**63), True]


class Hostile:
    """Claims to be a number and a pair, and raises when it is used as either."""

    def __len__(self):
        return 2

    def __getitem__(self, index):
        raise KeyError(index)

    def __float__(self):
        raise ValueError("not today")


class Caller:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.oddness = self.random.choice([0.02, 0.1, 0.3])
        self.batch = sk.Batch(heap(seed, count=6), 3, threads=2)
        self.world = self.batch[1] if seed % 2 else heap(seed, count=6)
        self.start = self.world.snapshot()
        self.kept = {kind: [] for kind in CLASSES}
        for made in (self.world, self.batch, self.start, self.world.bodies, self.world.joints):
            self.keep(made)

    def keep(self, made):
        for item in made if isinstance(made, list | tuple) else [made]:
            if type(item) in self.kept:
                self.kept[type(item)] = [*self.kept[type(item)][-7:], item]

    def any_of(self, kind):
        """Mostly one that lives in the main world, and else one that was seen lately, which may be stale or foreign."""
        living = {
            sk.World: lambda: [self.world],
            sk.Batch: lambda: [self.batch],
            sk.Body: lambda: self.world.bodies,
            sk.Shape: lambda: self.world.shapes,
            sk.Character: lambda: self.world.characters,
            sk.Joint: lambda: self.world.joints,
            sk.Group: lambda: self.world.groups,
            sk.Compound: lambda: self.world.compounds,
        }.get(kind, list)()
        return self.random.choice((living if self.random.random() < 0.85 else []) or self.kept[kind] or [None])

    def odd(self):
        choice = self.random.choice
        return choice(
            [
                *[choice(ODD_NUMBERS)] * 5,
                *[(choice(ODD_NUMBERS), choice(ODD_NUMBERS))] * 4,
                choice([None, "", "ab", "\ud800", b"ab", (), [[]], {0: 1, 1: 2}, {1}, 1j, object(), Hostile(), len]),
                np.full([self.random.randrange(4) for _ in range(self.random.randrange(4))], choice(ODD_NUMBERS)),
                self.any_of(choice(CLASSES)),
            ]
        )

    def value(self, name, owner):
        return self.odd() if self.random.random() < self.oddness else self.fitting(name, owner)

    def fitting(self, name, owner):
        """A value that an argument or a property of this name might well be given."""
        pick = self.random

        def vector():
            return pick.uniform(-3, 3), pick.uniform(-3, 3)

        def rows(*item):
            return np.reshape([pick.uniform(0, 3) for _ in range(2 * math.prod(item))], (2, *item))

        def described(kind):
            return self.call(kind, kind)

        table = {
            "a b body exclude frame": lambda: self.any_of(sk.Body),
            "bodies others": lambda: [self.any_of(sk.Body), self.any_of(sk.Body)],
            "joints": lambda: pick.random() < 0.5 if owner is sk.World.outlines else [self.any_of(sk.Joint)] * 2,
            "key id": lambda: getattr(self.any_of(pick.choice([sk.Body, sk.Shape, sk.Joint])), "id", 0),
            "world": lambda: self.any_of(sk.World),
            "worlds": lambda: self.world if owner is sk.Batch else pick.choice([None, [2, 0], [True, False, True]]),
            "group": lambda: self.any_of(sk.Group),
            "compound": lambda: self.any_of(sk.Compound),
            "parent": lambda: self.any_of(pick.choice([sk.Group, sk.Compound])),
            "snapshot": lambda: self.any_of(sk.Snapshot),
            "other": lambda: self.any_of(pick.choice([sk.Body, sk.Shape, sk.PlacedShape, sk.Snapshot])),
            "shape": lambda: described(pick.choice(SHAPES)) if pick.random() < 0.6 else self.any_of(sk.PlacedShape),
            "shapes": lambda: (
                [self.any_of(sk.Shape)] * 2 if "frictions" in repr(owner) else described(pick.choice(SHAPES))
            ),
            "brush": lambda: sk.PlacedShape(sk.Circle(pick.uniform(0.1, 1)), vector()),
            "outlines": lambda: [[vector() for _ in range(3)]],
            "joint": lambda: described(pick.choice(JOINTS)),
            "filter": lambda: described(sk.Filter if owner in (*SHAPES, sk.Shape) else sk.QueryFilter),
            "fluid": lambda: (1, 3) if owner is sk.Filter else described(sk.Fluid),
            "sensor": lambda: (1, 3) if owner is sk.Filter else pick.random() < 0.5,
            "predicate": lambda: self.meddle,
            "pre_solve": lambda: self.meddle if owner is sk.World.step else True,
            "data": lambda: self.damaged(self.start.to_bytes()),
            "text": lambda: self.damaged(b'{"bodies": [{"name": "a", "shapes": [{"circle": 1}]}]}').decode("latin-1"),
            "dt": lambda: DT,
            "type": lambda: pick.choice(["static", "kinematic", "dynamic"]),
            "body_types": lambda: ["static", "dynamic"],
            "friction_rule restitution_rule": lambda: pick.choice(["min", "multiply", None]),
            "coloring": lambda: "sleep",
            "simd": lambda: "scalar",
            "steps count threads substeps boost max_boost max_steps user_data": lambda: pick.randint(1, 4),
            "collision pair_budget": lambda: (pick.randrange(50), pick.randrange(50)),
            "limits motor spring": lambda: (pick.uniform(0.1, 2), pick.uniform(2, 9)),
            "anchors wheels": lambda: (vector(), vector()),
            "view": lambda: ((-3, -3), (3, 3)),
            "points": lambda: [vector() for _ in range(pick.choice([3, 3, 4, 7]))],
            "mass_properties": lambda: (2, vector(), 1),
            "poses": lambda: rows(3),
            "velocities": lambda: rows(2) if owner is sk.World.add_bodies else rows(3),
            "positions forces origins translations": lambda: rows(2),
            "impulses": lambda: rows() if "angular" in repr(owner) else rows(2),
            "angles angular_velocities torques speeds max_forces masses frictions": rows,
            "position velocity gravity gravities offset start end at axis target force translation pivot origin "
            "point local min max up center direction": vector,
            "one_way": lambda: True if owner is sk.QueryFilter else vector(),
            "impulse": lambda: vector() if owner is sk.Body.apply_impulse else 1.0,
            "sleep asleep can_sleep enabled bullet fixed_rotation fixed_position closed interact ignore sensors fluids "
            "inherits_motion contacts rollback parallel_collision wake": lambda: pick.random() < 0.6,
        }
        return next((make for names, make in table.items() if name in names.split()), lambda: pick.uniform(0.1, 1))()

    def damaged(self, data):
        place = self.random.randrange(len(data))
        return self.random.choice([data, data[:place], data[:place] + self.random.randbytes(1) + data[place + 1 :]])

    def meddle(self, shown):
        """As a hook or a predicate, makes a random call in the middle of another."""
        if self.random.random() < 0.1:
            self.random_call(is_nested=True)
        if isinstance(shown, sk.PreSolve) and self.random.random() < 0.2:
            setattr(shown, self.random.choice(["friction", "restitution", "surface_speed"]), self.value("", None))
        return self.random.random() < 0.7

    def call(self, function, owner):
        arguments, keywords = [], {}
        for each in inspect.signature(function).parameters.values():
            if each.kind is each.VAR_POSITIONAL:
                arguments += [self.value(each.name, owner) for _ in range(self.random.randrange(3))]
            elif each.kind is not each.VAR_KEYWORD and (each.default is each.empty or self.is_given(each, owner)):
                keywords[each.name] = self.value(each.name, owner)
        # These are fit, and would only take for ever or start a thousand threads.
        for name in ("steps", "count", "threads"):
            if isinstance(keywords.get(name), int | np.ndarray) and np.any(np.greater(keywords[name], 100)):
                keywords[name] = 2
        return function(*arguments, **keywords)

    def is_given(self, parameter, owner):
        has_many = dataclasses.is_dataclass(owner) or owner in (sk.World, sk.World.add_body)
        return self.random.random() < (0.1 if has_many and parameter.kind is parameter.KEYWORD_ONLY else 0.6)

    def attempt(self, kind, name):
        if kind is None:
            return self.call(getattr(sk, name), getattr(sk, name))
        if name == "__new__":
            return self.call(kind, kind)
        target = self.any_of(kind)
        member = getattr(kind, name)
        if target is None:
            raise LookupError("none has been made yet")
        if name == "__reduce__":
            return self.random.choice([copy.copy, pickle.dumps])(target)
        if callable(member):
            return self.call(getattr(target, name), member)
        if self.random.random() < 0.5:
            setattr(target, name, self.value(name, kind))
        return getattr(target, name)

    def random_call(self, is_nested=False):
        """Gives the call if it was accepted."""
        kind, name = self.random.choice(CALLS + FAVOURITES)
        before = None if is_nested else self.states()
        self.was_meddled_with = is_nested
        try:
            self.keep(self.attempt(kind, name))
        except REFUSALS:
            if not (is_nested or self.was_meddled_with or name in PARTIAL):
                assert self.states() == before, (kind, name)
            return None
        return kind, name

    def states(self):
        return [world.snapshot().to_bytes() for world in (self.world, *self.batch)]


CALLS = [(None, function.__name__) for function in FUNCTIONS] + [
    (kind, name)
    for kind in CLASSES
    # The order of a native class's properties changes from one process to the next, and a seed must not.
    for name in sorted(vars(kind))
    if (name[0] != "_" or name in ("__new__", "__repr__", "__reduce__")) and name not in LEFT_OUT
]
FAVOURITES = [(sk.World, "step")] * 20 + [(sk.World, "add_body"), (sk.World, "add_joint"), (sk.Character, "move")] * 8


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_no_call_crashes_or_panics_and_a_refused_one_changes_nothing():
    accepted = set()
    for seed in seeds(12):
        print("seed", seed)
        caller = Caller(seed)
        accepted |= {caller.random_call() for _ in range(CALLS_PER_SEED)}
        twin = pickle.loads(pickle.dumps(caller.world))
        assert twin.snapshot() == caller.world.snapshot()
    assert [call for call in CALLS if call not in accepted] == []
