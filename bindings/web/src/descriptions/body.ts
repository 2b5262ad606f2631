// Bodies as plain objects.

import * as put from "../request.js";
import { BODY, type BodyOptions } from "./fields.js";
import { type ShapeDef, shapeDef } from "./shape.js";

/** Such as `{ position: [0, 5], shape: { circle: 0.5 } }`. */
export interface BodyDef extends BodyOptions {
  shape?: ShapeDef;
  /** For more than one shape. */
  shapes?: readonly ShapeDef[];
}

/** @internal */
export const bodyDef = put.record(put.optionals({ shape: shapeDef, shapes: put.list(shapeDef) }), BODY);
