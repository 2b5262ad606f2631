import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from matplotlib.image import imread
from numpy.testing import assert_array_equal

import dask_sweep
import skerry2d as sk
import walker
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


def test_the_walker_runs():
    assert re.fullmatch(r"256 walkers .* fell [1-9]\d* times\n", run_example("walker.py"))


@pytest.mark.filterwarnings("error")
def test_the_walker_passes_gymnasiums_checker():
    env = walker.WalkerEnv()
    # It has no render modes to check.
    check_env(env, skip_render_check=True)
    assert sum(body.type == "dynamic" for body in env.world.bodies) == 5


def test_each_walker_of_the_vector_has_the_bits_of_a_single_one(monkeypatch):
    monkeypatch.setattr(walker, "MAX_ACTIONS", 30)
    vector = walker.WalkerVectorEnv(6)
    singles = [walker.WalkerEnv() for _ in range(6)]
    assert_array_equal(vector.reset(seed=5)[0], [env.reset(seed=5 + k)[0] for k, env in enumerate(singles)])
    vector.action_space.seed(0)
    ended = np.zeros((2, 6), bool)
    endings = np.zeros(2)
    for _ in range(150):
        actions = vector.action_space.sample()
        got = vector.step(actions)[:4]
        expected = [
            (env.reset()[0], 0.0, False, False) if has_ended else env.step(action)[:4]
            for env, action, has_ended in zip(singles, actions, ended.any(axis=0), strict=True)
        ]
        for column, wanted in zip(got, zip(*expected, strict=True), strict=True):
            assert_array_equal(column, wanted)
        assert got[0] in vector.observation_space
        ended = np.array(got[2:])
        endings += ended.sum(axis=1)
    assert endings.all(), "some episodes end by a fall, and some by the clock"


@pytest.mark.parametrize("page", [REPOSITORY / "docs/python.md", PACKAGE / "README.md"], ids=lambda page: page.name)
def test_the_manuals_code_runs(page, tmp_path):
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    assert blocks
    assert run_python("\n".join(blocks), cwd=tmp_path)


def test_the_packages_own_example_is_right():
    assert run_python("import doctest, skerry2d; print(*doctest.testmod(skerry2d))") == "0 6\n"
