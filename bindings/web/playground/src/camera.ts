import type { Painter, Vec2, View } from "skerry2d";
import type { Demo } from "./demo.js";
import { foreseenView } from "./framing.js";

/** The view is kept between these widths, in world units, so that no amount of zooming loses it. */
const WIDTHS = [1e-3, 1e7] as const;
/** In pixels. A canvas that is narrower gets a scene's close-up. */
const NARROW = 600;

/** A painter's view: the scene's own, until the user pans or zooms. It outlasts a restart. */
export class Camera {
  readonly painter: Painter;
  private readonly whole: View;
  private isTheUsers = false;
  private isFollowing = true;

  constructor(painter: Painter, demo: Demo) {
    this.painter = painter;
    this.whole = demo.view ?? foreseenView(painter, demo);
    this.fit(demo);
  }

  /** Goes back to the scene's own view. */
  fit(demo: Demo): void {
    const half = (this.closeUpOf(demo)?.width ?? 0) / 2;
    this.painter.view = half > 0 ? { min: [-half, -half], max: [half, half] } : this.whole;
    this.isTheUsers = false;
    this.isFollowing = true;
    this.follow(demo, 1);
  }

  /** Follows a change of the canvas's size. */
  refit(demo: Demo): void {
    if (!this.isTheUsers) this.fit(demo);
  }

  /** The view then follows nothing, until `followAgain`. */
  pan(x: number, y: number): void {
    this.isTheUsers = true;
    this.isFollowing = false;
    this.shift(x, y);
  }

  followAgain(): void {
    this.isFollowing = true;
  }

  /** Magnifies by `factor`, and leaves `point` where it is on the screen. */
  zoom(point: Vec2, factor: number): void {
    if (!this.painter.view) return;
    const { min, max } = this.painter.view;
    const width = (max.x - min.x) / factor;
    if (!(factor > 1 ? width > WIDTHS[0] : width < WIDTHS[1])) return;
    const nearer = ({ x, y }: Vec2): Vec2 => ({
      x: point.x + (x - point.x) / factor,
      y: point.y + (y - point.y) / factor,
    });
    this.painter.view = { min: nearer(min), max: nearer(max) };
    this.isTheUsers = true;
  }

  /** Moves the middle of the view toward a point a little above the scene's focus, by `share` of the way. */
  follow(demo: Demo, share: number): void {
    const focus = demo.game?.focus?.() ?? this.closeUpOf(demo)?.focus();
    if (!focus || !this.isFollowing || !this.painter.view) return;
    const { min, max } = this.painter.view;
    const above = 0.15 * (max.y - min.y);
    this.shift(share * (focus.x - (min.x + max.x) / 2), share * (focus.y + above - (min.y + max.y) / 2));
  }

  private closeUpOf(demo: Demo): Demo["closeUp"] {
    return this.painter.canvas.clientWidth < NARROW ? demo.closeUp : undefined;
  }

  private shift(x: number, y: number): void {
    if (!this.painter.view) return;
    const { min, max } = this.painter.view;
    this.painter.view = { min: [min.x + x, min.y + y], max: [max.x + x, max.y + y] };
  }
}
