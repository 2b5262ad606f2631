"""Pictures of a world: SVG, which a notebook shows, matplotlib and pygame."""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _arrays
from ._native import Joint, Shape, World
from .errors import InvalidValueError
from .vectors import Vec2, VecLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pygame import Surface

Coloring: TypeAlias = Literal["island", "sleep", "body_type"]
View: TypeAlias = tuple[VecLike, VecLike]

_BACKGROUND = "#14181f"
_MARGIN = 0.04
"""The space left around the world, as a share of its larger side."""
_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class Outline(NamedTuple):
    """One thing to draw.

    Attributes:
        strips: Runs of straight lines in the world, each of shape `(n, 2)`. One that closes repeats its first point.
        filled: Whether the closed strips have an inside. A circle also has a spoke, which shows its turning.
        color: Red, green, blue and alpha from 0 to 255, for a dark background.
        subject: What it shows, or None for a contact point.
    """

    strips: list[NDArray[np.float64]]
    filled: bool
    color: tuple[int, int, int, int]
    subject: Shape | Joint | None


def to_svg(
    world: World,
    *,
    size: int = 640,
    view: View | None = None,
    coloring: Coloring = "island",
    joints: bool = True,
    contacts: bool = False,
) -> str:
    """Gives the text of an SVG picture, whose longer side has `size` pixels.

    It shows the box `view`, or else the whole world. A body's name in its scene is its tooltip. The other keywords are
    those of `World.outlines`.
    """
    if not 1 <= size <= 100_000:
        raise InvalidValueError(f"size must be from 1 to 100000, but is {size}")
    low, high = _corners(world, view)
    pixel = float((high - low).max()) / size
    width, height = np.maximum(np.round((high - low) / pixel), 1).astype(int)
    top_left = np.array([low[0], high[1]])
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f'<rect width="{width}" height="{height}" fill="{_BACKGROUND}"/>',
    ]
    for outline in world.outlines(pixel, view=view, coloring=coloring, joints=joints, contacts=contacts):
        in_pixels = [(strip - top_left) / (pixel, -pixel) for strip in outline.strips]
        path = "".join("M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in strip.tolist()) for strip in in_pixels)
        lines.append(f'<path d="{path}" {_paint(outline)}>{_tooltip(outline)}</path>')
    return "\n".join([*lines, "</svg>"])


def plot(
    world: World,
    ax: Axes | None = None,
    *,
    view: View | None = None,
    coloring: Coloring = "island",
    joints: bool = True,
    contacts: bool = False,
) -> Axes:
    """Draws a world onto matplotlib axes, by default the current ones, in world units and at equal scales.

    The limits become `view`, or else grow to hold the world. The other keywords are those of `World.outlines`.
    """
    import matplotlib as mpl
    from matplotlib.collections import PathCollection
    from matplotlib.path import Path

    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    low, high = _corners(world, view)
    # Fine enough for a figure that is printed, or zoomed a little.
    pixel = float((high - low).max()) / 1500
    outlines = world.outlines(pixel, view=view, coloring=coloring, joints=joints, contacts=contacts)
    paths = [Path.make_compound_path(*map(Path, outline.strips)) for outline in outlines]
    # The engine's joints are white, so the style's own ink takes the place of that.
    ink = mpl.rcParams["axes.edgecolor"]
    faces = [_hex(outline.color) if outline.filled else "none" for outline in outlines]
    edges = [
        ink if outline.filled or isinstance(outline.subject, Joint) else _hex(outline.color) for outline in outlines
    ]
    widths = [0.4 if outline.filled else 1.0 for outline in outlines]
    ax.add_collection(PathCollection(paths, facecolors=faces, edgecolors=edges, linewidths=widths), autolim=False)
    ax.set_aspect("equal")
    if view is None:
        ax.update_datalim([low, high])
        ax.autoscale_view()
    else:
        ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    return ax


class Screen(NamedTuple):
    """Where a world was drawn on a surface.

    Attributes:
        corner: The point of the world at the surface's top left corner.
        pixel: How far a pixel to the right, and one down, go in the world.
    """

    corner: Vec2
    pixel: Vec2

    def to_world(self, position: VecLike) -> Vec2:
        """The point of the world at a position on the surface, such as the mouse's."""
        x, y = position
        return self.corner + Vec2(x * self.pixel.x, y * self.pixel.y)


def blit(
    world: World,
    surface: Surface,
    *,
    view: View | None = None,
    y_down: bool = False,
    coloring: Coloring = "island",
    joints: bool = True,
    contacts: bool = False,
) -> Screen:
    """Draws a world over what a pygame surface has. It fits the box `view` into that, or else the whole world.

    With `y_down`, the world's y axis points down the surface. The other keywords are those of `World.outlines`.
    """
    import pygame

    low, high = _corners(world, view)
    size = np.maximum(surface.get_size(), 1)
    pixel = float(((high - low) / size).max())
    steps = np.array([pixel, pixel if y_down else -pixel])
    middle = (low + high) / 2
    corner = middle - size / 2 * steps
    in_sight = (middle - size / 2 * pixel, middle + size / 2 * pixel)
    for outline in world.outlines(pixel, view=in_sight, coloring=coloring, joints=joints, contacts=contacts):
        strips = [((strip - corner) / steps).tolist() for strip in outline.strips]
        color = outline.color[:3]
        # pygame cannot blend a polygon, so what is see-through, such as water, is left hollow.
        is_filled = outline.filled and outline.color[3] == 255
        rings = [strip for strip in strips if len(strip) > 2 and strip[0] == strip[-1]]
        if is_filled and rings:
            # It fills by the even-odd rule. Each way out to a ring is also the way back, so that leaves the holes open.
            pygame.draw.polygon(surface, color, [point for ring in rings for point in (*ring, rings[0][0])])
        edge = [channel // 2 for channel in color] if is_filled else color
        for strip in strips:
            pygame.draw.lines(surface, edge, False, strip if len(strip) > 1 else strip * 2)
    return Screen(Vec2(*corner.tolist()), Vec2(*steps.tolist()))


def _corners(world: World, view: View | None) -> NDArray[np.float64]:
    """The lowest and the highest corner of what is to be shown."""
    if view is not None:
        corners = _arrays.floats(np.asarray(view), "view", [2], [2]).reshape(2, 2)
        if not (corners[1] - corners[0] > 1e-12).all():
            raise InvalidValueError(f"view must be (min, max) of a box with some area, but is {view}")
        return corners
    boxes = [box for body in world.bodies if body.enabled and (box := body.aabb)]
    points = np.reshape(boxes, (-1, 2)) if boxes else np.zeros((1, 2))
    low = points.min(axis=0)
    high = points.max(axis=0)
    margin = _MARGIN * (high - low).max() or 1.0
    return np.array([low - margin, high + margin])


def _hex(color: tuple[int, ...]) -> str:
    return "#" + bytes(color).hex()


def _paint(outline: Outline) -> str:
    rgb = _hex(outline.color[:3])
    if outline.filled:
        return f'fill="{rgb}" fill-opacity="{outline.color[3] / 255:.2f}" stroke="{_BACKGROUND}" stroke-width="0.5"'
    return f'fill="none" stroke="{rgb}" stroke-width="1.5"'


def _tooltip(outline: Outline) -> str:
    name = outline.subject.body.name if isinstance(outline.subject, Shape) else None
    if name is None:
        return ""
    text = html.escape(_NOT_IN_XML.sub("\ufffd", name))
    return f"<title>{text}</title>"
