// The types of the two modules that the package shares with the replay page.

declare module "#replay/forms.js" {
  /** A shape in its body's frame, with y up. */
  export class Form {
    /** `tick` is the length of one of the outline's units. */
    constructor(
      outline: { kind: "polygon" | "line" | "loop"; radius: number; points: number[]; counts?: number[] },
      tick: number,
      fieldSide: number,
    );
    /** The middle of its box. */
    readonly x: number;
    readonly y: number;
    /** From that middle. */
    readonly reach: number;
    readonly thickness: number;
    readonly isHairline: boolean;
    readonly points: unknown[];
    /** From that middle, in units of its reach. */
    readonly path: Path2D;
  }
}

declare module "#replay/raster.js" {
  import type { Form } from "#replay/forms.js";

  /** `rgb` has red in its lowest byte, and `alpha` runs to 255. */
  export interface Color {
    rgb: number;
    alpha: number;
  }

  /** Draws small things straight into pixels, which for a crowd is far quicker than paths. */
  export class Raster {
    constructor(width: number, height: number);
    readonly width: number;
    readonly height: number;
    clear(): void;
    dot(x: number, y: number, size: number, color: Color): void;
    form(form: Form, x: number, y: number, cos: number, sin: number, scale: number, color: Color): void;
    drawOn(context: CanvasRenderingContext2D): void;
  }
}
