import json
from xml.etree import ElementTree

import numpy as np
import pygame
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from pytest import approx

import skerry2d as sk
from support import DT, heap, run_python

SVG = "{http://www.w3.org/2000/svg}"


def test_an_outline_follows_its_shape():
    world = sk.World()
    ball = world.add_body(sk.Circle(2), position=(3, 4))
    [outline] = world.outlines(0.01)
    rim, spoke = outline.strips
    assert np.hypot(*(rim - (3, 4)).T) == approx(2)
    assert (spoke.tolist(), outline.filled, outline.subject) == ([[3, 4], [5, 4]], True, ball.shapes[0])
    assert world.outlines(0.01, view=((10, 10), (11, 11))) == []


def test_a_notebook_gets_a_path_for_each_shape_and_joint():
    world = heap()
    world.step(DT, 60)
    contacts = sum(len(arbiter.contacts) for arbiter in world.arbiters)
    pictures = [world._repr_svg_(), world.to_svg(joints=False), world.to_svg(contacts=True, coloring="sleep")]
    assert [len(ElementTree.fromstring(svg).findall(f"{SVG}path")) for svg in pictures] == [32, 31, 32 + contacts]


def test_the_picture_has_y_up_and_the_size_asked_for():
    world = sk.World()
    world.add_body(sk.Segment((1, 1), (3, 2)), type="static")
    root = ElementTree.fromstring(world.to_svg(size=100, view=((0, 0), (10, 5))))
    assert (root.get("width"), root.get("height")) == ("100", "50")
    assert root.find(f"{SVG}path").get("d") == "M10.00,40.00 30.00,30.00"


def test_an_empty_world_is_drawn_and_a_bad_view_is_refused():
    assert ElementTree.fromstring(sk.World().to_svg()).get("width") == "640"
    with pytest.raises(sk.InvalidValueError, match="view must be"):
        sk.World().to_svg(view=((0, 0), (0, 1)))


def test_a_name_stays_text():
    name = '</title><script>alert("&")</script>'
    world = sk.Scene(json.dumps({"bodies": [{"name": name + "\x01", "shapes": [{"circle": 1}]}]})).build()
    root = ElementTree.fromstring(world.to_svg())
    assert [element.tag.removeprefix(SVG) for element in root.iter()] == ["svg", "rect", "path", "title"]
    assert root.findtext(f".//{SVG}title") == name + "\ufffd"


def test_matplotlib_paints_a_shape_where_it_is():
    world = sk.World()
    world.add_body(sk.Polygon([(0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)]), position=(10, 20))
    figure = Figure()
    canvas = FigureCanvasAgg(figure)
    ax = figure.subplots()
    assert world.plot(ax) is ax
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]

    def color_at(point):
        x, y = ax.transData.transform(point).astype(int)
        return tuple(pixels[y, x])

    assert color_at((13.5, 20.5)) == color_at((10.5, 23.5)) == world.outlines(1)[0].color
    assert color_at((12, 22)) == (255, 255, 255, 255)


def test_pyplots_current_axes_are_the_default():
    code = """
        import matplotlib
        matplotlib.use("agg")
        from matplotlib import pyplot
        from support import heap
        ax = heap().plot(view=((-1, 0), (7, 5)))
        print(ax is pyplot.gca(), len(ax.collections[0].get_paths()) > 0, *ax.get_xlim())
    """
    assert run_python(code) == "True True -1.0 7.0\n"


def test_the_package_needs_neither_matplotlib_nor_dask():
    code = """
        import sys
        import skerry2d as sk
        sk.sweep(lambda case: sk.World(), lambda batch, cases: [world.to_svg() for world in batch], [1])
        print([name for name in ("matplotlib", "dask", "distributed") if name in sys.modules])
    """
    assert run_python(code) == "[]\n"


@pytest.mark.parametrize("y_down", [False, True])
def test_pygame_gets_a_picture_with_open_holes(y_down):
    world = sk.World()
    rings = [[(x, 0), (x + 4, 0), (x + 4, 4), (x, 4)] for x in (0, 6)] + [[(1, 1), (3, 1), (3, 3), (1, 3)]]
    world.add_body(sk.Outlines(rings), type="static")
    world.add_body(sk.Circle(1), position=(5, 8))
    surface = pygame.Surface((200, 100))
    screen = world.blit(surface, view=((0, 0), (10, 10)), y_down=y_down)
    for (x, y), is_painted in [((0.5, 2.5), True), ((2, 2), False), ((8, 2), True), ((5, 2), False), ((4.5, 8), True)]:
        position = (int(50 + 10 * x), int(10 * y if y_down else 100 - 10 * y))
        assert screen.to_world(position) == pytest.approx((x, y))
        assert any(surface.get_at(position)[:3]) == is_painted
