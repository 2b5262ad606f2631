import dataclasses
import pickle

import pytest
from pytest import approx

import skerry2d as sk
from support import DT, heap, with_floor


def events_of(world, steps):
    events = []
    for _ in range(steps):
        world.step(DT)
        events += world.events
    return events


def test_a_dropped_ball_begins_hits_and_sleeps():
    world = with_floor()
    [floor] = world.bodies
    ball = world.add_body(sk.Circle(0.5), position=(3, 5.5))
    begin, hit, sleep = events_of(world, 150)
    assert (type(begin), begin.kind, begin.other(ball)) == (sk.Begin, "collision", floor)
    assert begin.other_shape(floor.shapes[0]) == ball.shapes[0]
    assert (type(hit), hit.speed) == (sk.Hit, approx(10, abs=0.2))
    assert hit.point == approx((3, 0), abs=0.1)
    assert hit.normal == approx((0, 1) if hit.bodies[0] == floor else (0, -1))
    assert sleep == sk.Sleep(ball)
    floor.remove()
    assert {type(event) for event in events_of(world, 1)} == {sk.End, sk.Wake}


def test_a_sensor_reports_a_passage():
    world = sk.World()
    zone = world.add_body(sk.Circle(1, sensor=True), type="static")
    ball = world.add_body(sk.Circle(0.2), position=(0, 2))
    events = events_of(world, 60)
    assert [(type(event), event.kind, event.other(zone)) for event in events] == [
        (sk.Begin, "sensor", ball),
        (sk.End, "sensor", ball),
    ]


def test_a_sensor_lists_what_is_in_it():
    world = sk.World(gravity=(0, 0))
    zone = world.add_body(sk.Circle(1, sensor=True), type="static")
    inside, _ = (world.add_body(sk.Circle(0.2), position=(0, y)) for y in (0.5, 2))
    world.step(DT)
    assert zone.shapes[0].sensor_overlaps == inside.shapes


def test_an_end_tells_whose_it_was_after_the_body_is_gone():
    world = with_floor()
    box = world.add_body(sk.Rectangle(1, 1, user_data=3), position=(0, 0.5), user_data=4)
    world.step(DT)
    box.remove()
    [end] = events_of(world, 1)
    assert sorted(each.user_data for each in (*end.shapes, *end.bodies)) == [0, 0, 3, 4]


def test_a_resting_box_presses_with_its_weight():
    world = with_floor()
    box = world.add_body(sk.Rectangle(1, 1, friction=0.15), position=(0, 0.5), mass=3)
    world.step(DT, 20)
    [arbiter] = box.arbiters
    assert world.arbiters == world.arbiters_between(*world.bodies) == [arbiter]
    assert arbiter.total_impulse(box).linear == approx((0, 30 * DT), abs=1e-3)
    assert sorted(contact.point.x for contact in arbiter.contacts) == approx([-0.5, 0.5], abs=1e-3)
    assert sum(contact.normal_impulse for contact in arbiter.contacts) == approx(30 * DT, abs=1e-3)
    assert (arbiter.friction, arbiter.restitution, arbiter.fluid) == (approx(0.3), 0, None)
    assert world.contact_impulses([box])[0] == approx((0, 30 * DT), abs=1e-3)


def test_a_raft_floats_as_archimedes_says():
    world = sk.World(sleep=False)
    world.add_body(sk.Rectangle(20, 10, fluid=sk.Fluid(density=4, viscosity=6)), type="static", position=(0, -5))
    raft = world.add_body(sk.Rectangle(4, 1))
    world.step(DT, 900)
    overlap = raft.arbiters[0].fluid
    assert raft.position.y == approx(0.25, abs=0.01)
    assert (overlap.body, overlap.area, overlap.buoyancy.linear.y) == (raft, approx(1, abs=0.02), approx(40 * DT, 0.02))


def test_filters_and_groups_let_bodies_through():
    world = with_floor()
    family = world.add_group(ignore=True)
    child = world.add_group(parent=family)
    world.bodies[0].group = family
    bodies = [
        world.add_body(sk.Circle(0.5), position=(0, 1)),
        world.add_body(sk.Circle(0.5, filter=sk.Filter(collision=(2, 2))), position=(2, 1)),
        world.add_body(sk.Circle(0.5), position=(4, 1), group=child),
        world.add_body(sk.Circle(0.5, group=child), position=(6, 1)),
        world.add_body(sk.Circle(0.5), position=(8, 1), compound=world.add_compound(group=family)),
    ]
    world.step(DT, 90)
    assert [body.position.y > 0 for body in bodies] == [True, False, False, False, False]
    family.remove()
    assert (world.groups, child.parent) == ([child], None)


def test_a_one_way_platform_is_jumped_through_and_stood_on():
    world = sk.World()
    world.add_body(sk.Rectangle(4, 0.2, one_way=(0, 1)), type="static", position=(0, 1.9))
    ball = world.add_body(sk.Circle(0.5), velocity=(0, 9))
    world.step(DT, 150)
    assert ball.position.y == approx(2.5, abs=0.01)


def hooked():
    world = with_floor()
    world.bodies[0].shapes[0].pre_solve = True
    return world, world.add_body(sk.Rectangle(1, 1), position=(0, 0.5), velocity=(3, 0), user_data=7)


def test_the_hook_reads_the_world_and_sets_friction():
    world, box = hooked()
    seen = []

    def icy(contact):
        seen.append((set(contact.bodies), box.user_data, world.step_count, contact.friction, abs(contact.normal.y)))
        contact.friction = 0

    world.step(DT, 20, pre_solve=icy)
    assert seen == [(set(world.bodies), 7, step, approx(0.6), approx(1)) for step in range(20)]
    assert box.velocity.x == approx(3, abs=1e-3)


def test_the_hook_sets_the_surface_speed_and_the_bounce():
    world, box = hooked()
    world.step(DT, 90, pre_solve=lambda contact: setattr(contact, "surface_speed", -1))
    assert box.velocity.x == approx(-1, abs=0.01)
    box.velocity = (-1, -4)
    world.step(DT, pre_solve=lambda contact: setattr(contact, "restitution", 1))
    assert box.velocity.y == approx(4, abs=0.2)


@pytest.mark.parametrize(("until_parted", "calls"), [(False, 10), (True, 1)])
def test_the_hook_lets_a_body_through(until_parted, calls):
    world, box = hooked()
    asked = set()

    def ghost(contact):
        asked.add(world.step_count)
        contact.ignore(until_parted=until_parted)

    world.step(DT, 10, pre_solve=ghost)
    assert (len(asked), box.velocity.y) == (calls, approx(-100 * DT))


def hooked_heap():
    world = heap()
    for body in world.bodies:
        body.shapes[0].pre_solve = True
    world.step(DT, 40)
    return world


def test_a_hook_that_does_nothing_changes_no_bit():
    world, twin = hooked_heap(), hooked_heap()
    world.step(DT, 30, pre_solve=lambda contact: None)
    twin.step(DT, 30)
    assert world.snapshot() == twin.snapshot()


@pytest.mark.parametrize("exception", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_in_the_hook_reaches_the_caller_and_undoes_the_step(exception):
    world, twin = hooked_heap(), hooked_heap()
    calls = []

    def failing(contact):
        calls.append(contact)
        contact.ignore()
        if len(calls) == 3:
            raise exception("from the hook")

    with pytest.raises(exception, match="from the hook"):
        world.step(DT, 5, pre_solve=failing)
    assert (len(calls), len(world.events)) == (3, len(twin.events))
    world.step(DT, 30)
    twin.step(DT, 30)
    assert world.snapshot() == twin.snapshot()


@pytest.mark.parametrize(
    ("misuse", "exception"),
    [
        (lambda contact: contact.bodies[1].remove(), sk.BusyError),
        (lambda contact: contact.bodies[1].world.step(DT), sk.BusyError),
        (lambda contact: setattr(contact, "friction", -1), sk.InvalidValueError),
        (lambda contact: setattr(contact, "friction", "ice"), TypeError),
    ],
)
def test_a_hook_that_misbehaves_changes_nothing(misuse, exception):
    world, _ = hooked()
    before = world.snapshot()
    with pytest.raises(exception):
        world.step(DT, pre_solve=misuse)
    assert world.snapshot() == before


def test_a_hook_or_a_predicate_that_would_not_run_is_refused():
    world = sk.World()
    world.add_body(sk.Rectangle(9, 1, pre_solve=True), type="static")
    world.add_body(sk.Circle(0.5), position=(0, 1))

    async def coroutine(_):
        pass

    def generator(_):
        yield

    async def both(_):
        yield

    for function in (coroutine, generator, both, lambda argument: coroutine(argument)):
        with pytest.raises(TypeError, match="may not be async"):
            world.step(DT, pre_solve=function)
        with pytest.raises(TypeError, match="may not be async"):
            world.overlap_point((0, 0), filter=sk.QueryFilter(predicate=function))
    assert world.step_count == 0


@pytest.mark.parametrize(("collision", "is_solid"), [({}, False), ({"collision": (1, sk.ALL)}, True)])
def test_a_sensor_is_solid_only_if_its_collision_filter_was_given(collision, is_solid):
    world = sk.World()
    lid = world.add_body(sk.Rectangle(9, 1, sensor=True, filter=sk.Filter(**collision)), type="static").shapes[0]
    lid.filter = dataclasses.replace(pickle.loads(pickle.dumps(lid.filter)), sensor=(1, 2))
    assert lid.filter.collision == (1, sk.ALL)
    ball = world.add_body(sk.Circle(0.5), position=(0, 2))
    world.step(DT, 60)
    assert (ball.position.y > 0) == is_solid
