// A shape in its body's frame: as a path, and as a distance.

// The cells along a field's longer side. Each cell looks at every point, so many points make for coarse fields.
export function fieldSideFor(forms) {
  const pointCount = forms.reduce((count, form) => count + form.points.length / 2, 0);
  return Math.max(12, Math.min(96, Math.floor(Math.sqrt(1e7 / pointCount))));
}

export class Form {
  constructor({ kind, role, radius, points, counts = [points.length / 2] }, tick, fieldSide) {
    Object.assign(this, { kind, role, tick, fieldSide, radius: radius * tick, points: [], cachedPath: null, cachedField: null });
    for (let k = 0; k < points.length; k += 2) this.points.push([points[k] * tick, points[k + 1] * tick]);
    let start = 0;
    this.rings = counts.map((count) => this.points.slice(start, (start += count)));
    const extreme = (axis, pick) => this.points.reduce((most, point) => pick(most, point[axis]), this.points[0][axis]);
    const [left, right, bottom, top] = [0, 1].flatMap((axis) => [extreme(axis, Math.min), extreme(axis, Math.max)]);
    [this.x, this.y] = [(left + right) / 2, (bottom + top) / 2];
    [this.halfWidth, this.halfHeight] = [(right - left) / 2 + this.radius, (top - bottom) / 2 + this.radius];
    // From the middle of its box.
    this.reach = Math.hypot(right - left, top - bottom) / 2 + this.radius;
    this.isHairline = kind !== "polygon" && radius === 0;
    this.thickness = 2 * (kind === "polygon" ? Math.min(this.halfWidth, this.halfHeight) : this.radius);
  }

  // How far it reaches from the middle of its box, at most, along a unit vector.
  extent(x, y) {
    return Math.min(this.reach, Math.abs(x) * this.halfWidth + Math.abs(y) * this.halfHeight);
  }

  // Negative inside.
  distance(x, y) {
    const { rings, kind } = this;
    let least = Infinity, isInside = false;
    for (const points of rings) {
      let from = points[kind === "line" ? 0 : points.length - 1];
      for (const to of points) {
        const ex = to[0] - from[0], ey = to[1] - from[1], px = x - from[0], py = y - from[1];
        const along = Math.max(0, Math.min(1, (px * ex + py * ey) / (ex * ex + ey * ey) || 0));
        least = Math.min(least, (px - along * ex) ** 2 + (py - along * ey) ** 2);
        if (from[1] > y !== to[1] > y && px < (ex * py) / ey) isInside = !isInside;
        from = to;
      }
    }
    return (isInside && kind === "polygon" ? -1 : 1) * Math.sqrt(least) - this.radius;
  }

  // How deep the nodes of a grid over its box are. Whatever the kind, a pixel then costs one look-up.
  get field() {
    if (this.cachedField) return this.cachedField;
    const cell = (2 * Math.max(this.halfWidth, this.halfHeight)) / this.fieldSide || this.tick;
    const [across, up] = [this.halfWidth, this.halfHeight].map((half) => Math.ceil(half / cell));
    const depths = new Float32Array((2 * across + 1) * (2 * up + 1));
    for (let j = -up, at = 0; j <= up; j++) {
      for (let i = -across; i <= across; i++) depths[at++] = -this.distance(this.x + i * cell, this.y + j * cell);
    }
    return (this.cachedField = { cell, across, up, depths });
  }

  // From the middle of its box, in units of its reach, so that single precision is enough for a form of any size.
  get path() {
    if (this.cachedPath) return this.cachedPath;
    const path = (this.cachedPath = new Path2D()), radius = this.radius / this.reach;
    for (const own of this.rings) {
      const points = own.map(([x, y]) => [(x - this.x) / this.reach, (y - this.y) / this.reach]);
      const back = [...points].reverse();
      if (radius === 0) {
        points.forEach(([x, y], k) => (k === 0 ? path.moveTo(x, y) : path.lineTo(x, y)));
        if (this.kind !== "line") path.closePath();
      } else {
        const rings = { polygon: [points], loop: [points, back], line: [points.concat(back)] }[this.kind];
        rings.forEach((ring) => path.addPath(grown(ring, radius)));
      }
    }
    return path;
  }
}

// The closed line that runs `radius` to the right of a ring of points.
function grown(ring, radius) {
  const path = new Path2D(), differs = (a, b) => a[0] !== b[0] || a[1] !== b[1];
  const core = ring.filter((point, k) => differs(point, ring.at(k - 1)));
  if (core.length === 0) path.arc(...ring[0], radius, 0, 2 * Math.PI);
  core.forEach(([x, y], k) => {
    const [before, after] = [core.at(k - 1), core[(k + 1) % core.length]];
    const [ax, ay, bx, by] = [x - before[0], y - before[1], after[0] - x, after[1] - y];
    const from = Math.atan2(-ax, ay), turn = Math.atan2(ax * by - ay * bx || 0, ax * bx + ay * by);
    const lineTo = (angle, length) => path.lineTo(x + length * Math.cos(angle), y + length * Math.sin(angle));
    if (turn >= 0) {
      path.arc(x, y, radius, from, from + turn);
    } else if (radius * Math.tan(-turn / 2) < Math.min(Math.hypot(ax, ay), Math.hypot(bx, by))) {
      lineTo(from + turn / 2, radius / Math.cos(turn / 2));
    } else {
      [[from, radius], [0, 0], [from + turn, radius]].forEach((point) => lineTo(...point));
    }
  });
  path.closePath();
  return path;
}

