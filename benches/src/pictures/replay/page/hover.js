// The name and state of the selected body, or else of the one under the pointer. Names are only ever set as text.

// How near to a shape, in pixels, counts as on it.
const HOVER_MARGIN = 3;
const NO_BODY = -1;
// In pixels, between the tip of a selected body and the canvas's edges.
const TIP_INSET = 8;
// In pixels, around a selected body that is too small for its outline to show.
const RING_RADIUS = 9;

// The nearest solid shape's body, or else that of a fluid or sensor, or -1. Within a finger's wider `margin`, what can
// move comes before the ground that it lies on.
function bodyAt(stage, x, y, margin = HOVER_MARGIN) {
  let [best, least] = [-1, Infinity];
  for (let k = 0; k < stage.seenCount; k++) {
    const shape = stage.seen[k], { form, cos, sin } = shape;
    const dx = (x - shape.x) / stage.scale, dy = (shape.y - y) / stage.scale;
    if (dx * dx + dy * dy > (form.reach + margin / stage.scale) ** 2) continue;
    const gap = stage.scale * form.distance(form.x + cos * dx + sin * dy, form.y - sin * dx + cos * dy);
    const isScenery = form.role !== "solid" || TYPES[stage.types[shape.body]] === "static";
    const handicap = (form.role === "solid" ? 0 : 2 * HOVER_MARGIN) + (isScenery ? margin - HOVER_MARGIN : 0);
    const rank = Math.max(0, gap) + handicap;
    if (gap <= margin && rank <= least) [best, least] = [shape.body, rank];
  }
  return best;
}

// As recorded, to the digits that were kept.
function describe(stage, body) {
  const row = stage.recording.bodies.subarray(body * BODY_COLUMNS), [, type, x, y, angle] = cast.bodies[body];
  const text = (column, unit, start = 0) => {
    const digits = Math.max(0, Math.min(20, Math.round(-Math.log10(unit))));
    return (start + row[column] * unit).toFixed(digits).replace(/^-(?=[0.]*$)/, "");
  };
  const facts = [TYPES[type]];
  if (type === DYNAMIC) {
    facts.push(row[STATE] === ASLEEP ? "asleep" : "awake");
    if (stage.models[body].some((form) => form.role === "solid")) facts.push(`island ${body - row[ISLAND]}`);
  }
  const length = summary.length_unit;
  return [
    facts.join(", "),
    `position  ${text(X, units.length, x)}, ${text(Y, units.length, y)} ${length}`,
    `angle     ${text(ANGLE, units.angle, angle)} rad`,
    `velocity  ${text(VX, units.speed)}, ${text(VY, units.speed)} ${length}/s`,
    `spin      ${text(SPIN, units.spin)} rad/s`,
  ].join("\n");
}

// The shapes of a body that are in view.
function shapesOf(stage, body) {
  return body === NO_BODY ? [] : stage.seen.filter((shape, k) => k < stage.seenCount && shape.body === body);
}

// `pointer` is a pixel of the stage, or null.
function showTip(stage, losses, { pointer, selected }) {
  const hovered = pointer ? bodyAt(stage, ...pointer) : NO_BODY;
  const body = selected === NO_BODY ? hovered : selected;
  const tip = element("tip");
  tip.hidden = body === NO_BODY;
  nameOther(stage, hovered === body ? NO_BODY : hovered, pointer);
  if (tip.hidden) return;
  // A fainter outline shows what a click would select next.
  if (hovered !== body) shapesOf(stage, hovered).forEach((shape) => stage.drawShape(shape, "#ffffff70"));
  const shapes = shapesOf(stage, body);
  shapes.forEach((shape) => stage.drawShape(shape, "white"));
  const isSpeck = shapes.length > 0 && stage.reaches[body] * stage.scale < RING_RADIUS / 2;
  if (body === selected && isSpeck) drawRing(stage, shapes[0]);
  const loss = losses.inRow(body);
  const isLost = loss && loss.frame <= stage.recording.frame;
  setText("tip-name", bodyName(body));
  setText("tip-state", isLost ? `${loss.cause.verb} at step ${summary.first_step + loss.step}` : describe(stage, body));
  tip.classList.toggle("selected", body === selected);
  const [left, top] = body === selected ? cornerFor(tip, stage, shapes) : placeBeside(tip, stage, pointer);
  tip.style.left = `${Math.max(0, left)}px`;
  tip.style.top = `${Math.max(0, top)}px`;
}

// While the tip is the selected body's, the one under the pointer gets only its name.
function nameOther(stage, body, pointer) {
  const label = element("other-name");
  label.hidden = body === NO_BODY;
  if (label.hidden) return;
  setText("other-name", bodyName(body));
  const [left, top] = placeBeside(label, stage, pointer);
  label.style.left = `${Math.max(0, left)}px`;
  label.style.top = `${Math.max(0, top)}px`;
}

function drawRing(stage, { x, y }) {
  const { context } = stage;
  stage.usePixels();
  context.strokeStyle = "white";
  context.lineWidth = 2;
  context.beginPath();
  context.arc(x, y, RING_RADIUS, 0, 2 * Math.PI);
  context.stroke();
}

function placeBeside(tip, stage, [x, y]) {
  const beside = (at, size, room) => (at + 16 + size <= room ? at + 16 : at - 16 - size);
  return [beside(x, tip.offsetWidth, stage.width), beside(stage.flipped(y), tip.offsetHeight, stage.height)];
}

// Numbers that ride on a moving body cannot be read. So they keep to one corner, or to another while the body is there.
function cornerFor(tip, stage, shapes) {
  const right = tip.offsetWidth + 2 * TIP_INSET;
  const bottom = tip.offsetHeight + 2 * TIP_INSET;
  const hidesBody = shapes.some(({ x, y }) => x < right && stage.flipped(y) < bottom);
  return hidesBody ? [stage.width - right + TIP_INSET, stage.height - bottom + TIP_INSET] : [TIP_INSET, TIP_INSET];
}

