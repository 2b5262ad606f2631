import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from distributed import Client
from matplotlib.image import imread

import dask_sweep
import learn_to_land
import skerry2d as sk
from support import DEADLINE, PACKAGE, REPOSITORY, run_python


def run_example(name, *arguments):
    command = [sys.executable, PACKAGE / "examples" / name, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=DEADLINE).stdout


def test_the_first_world_runs_and_draws(tmp_path):
    assert "the ball hit <body" in run_example("first_world.py", tmp_path / "world.svg")
    assert len(ElementTree.parse(tmp_path / "world.svg").findall("{*}path")) == 8


def test_the_sweep_runs_on_dask_and_plots(tmp_path):
    printed = run_example("dask_sweep.py", tmp_path / "plot.png")
    # Without friction, two seconds on a slope of 45 degrees are worth g sin(45) t^2 / 2.
    assert float(re.search(r"441 worlds.* ([\d.]+) m", printed)[1]) == pytest.approx(20 * 0.5**0.5, rel=0.01)
    assert imread(tmp_path / "plot.png").shape == (400, 1000, 4)


def test_the_sweeps_crates_slide_as_coulomb_says():
    cases = [(slope, friction) for slope in (0.2, 0.5, 0.9) for friction in (0.1, 0.4, 1.0)]
    expected = [20 * max(slope - friction, 0) / np.hypot(1, slope) for slope, friction in cases]
    assert sk.sweep(dask_sweep.build, dask_sweep.slide, cases) == pytest.approx(expected, abs=0.05)


def test_a_policy_learns_to_land(tmp_path):
    assert int(re.search(r"a mean of (\d+)", run_example("learn_to_land.py", tmp_path / "curve.png"))[1]) >= 200
    assert imread(tmp_path / "curve.png").shape == (480, 640, 4)


def test_dask_learns_the_same(monkeypatch):
    monkeypatch.setattr(learn_to_land, "MOST_GENERATIONS", 2)
    with Client(processes=False, n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        assert learn_to_land.learn(lambda work, parts: client.gather(client.map(work, parts))) == learn_to_land.learn()


def test_the_hopper_flows_by_beverloos_law(tmp_path):
    printed = run_example("hopper.py", tmp_path / "plot.png", "5000")
    assert float(re.search(r"exponent is ([\d.]+)", printed)[1]) == pytest.approx(1.5, abs=0.15)
    assert imread(tmp_path / "plot.png").shape == (1200, 1650, 4)


def test_the_stubs_take_a_right_call_and_refuse_a_misspelt_one(tmp_path):
    lines = [
        "import skerry2d as sk",
        "x: float = sk.World().add_body().mass_properties.center.x",
        "sk.World().add_bodies(sk.Circle(1), [(0, 0)], linear_damping=1)",
        "sk.World().add_bodies(sk.Circle(1), [(0, 0)], linear_dampnig=1)",
    ]
    (tmp_path / "user.py").write_text("\n".join(lines))
    checked = subprocess.run([sys.executable, "-m", "mypy", "user.py"], cwd=tmp_path, capture_output=True, text=True)
    assert re.findall(r"user.py:(\d+): error", checked.stdout) == ["4"]


@pytest.mark.parametrize(
    "page",
    [REPOSITORY / "docs/python.md", REPOSITORY / "docs/environments.md", PACKAGE / "README.md"],
    ids=lambda page: page.name,
)
def test_the_manuals_code_runs(page, tmp_path):
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    assert blocks
    assert run_python("\n".join(blocks), cwd=tmp_path)


def test_the_packages_own_example_is_right():
    assert run_python("import doctest, skerry2d; print(*doctest.testmod(skerry2d))") == "0 6\n"
