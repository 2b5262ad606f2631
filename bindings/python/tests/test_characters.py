import pickle

import pytest
from pytest import approx

import skerry2d as sk
from support import DT, with_floor

FIGURE = sk.Capsule((0, 0.3), (0, 1.5), 0.3)
SKIN = 0.01


def walk(hero, translation, steps):
    for _ in range(steps):
        moved = hero.move(translation, DT)
        hero.world.step(DT)
    return moved


def test_a_character_lands_and_is_stopped_by_a_wall():
    world = with_floor()
    [floor] = world.bodies
    wall = world.add_body(sk.Rectangle(2, 20), type="static", position=(4, 0))
    hero = world.add_character(FIGURE, position=(0, 1), user_data=6)
    assert (hero.ground, hero.body.user_data, hero.body.type) == (None, 6, "kinematic")
    moved = hero.move((10, -5), DT)
    assert moved.position == hero.position == approx((2.7 - SKIN, SKIN), abs=1e-4)
    assert moved.translation == approx((2.7 - SKIN, SKIN - 1), abs=1e-4)
    assert [(hit.body, hit.normal) for hit in moved.hits] == [(floor, (0, 1)), (wall, (-1, 0))]
    assert (moved.ground.body, moved.ground.firm, moved.crushed, moved.hit_ceiling) == (floor, True, False, False)
    assert moved.remaining_velocity((2, -3)) == (2, 0)
    assert (world.characters, hero.body.character, floor.character) == ([hero], hero, None)
    assert repr(hero) == "<body 2v0: character at (2.690, 0.010) on body 0v0>"
    hero.remove()
    assert (hero.exists, world.body_count) == (False, 2)


@pytest.mark.parametrize(("step_height", "height"), [(0.6, 0.5), (0.1, 0)])
def test_a_character_takes_the_steps_that_it_can(step_height, height):
    world = with_floor()
    world.add_body(sk.Rectangle(20, 0.5), type="static", position=(12, 0.25))
    hero = world.add_character(FIGURE, position=(0, SKIN), step_height=step_height)
    assert walk(hero, (0.1, -0.05), 50).position.y == approx(height + SKIN, abs=1e-3)


def test_a_character_rides_a_lift_and_drops_through_it():
    world = with_floor()
    lift = world.add_body(sk.Rectangle(4, 0.2, one_way=(0, 1)), type="kinematic", position=(0, 2.9), velocity=(0, 1))
    hero = world.add_character(FIGURE, position=(0, 3 + SKIN))
    walk(hero, (0, -0.1), 60)
    assert (hero.position.y, hero.ground.body, hero.ground.velocity) == (approx(4 + SKIN, abs=1e-3), lift, (0, 1))
    assert hero.drop()
    assert walk(hero, (0, -0.2), 30).position.y == approx(SKIN, abs=1e-3)
    assert not hero.drop()


def test_a_character_goes_on_alike_in_a_pickle():
    world = with_floor()
    crate = world.add_body(sk.Rectangle(1, 1), position=(2, 0.5))
    hero = world.add_character(FIGURE, position=(0, SKIN), mass=80)
    walk(hero, (0.05, -0.1), 30)
    twin = pickle.loads(pickle.dumps(hero))
    assert walk(twin, (0.05, -0.1), 40).position == walk(hero, (0.05, -0.1), 40).position
    assert twin.world.snapshot() == world.snapshot()
    assert crate.position.x > 3


OPTIONS = {
    "up": (0, -1),
    "skin": 0.125,
    "max_climb": 1.0,
    "min_slide": 0.5,
    "step_height": 0.75,
    "snap": 0.25,
    "mass": 70,
}


@pytest.mark.parametrize("name", OPTIONS)
def test_a_keyword_is_also_a_property(name):
    given = sk.World().add_character(FIGURE, **{name: OPTIONS[name]})
    changed = sk.World().add_character(FIGURE)
    assert getattr(changed, name) != OPTIONS[name]
    setattr(changed, name, OPTIONS[name])
    assert getattr(given, name) == OPTIONS[name]
    assert given.world.snapshot() == changed.world.snapshot()


def test_a_trial_changes_nothing_and_a_filter_holds_for_one_move():
    world = with_floor()
    world.add_body(sk.Rectangle(1, 20), type="static", position=(2, 0), user_data=7)
    hero = world.add_character(FIGURE, position=(0, SKIN))
    ghostly = sk.QueryFilter(predicate=lambda shape: shape.body.user_data != 7)
    before = world.snapshot()
    assert hero.try_move((5, -0.1), DT).position.x == approx(1.2 - SKIN)
    assert hero.try_move((5, -0.1), DT, ghostly).position.x == approx(5)
    with pytest.raises(ZeroDivisionError):
        hero.move((5, -0.1), DT, sk.QueryFilter(predicate=lambda shape: 1 / 0))
    assert world.snapshot() == before
    assert hero.move((5, -0.1), DT, ghostly).position.x == hero.position.x == approx(5)
    assert hero.move((-5, -0.1), DT).position.x == approx(2.8 + SKIN)


def test_it_stands_up_only_where_there_is_room():
    world = with_floor()
    world.add_body(sk.Rectangle(2, 1), type="static", position=(0, 2))
    hero = world.add_character(sk.Capsule((0, 0.3), (0, 0.6), 0.3, friction=0.25), position=(0, SKIN))
    [shape] = hero.body.shapes
    assert not hero.resize(FIGURE)
    hero.move((3, -0.1), DT)
    assert hero.resize(FIGURE)
    assert (shape.aabb.max.y, shape.friction) == approx((1.8 + SKIN, 0.25))
