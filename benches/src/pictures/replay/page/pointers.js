// The mouse, pens and fingers on the canvas: they pan, zoom, hover and select.

// In pixels: how far a press may wander and still be a tap, and how near to a shape counts as on it.
const MOUSE = { slop: 4, margin: HOVER_MARGIN };
const FINGER = { slop: 12, margin: 16 };

function listenToPointers() {
  const held = new Map();
  // The press that may yet be a tap, or null.
  let tap = null;
  const pixel = (event) => [event.offsetX, stage.flipped(event.offsetY)];
  const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const middle = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  const spread = ([a, b]) => (b && gap(a, b)) || 1;
  const hover = (pointer) => ((player.pointer = pointer), redraw());
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, pixel(event));
    const { slop, margin } = event.pointerType === "mouse" ? MOUSE : FINGER;
    // The body is found now, since a moving one is gone by the time that the finger lifts.
    tap = held.size === 1 ? { slop, body: bodyAt(stage, ...pixel(event), margin) } : null;
  };
  canvas.onpointermove = (event) => {
    if (!held.has(event.pointerId)) return hover(held.size > 0 ? null : pixel(event));
    if (tap && gap(held.get(event.pointerId), pixel(event)) <= tap.slop) return;
    tap = null;
    hover(null);
    const before = [...held.values()], after = [...held.set(event.pointerId, pixel(event)).values()];
    moveView(middle(before), middle(after), spread(after) / spread(before));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!held.delete(event.pointerId)) return;
    if (tap && event.type === "pointerup") select(tap.body);
    tap = null;
  };
  canvas.onpointerleave = () => hover(null);
  const zoom = (event) => {
    event.preventDefault();
    moveView(pixel(event), pixel(event), 2 ** (-event.deltaY / (event.deltaMode ? 10 : 300)));
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}

