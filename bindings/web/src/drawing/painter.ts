import type { Form } from "#replay/forms.js";
import { type Color, Raster } from "#replay/raster.js";
import * as native from "../../generated/native.js";
import type { Role } from "../names.js";
import * as get from "../reply.js";
import * as put from "../request.js";
import type { Aabb, Vec2 } from "../vectors.js";
import { World } from "../world/world.js";
import { type DrawOptions, drawOptions, type Figure, figure, figureRole, type View, view } from "./figures.js";
import { Forms } from "./forms.js";
import { frame } from "./framing.js";

export interface PainterOptions {
  /** Whether the world's y axis points down the screen, as is usual in pixels. Default `false`. */
  yDown?: boolean;
}

/** `HTMLCanvasElement`, in a form that also compiles where there is no DOM, as in a worker's project. */
type Canvas = typeof globalThis extends { HTMLCanvasElement: { prototype: infer Element } } ? Element : never;

const painterOptions = put.record<PainterOptions>({ yDown: put.withDefault(put.boolean, false) });

const BACKGROUND = "#141821";
/** With more shapes than this in view, those that reach no further than `SMALL` pixels go to the raster. */
const CROWD = 800;
const SMALL = 32;

/** A form with the middle of its box at a pixel, and y up. */
interface Sprite {
  role: Role;
  ink: Ink;
  form: Form;
  x: number;
  y: number;
  cos: number;
  sin: number;
}

interface Ink extends Color {
  fill: string;
  edge: string;
}

const inks = new Map<number, Ink>();

function inkOf(color: number): Ink {
  const known = inks.get(color);
  if (known) return known;
  const [red, green, blue, alpha] = [color >>> 24, (color >> 16) & 255, (color >> 8) & 255, color & 255];
  const shade = alpha < 255 ? 1 : 0.5;
  const ink = {
    rgb: red | (green << 8) | (blue << 16),
    alpha,
    fill: `rgb(${red} ${green} ${blue} / ${alpha / 255})`,
    edge: `rgb(${shade * red} ${shade * green} ${shade * blue})`,
  };
  inks.set(color, ink);
  return ink;
}

/** Draws worlds on a canvas, in the colours of the `skerry` command's pictures. It follows the canvas's size on the page. */
export class Painter {
  readonly canvas: Canvas;
  private readonly context: CanvasRenderingContext2D;
  private readonly up: number;
  private region: Aabb | null = null;
  private forms: Forms | undefined;
  private raster: Raster | undefined;
  /** The canvas's size on the page at the last `draw`, and its own pixels to one of those. */
  private width = 1;
  private height = 1;
  private density = 1;

  constructor(canvas: Canvas, options: PainterOptions = {}) {
    const context = canvas?.tagName === "CANVAS" && canvas.getContext("2d", { alpha: false });
    if (!context) throw put.wrong("canvas", "a page's canvas element that can give a 2d context", canvas);
    const [yDown] = new put.Request().add(painterOptions, options, "options").numbers;
    this.canvas = canvas;
    this.context = context;
    this.up = yDown ? -1 : 1;
    this.fitCanvas();
  }

  /** The box in the world that is kept in sight. While it is `null`, the next `draw` chooses one. */
  get view(): Aabb | null {
    return this.region;
  }
  set view(value: View | null) {
    this.region = value === null ? null : checkedView(value);
  }

  /** The page's pixels to a unit of the world. */
  get scale(): number {
    const { min, max } = this.shown;
    return Math.min(this.width / (max.x - min.x), this.height / (max.y - min.y));
  }

  /** The point of the world under a pointer. A `PointerEvent` will do. */
  toWorld({ clientX, clientY }: { clientX: number; clientY: number }): Vec2 {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.pointAt(clientX - left - this.canvas.clientLeft, clientY - top - this.canvas.clientTop);
  }

  /** Clears the canvas, and draws the world. */
  draw(world: World, options: Omit<DrawOptions, "view" | "convexParts"> = {}): void {
    if (!(world instanceof World)) throw put.wrong("world", "a World", world);
    put.checkKeys(put.asObject(options, "options"), ["coloring", "joints", "contacts", "fraction"], "options");
    this.region ??= frame(world);
    this.fitCanvas();
    const { sprites, marks } = this.read(world, options);
    const { context, scale } = this;
    this.usePixels();
    context.fillStyle = BACKGROUND;
    context.fillRect(0, 0, this.width + 1, this.height + 1);
    context.lineJoin = "round";
    context.lineCap = "round";

    // Water goes behind, so that it does not change the colour of what is in it.
    for (const sprite of sprites) if (sprite.role === "fluid") this.drawSprite(sprite, scale);
    const raster = sprites.length > CROWD ? this.clearRaster() : undefined;
    for (const sprite of sprites) {
      const { role, form, x, y, ink } = sprite;
      const reach = form.reach * scale;
      if (role === "fluid") continue;
      if (!raster || reach > SMALL) this.drawSprite(sprite, scale);
      else if (reach < 0.9) raster.dot(x, y, 1, ink);
      else raster.form(form, x, y, sprite.cos, sprite.sin, scale, ink);
    }
    this.usePixels();
    raster?.drawOn(context);
    for (const mark of marks) this.drawMark(mark, marks.length > CROWD ? 1 : 2);
  }

  private get shown(): Aabb {
    return this.region ?? { min: { x: -1, y: -1 }, max: { x: 1, y: 1 } };
  }

  private pointAt(x: number, y: number): Vec2 {
    const { min, max } = this.shown;
    return {
      x: (min.x + max.x) / 2 + (x - this.width / 2) / this.scale,
      y: (min.y + max.y) / 2 - (this.up * (y - this.height / 2)) / this.scale,
    };
  }

  /** Gives the canvas one pixel for each of the screen's. */
  private fitCanvas(): void {
    const { canvas } = this;
    const { clientWidth, clientHeight } = canvas;
    const width = Math.round(clientWidth * devicePixelRatio);
    const height = Math.round(clientHeight * devicePixelRatio);
    this.width = Math.max(1, clientWidth || canvas.width);
    this.height = Math.max(1, clientHeight || canvas.height);
    this.density = clientWidth > 0 ? width / clientWidth : 1;
    if (width === 0 || height === 0 || (canvas.width === width && canvas.height === height)) return;
    canvas.width = width;
    canvas.height = height;
    // A canvas that no style sizes would grow with its pixels, in every frame.
    if (Math.abs(canvas.clientWidth - clientWidth) > 1) canvas.style.width = `${clientWidth}px`;
    if (Math.abs(canvas.clientHeight - clientHeight) > 1) canvas.style.height = `${clientHeight}px`;
  }

  private usePixels(): void {
    this.context.setTransform(this.density, 0, 0, this.density, 0, 0);
  }

  private clearRaster(): Raster {
    const { width, height } = this;
    if (this.raster?.width !== width || this.raster.height !== height) this.raster = new Raster(width, height);
    this.raster.clear();
    return this.raster;
  }

  /** The shapes in sight, and the joints and contacts with their points in pixels. */
  private read({ session }: World, options: DrawOptions): { sprites: Sprite[]; marks: Mark[] } {
    const { scale, up } = this;
    const corner = this.pointAt(0, 0);
    const opposite = this.pointAt(this.width, this.height);
    // The engine chooses shapes by where they are now, and they are drawn up to a step earlier.
    const spare = 0.1 * (opposite.x - corner.x);
    const inSight: View = {
      min: [corner.x - spare, Math.min(corner.y, opposite.y) - spare],
      max: [opposite.x + spare, Math.max(corner.y, opposite.y) + spare],
    };
    const request = session.request().add(drawOptions, { ...options, view: inSight }, "options");
    const reply = session.call(native.sprites, (whole) => whole, request);
    if (this.forms?.session !== session) this.forms = new Forms(session, up);
    const toPixel = ({ x, y }: Vec2): Vec2 => ({ x: (x - corner.x) * scale, y: up * (corner.y - y) * scale });

    const sprites: Sprite[] = [];
    const marks: Mark[] = [];
    while (reply.hasMore) {
      if (!get.boolean(reply)) {
        const mark = figure(reply);
        marks.push({ ink: inkOf(mark.color), points: pointsOf(mark).map(toPixel) });
        continue;
      }
      const role = figureRole(reply);
      const ink = inkOf(get.number(reply));
      const form = this.forms.of(get.number(reply), get.number(reply));
      const origin = toPixel(get.vector(reply));
      const cos = get.number(reply);
      const sin = up * get.number(reply);
      const x = origin.x + (cos * form.x - sin * form.y) * scale;
      const y = origin.y - (sin * form.x + cos * form.y) * scale;
      sprites.push({ role, ink, form, x, y, cos, sin });
    }
    return { sprites, marks };
  }

  private drawSprite({ role, ink, form, x, y, cos, sin }: Sprite, scale: number): void {
    const { context, density } = this;
    const reach = form.reach * scale;
    const isThin = form.thickness * scale < 2;
    const size = density * reach;
    context.setTransform(size * cos, -size * sin, -size * sin, -size * cos, density * x, density * y);
    context.fillStyle = ink.fill;
    context.strokeStyle = isThin ? ink.fill : ink.edge;
    context.lineWidth = (form.isHairline ? 2 : 1) / reach;
    if (!form.isHairline) context.fill(form.path);
    context.stroke(form.path);
    // A spoke shows how a ball turns.
    if (form.points.length > 1 || role !== "dynamic" || reach < 4) return;
    context.beginPath();
    context.moveTo(0, 0);
    context.lineTo(1, 0);
    context.stroke();
  }

  private drawMark({ ink, points }: Mark, radius: number): void {
    const { context } = this;
    context.fillStyle = ink.fill;
    context.strokeStyle = ink.fill;
    context.lineWidth = 1;
    context.beginPath();
    for (const { x, y } of points) {
      context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      context.lineTo(x, y);
    }
    context.stroke();
  }
}

/** A joint or a contact. */
interface Mark {
  ink: Ink;
  points: Vec2[];
}

function pointsOf(mark: Figure): Vec2[] {
  if (mark.type === "contact") return [mark.point];
  return mark.type === "joint" ? mark.points : [];
}

function checkedView(value: View): Aabb {
  const [left, bottom, right, top] = new put.Request().add(view, value, "view").numbers as [
    number,
    number,
    number,
    number,
  ];
  const hasArea = [right - left, top - bottom].every((side) => side > 0 && Number.isFinite(side));
  if (!hasArea) throw put.wrong("view", "a finite box with an area", value);
  return { min: { x: left, y: bottom }, max: { x: right, y: top } };
}
