"""The environments' pictures, which pygame paints with no window."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .._native import Body, Shape
from ..shapes import Chain, Polygon
from ..vectors import Vec2, VecLike
from .episodes import Picture

WIDTH, HEIGHT = 600, 400
PIXELS_PER_METER = 30

Color = tuple[int, int, int]


class Canvas:
    """It takes points in metres, with y up. `left` is the x of its left edge."""

    def __init__(self, background: Color, left: float = 0.0) -> None:
        import pygame

        self.draw = pygame.draw
        self.surface = pygame.Surface((WIDTH, HEIGHT))
        self.surface.fill(background)
        self.left = left

    def polygon(self, points: Iterable[VecLike], fill: Color, edge: Color | None = None) -> None:
        """Fills a polygon, and smooths its edge."""
        pixels = self._pixels(points)
        self.draw.polygon(self.surface, fill, pixels)
        self.draw.aalines(self.surface, edge or fill, True, pixels)

    def line(self, points: Iterable[VecLike], color: Color) -> None:
        """Joins the points."""
        self.draw.aalines(self.surface, color, False, self._pixels(points))

    def body(self, body: Body, fill: Color, edge: Color) -> None:
        """Draws a body's polygons."""
        for shape in body.shapes:
            if isinstance(shape.geometry, Polygon):
                self.polygon(points_of(shape), fill, edge)

    def ground(self, body: Body, fill: Color, edge: Color) -> None:
        """Fills what is under a body's chains."""
        for shape in body.shapes:
            if isinstance(shape.geometry, Chain):
                line = points_of(shape)
                self.polygon([*line, (line[-1].x, -1.0), (line[0].x, -1.0)], fill)
                self.line(line, edge)

    def flag(self, foot: Vec2, cloth: Color, pole: Color) -> None:
        """Draws a pennant on a pole."""
        top = foot + Vec2(0, 50) / PIXELS_PER_METER
        self.line([foot, top], pole)
        self.polygon([top + Vec2(*corner) / PIXELS_PER_METER for corner in [(0, 0), (0, -10), (25, -5)]], cloth)

    def picture(self) -> Picture:
        """Its rows from the top, of red, green and blue."""
        import pygame

        return np.ascontiguousarray(pygame.surfarray.array3d(self.surface).swapaxes(0, 1))

    def _pixels(self, points: Iterable[VecLike]) -> list[tuple[float, float]]:
        return [((x - self.left) * PIXELS_PER_METER, HEIGHT - y * PIXELS_PER_METER) for x, y in points]


def points_of(shape: Shape) -> list[Vec2]:
    """A polygon's or a chain's points, in the world."""
    geometry = shape.geometry
    assert isinstance(geometry, Polygon | Chain)
    return [shape.body.world_point(point) for point in geometry.points]
