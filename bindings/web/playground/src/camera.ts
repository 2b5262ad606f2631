import type { Painter, Vec2 } from "skerry2d";

/** The view is kept between these widths, in world units, so that no amount of zooming loses it. */
const WIDTHS = [1e-3, 1e7] as const;

export function pan(painter: Painter, x: number, y: number): void {
  if (!painter.view) return;
  const { min, max } = painter.view;
  painter.view = { min: [min.x + x, min.y + y], max: [max.x + x, max.y + y] };
}

/** Magnifies by `factor`, and leaves `point` where it is on the screen. */
export function zoom(painter: Painter, point: Vec2, factor: number): void {
  if (!painter.view) return;
  const { min, max } = painter.view;
  const width = (max.x - min.x) / factor;
  if (!(factor > 1 ? width > WIDTHS[0] : width < WIDTHS[1])) return;
  const nearer = ({ x, y }: Vec2): Vec2 => ({
    x: point.x + (x - point.x) / factor,
    y: point.y + (y - point.y) / factor,
  });
  painter.view = { min: nearer(min), max: nearer(max) };
}

/** Moves the middle of the view toward a point a little above `focus`, by `share` of the way. */
export function follow(painter: Painter, focus: Vec2, share: number): void {
  if (!painter.view) return;
  const { min, max } = painter.view;
  const above = 0.15 * (max.y - min.y);
  pan(painter, share * (focus.x - (min.x + max.x) / 2), share * (focus.y + above - (min.y + max.y) / 2));
}
