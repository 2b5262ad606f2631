"""Every field of every table goes in as a keyword and as a property, and comes back from a snapshot and a scene."""

import json
import pickle
from pathlib import Path

import pytest

import skerry2d as sk
from support import DT

LINES = (Path(__file__).parents[3] / "tests/fixtures/fields.jsonl").read_text().splitlines()
FIELDS = [json.loads(line) for line in LINES if not line.startswith("#")]
each_field = pytest.mark.parametrize("field", FIELDS, ids=lambda field: f"{field['table']}.{field['name']}")


def example(field, world):
    value = field["example"]
    make = {
        "group": lambda: world.groups[0],
        "compound": lambda: world.compounds[0],
        "filter": lambda: sk.Filter(collision=tuple(value)),
        "fluid": lambda: sk.Fluid(*value),
        "anchors": lambda: (tuple(value[:2]), tuple(value[2:])),
        "mass_properties": lambda: (value[0], tuple(value[1:3]), value[3]),
    }
    return make.get(field["kind"], lambda: tuple(value) if isinstance(value, list) else value)()


def build(field, is_given):
    """A world with one thing for each table."""
    world = None

    def options(table):
        return {field["name"]: example(field, world)} if is_given and table == field["table"] else {}

    world = sk.World(**options("settings"))
    world.add_group()
    world.add_compound()
    ground = world.add_body(sk.Circle(1, fluid=sk.Fluid(**options("fluid"))), type="static")
    body = world.add_body(sk.Rectangle(2, 1, **options("shape")), **options("body"))
    world.add_character(sk.Circle(0.5), **options("character"))
    if field["name"] == "max_force":
        world.add_joint(sk.TargetJoint(body, (0, 0), **options("joint")))
    elif field["table"] == "joint":
        world.add_joint(sk.RevoluteJoint(ground, body, **options("joint")))
    return world


def owner(field, world):
    return {
        "settings": lambda: world,
        "body": lambda: world.bodies[1],
        "shape": lambda: world.shapes[1],
        "fluid": lambda: world.shapes[0].fluid,
        "joint": lambda: world.joints[0],
        "character": lambda: world.characters[0],
    }[field["table"]]()


def check_survives(field, world):
    plain = build(field, is_given=False)
    for twin in (world, pickle.loads(pickle.dumps(world)), sk.Scene.from_world(world, DT, 0).build()):
        assert twin.snapshot().diff(plain.snapshot())
        if field["get"]:
            assert getattr(owner(field, twin), field["name"]) == example(field, twin)


@each_field
def test_a_keyword_survives(field):
    check_survives(field, build(field, is_given=True))


@each_field
def test_a_property_survives_or_cannot_be_set(field):
    world = build(field, is_given=False)
    if field["set"] and field["table"] != "fluid":
        setattr(owner(field, world), field["name"], example(field, world))
        check_survives(field, world)
    else:
        with pytest.raises(AttributeError):
            setattr(owner(field, world), field["name"], example(field, world))


def test_a_scene_of_a_world_keeps_its_names_until_they_are_forgotten():
    world = sk.Scene('{"bodies": [{}, {"name": "ball"}]}').build()
    world.bodies[0].remove()
    for twin in (world, pickle.loads(pickle.dumps(world))):
        assert sk.Scene.from_world(twin, DT, 0).build().bodies[0].name == "ball"
    world.forget_scene()
    assert "ball" not in sk.Scene.from_world(world, DT, 0).to_json()


def test_a_query_may_exclude_several_bodies():
    world = sk.World()
    bodies = [world.add_body(sk.Circle(1)) for _ in range(3)]
    for exclude, seen in ((bodies[0], bodies[1:]), (bodies[:2], bodies[2:]), ({bodies[1]}, bodies[::2]), ([], bodies)):
        assert [shape.body for shape in world.overlap_point((0, 0), sk.QueryFilter(exclude=exclude))] == seen
