// The recorded frames. changes.rs and film.rs describe the bytes, and camera.rs the columns.

const element = (id) => document.getElementById(id);
const summary = JSON.parse(element("summary").textContent);
const cast = JSON.parse(element("cast").textContent);
const units = summary.units;

const [X, Y, ANGLE, VX, VY, SPIN, STATE, ISLAND, BODY_COLUMNS] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const [ABSENT, ASLEEP] = [0, 2];
const [TYPES, DYNAMIC] = [["static", "kinematic", "dynamic"], 2];
const CONTACT_COLUMNS = 4;
const LOSS_COLUMNS = 2;

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let k = 0; k < bytes.length; k++) bytes[k] = letters.charCodeAt(k);
  return bytes;
}

const speedAt = (bodies, row) => Math.abs(bodies[row + VX]) + Math.abs(bodies[row + VY]);

class Reader {
  constructor(bytes, at) {
    this.bytes = bytes;
    this.at = at;
  }

  // Multiplies, because a shift would cut the number to 32 bits.
  number() {
    let number = 0, weight = 1, byte;
    do {
      byte = this.bytes[this.at++];
      number += (byte & 127) * weight;
      weight *= 128;
    } while (byte > 127);
    return number;
  }
}

// One table at any frame. Differences can be undone, so it moves either way, from the nearest of a few copies.
class Table {
  constructor(bytes, spans, rows, columns, copies = []) {
    Object.assign(this, { bytes, spans, rows, columns, copies, frame: -1, values: new Float64Array(rows * columns) });
  }

  withCopies() {
    const total = this.spans.reduce((sum, [start, end]) => sum + end - start, 0);
    const spacing = Math.max(total / 16, this.values.byteLength / 2, 1e5);
    let since = Infinity;
    this.spans.forEach(([start, end], frame) => {
      this.apply(++this.frame, 1);
      since += end - start;
      if (since < spacing) return;
      this.copies.push({ frame, values: this.values.slice() });
      since = 0;
    });
    return this;
  }

  twin() {
    return new Table(this.bytes, this.spans, this.rows, this.columns, this.copies);
  }

  at(frame) {
    const distance = (table) => Math.abs(table.frame - frame);
    const nearest = this.copies.reduce((best, copy) => (distance(copy) < distance(best) ? copy : best), this);
    if (nearest !== this) this.values.set(nearest.values);
    this.frame = nearest.frame;
    while (this.frame < frame) this.apply(++this.frame, 1);
    while (this.frame > frame) this.apply(this.frame--, -1);
    return this.values;
  }

  apply(frame, sign) {
    const [start, end] = this.spans[frame], reader = new Reader(this.bytes, start), values = this.values;
    for (let row = 0; reader.at < end; ) {
      row += reader.number();
      for (let mask = this.bytes[reader.at++], at = row * this.columns; mask; mask >>= 1, at++) {
        if (!(mask & 1)) continue;
        const zigzag = reader.number();
        values[at] += sign * (zigzag & 1 ? -(zigzag + 1) / 2 : zigzag / 2);
      }
    }
  }
}

class Recording {
  constructor(bytes) {
    const reader = new Reader(bytes, 0), spans = [[], [], [], []], count = cast.bodies.length;
    // Counted from the first frame's.
    this.steps = [];
    while (reader.at < bytes.length) {
      this.steps.push(reader.number());
      for (const list of spans) {
        const length = reader.number();
        list.push([reader.at, (reader.at += length)]);
      }
    }
    this.last = this.steps.length - 1;
    this.earlier = new Table(bytes, spans[0], count, BODY_COLUMNS).withCopies();
    this.later = this.earlier.twin();
    this.jointTable = new Table(bytes, spans[1], cast.joints.length, 1).withCopies();
    this.contactTable = new Table(bytes, spans[2], summary.contact_rows, CONTACT_COLUMNS).withCopies();
    this.losses = new Table(bytes, spans[3], count + cast.joints.length, LOSS_COLUMNS).at(this.last);
    // Three numbers a body: x, y and the angle.
    this.starts = new Float64Array(3 * count);
    cast.bodies.forEach((body, index) => this.starts.set(body.slice(2), 3 * index));
    this.poses = new Float64Array(3 * count);
  }

  // The last frame that is not after this step. All but the last two are evenly spaced.
  frameAt(step) {
    return step >= this.steps[this.last] ? this.last : Math.floor(step / this.steps[1]);
  }

  // Sets the poses for a step that need not be recorded, or whole. All else is as in the frame before it.
  seek(step) {
    const frame = (this.frame = this.frameAt(step)), { starts, poses } = this;
    if (this.later.frame === frame) [this.earlier, this.later] = [this.later, this.earlier];
    const from = (this.bodies = this.earlier.at(frame)), isBetween = step > this.steps[frame];
    const to = isBetween ? this.later.at(frame + 1) : from;
    const span = isBetween ? this.steps[frame + 1] - this.steps[frame] : 1, blend = (step - this.steps[frame]) / span;
    const reach = (2 * span * summary.dt * units.speed) / units.length, slack = summary.typical_size / units.length;
    for (let row = 0, at = 0; at < poses.length; row += BODY_COLUMNS, at += 3) {
      const dx = to[row + X] - from[row + X], dy = to[row + Y] - from[row + Y];
      const speed = speedAt(from, row) + speedAt(to, row);
      // A body that was teleported or removed must not be seen to fly there.
      const part = to[row + STATE] === ABSENT || Math.abs(dx) + Math.abs(dy) > reach * speed + slack ? 0 : blend;
      poses[at] = starts[at] + (from[row + X] + part * dx) * units.length;
      poses[at + 1] = starts[at + 1] + (from[row + Y] + part * dy) * units.length;
      poses[at + 2] = starts[at + 2] + (from[row + ANGLE] + part * (to[row + ANGLE] - from[row + ANGLE])) * units.angle;
    }
  }

  get joints() {
    return this.jointTable.at(this.frame);
  }

  get contacts() {
    return this.contactTable.at(this.frame);
  }
}

