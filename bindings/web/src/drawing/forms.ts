import { Form } from "#replay/forms.js";
import type { Geometry } from "../handles/shape.js";
import type { Session } from "../session.js";
import { union } from "../terrain.js";
import type { Vec2 } from "../vectors.js";

/** The distinct forms are forgotten when there are this many, so that a world of ever new ones does not hoard them. */
const MOST_DISTINCT = 4096;

/** The cells along the longer side of the field from which a raster draws a form. */
const FIELD_SIDE = 31;

/** The forms of one world's shapes. Shapes that look alike share one, with its path and its raster's field. */
export class Forms {
  readonly session: Session;
  /** -1 if the world's y axis points down. A form's points up. */
  private readonly up: number;
  private readonly distinct = new Map<string, Form>();
  private byIndex: ({ generation: number; form: Form } | undefined)[] = [];
  private reshapings = 0;

  constructor(session: Session, up: number) {
    this.session = session;
    this.up = up;
  }

  of(index: number, generation: number): Form {
    if (this.reshapings !== this.session.reshapings) this.byIndex = [];
    this.reshapings = this.session.reshapings;
    const known = this.byIndex[index];
    if (known?.generation === generation) return known.form;
    const form = this.shared(this.session.registries.shape.get(index, generation).geometry);
    this.byIndex[index] = { generation, form };
    return form;
  }

  private shared(geometry: Geometry): Form {
    const { kind, radius, rings } = ringsOf(geometry);
    // A mirror turns the winding round.
    const points = rings
      .flatMap((ring) => (this.up > 0 ? ring : ring.toReversed()))
      .flatMap(({ x, y }) => [x, this.up * y]);
    const counts = rings.map((ring) => ring.length);
    const key = `${kind} ${radius} ${counts} ${points}`;
    const form = this.distinct.get(key) ?? new Form({ kind, radius, points, counts }, 1, FIELD_SIDE);
    if (this.distinct.size >= MOST_DISTINCT) this.distinct.clear();
    this.distinct.set(key, form);
    return form;
  }
}

function ringsOf(geometry: Geometry): {
  kind: "polygon" | "line" | "loop";
  radius: number;
  rings: readonly (readonly Vec2[])[];
} {
  if ("circle" in geometry) return { kind: "line", radius: geometry.circle, rings: [[geometry.offset]] };
  if ("segment" in geometry) return { kind: "line", radius: 0, rings: [geometry.segment] };
  const { radius } = geometry;
  if ("polygon" in geometry) return { kind: "polygon", radius, rings: [geometry.polygon] };
  // The union winds them so that a canvas leaves their holes open. Outlines that are too thin for it are drawn as they are.
  if ("outlines" in geometry) {
    const wound = union(geometry.outlines, []);
    return { kind: "polygon", radius, rings: wound.length > 0 ? wound : geometry.outlines };
  }
  if ("closedChain" in geometry) return { kind: "loop", radius, rings: [geometry.closedChain] };
  return { kind: "line", radius, rings: ["chain" in geometry ? geometry.chain : geometry.capsule] };
}
