import math
import re

import pytest

import skerry2d as sk
from support import DT, heap, run_python

INVALID = sk.InvalidValueError


@pytest.mark.parametrize(
    ("call", "exception", "message"),
    [
        (lambda w, b: w.step(0), INVALID, "the time step must be from 1e-6 to 10"),
        (lambda w, b: w.step(DT, -1), INVALID, "steps must be zero or more, but is -1"),
        (lambda w, b: w.step(DT, pre_solve=3), TypeError, "expected a callable for pre_solve, but got int"),
        (lambda w, b: sk.World(substeps=0), INVALID, "substeps must be from 1 to 256"),
        (lambda w, b: sk.World(substeps=-1), INVALID, "substeps: "),
        (lambda w, b: sk.World(gravty=(0, 1)), TypeError, "unexpected keyword argument 'gravty'"),
        (lambda w, b: w.add_body(sk.Circle(-1)), INVALID, "radius must be"),
        (lambda w, b: w.add_body(sk.Circle("big")), TypeError, "radius: must be real number, not str"),
        (lambda w, b: w.add_body(0.5), TypeError, "expected a Circle, Rectangle"),
        (lambda w, b: w.add_body(type="fixed"), INVALID, 'type: expected one of ["static", "kinematic", "dynamic"]'),
        (lambda w, b: w.add_body(position=(1, 2, 3)), INVALID, "position: expected 2 items, but got 3"),
        (lambda w, b: w.add_body(sk.Polygon([(0, 0), (1, 1), (1, 0), (0, 1)])), INVALID, "crosses itself"),
        (lambda w, b: w.add_joint(sk.WeldJoint(b, b)), INVALID, "cannot link body 1v0 to itself"),
        (lambda w, b: w.add_joint(sk.TargetJoint(b, (0, 0), motor=(1, 1))), sk.NotApplicableError, "have no motor"),
        (lambda w, b: w.copy().poses([b]), sk.StaleError, "body 1v0 belongs to another world"),
        (lambda w, b: w.body("hero"), KeyError, "no body is named"),
        (lambda w, b: setattr(b, "velocity", (math.nan, 0)), INVALID, "velocity must be finite"),
        (lambda w, b: setattr(b, "position", 3), TypeError, "position: expected a pair, but got int"),
        (lambda w, b: setattr(b, "user_data", -1), INVALID, "user_data: "),
        (lambda w, b: setattr(b, "postion", (0, 0)), AttributeError, "postion"),
        (lambda w, b: setattr(w.joints[0], "break_force", -1), INVALID, "break_force must be zero or more"),
        (lambda w, b: sk.Snapshot.from_bytes(w.snapshot().to_bytes()[:-1]), sk.SnapshotError, "bad snapshot"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(call, exception, message):
    world = heap()
    before = world.snapshot()
    with pytest.raises(exception, match=re.escape(message)):
        call(world, world.bodies[1])
    assert world.snapshot() == before


def test_a_removed_body_takes_its_shapes_and_joints_along():
    world = heap()
    body = world.bodies[1]
    handles = [body, *body.shapes, *body.joints]
    body.remove()
    world.add_body(sk.Circle(1))
    assert [handle.exists for handle in handles] == [False] * 3
    for handle in handles:
        with pytest.raises(sk.StaleError, match="is not in this world"):
            handle.remove()


def test_a_crowd_is_refused():
    world = sk.World(pair_budget=(10, 0))
    world.add_bodies(sk.Circle(1), [(0, 0)] * 10)
    with pytest.raises(sk.CrowdedError, match="more than 10 pairs"):
        world.step(DT)
    assert world.step_count == 0


def test_endless_recursion_through_the_engine_is_an_exception():
    code = """
        import skerry2d as sk
        from support import DT, with_floor

        world = with_floor()
        world.add_body(sk.Circle(1, pre_solve=True))
        calls = [
            lambda _: world.cast_ray((0, 5), (0, -9), sk.QueryFilter(predicate=calls[0])),
            lambda _: world.cast_shape(world.shapes[1].placed, (0, -9), sk.QueryFilter(predicate=calls[1])),
            lambda _: world.copy().step(DT, pre_solve=calls[2]),
            lambda _: sk.Batch(map(calls[3], [0])),
            lambda _: world.add_bodies(map(calls[4], [0]), [(0, 0)]),
        ]
        for call in calls:
            try:
                call(None)
            except RecursionError:
                print("refused")
    """
    assert run_python(code) == "refused\n" * 5
