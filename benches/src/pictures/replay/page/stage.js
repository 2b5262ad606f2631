// Draws the recording's present frame. Positions stay in double precision until they are pixels.
//
// The stage's pixels always have the world's y axis pointing up. For a world whose y points down, they are turned over
// on their way to the canvas, and a pointer's on its way back.

// With more shapes than this in view, or more joints or contacts, the small ones go to the raster.
const CROWD = 800;
// In pixels: the reach of the largest shape that the raster takes, and the typical shape at which contacts show.
const [SMALL, DETAILED] = [32, 7];
const ROW_SIGN = summary.y_down ? -1 : 1;

function ink([red, green, blue, alpha]) {
  const css = (shade, opacity) => `rgba(${red * shade}, ${green * shade}, ${blue * shade}, ${opacity})`;
  const [fill, opaque] = [css(1, alpha / 255), css(1, 1)];
  return { fill, opaque, edge: alpha < 255 ? opaque : css(0.5, 1), rgb: red | (green << 8) | (blue << 16), alpha };
}

const inks = Object.fromEntries(
  Object.entries(summary.colors).map(([name, color]) => [name, name === "islands" ? color.map(ink) : ink(color)]),
);

class Stage {
  constructor(canvas, recording) {
    const fieldSide = fieldSideFor(cast.forms);
    const forms = cast.forms.map((form) => new Form(form, cast.tick, fieldSide));
    const context = canvas.getContext("2d", { alpha: false });
    Object.assign(this, { canvas, recording, context, x: 0, y: 0, scale: 1 });
    const models = cast.models.map((model) => model.map((form) => forms[form]));
    this.models = cast.bodies.map(([model]) => models[model]);
    this.types = Uint8Array.from(cast.bodies, ([, type]) => type);
    const further = (most, form) => Math.max(most, Math.hypot(form.x, form.y) + form.reach);
    const reaches = models.map((model) => model.reduce(further, 0));
    this.reaches = Float64Array.from(cast.bodies, ([model]) => reaches[model]);
    // The first `seenCount` are the shapes in view. The records are reused, to spare the garbage collector.
    [this.seen, this.seenCount] = [[], 0];
    this.resize();
  }

  resize() {
    const { canvas } = this;
    [this.width, this.height] = [Math.max(1, canvas.clientWidth), Math.max(1, canvas.clientHeight)];
    this.density = devicePixelRatio;
    [canvas.width, canvas.height] = [this.width, this.height].map((side) => Math.ceil(side * this.density));
    this.raster = new Raster(this.width, this.height);
  }

  show([left, bottom, right, top]) {
    [this.x, this.y] = [(left + right) / 2, (bottom + top) / 2];
    this.scale = Math.min(this.width / (right - left), this.height / (top - bottom));
  }

  // The box around every shape that is there now, or null.
  everything() {
    const { poses, bodies } = this.recording, box = [Infinity, Infinity, -Infinity, -Infinity];
    this.models.forEach((model, body) => {
      if (bodies[body * BODY_COLUMNS + STATE] === ABSENT) return;
      const cos = Math.cos(poses[3 * body + 2]), sin = Math.sin(poses[3 * body + 2]);
      for (const form of model) {
        [[cos, -sin], [sin, cos]].forEach(([a, b], axis) => {
          const middle = poses[3 * body + axis] + a * form.x + b * form.y, half = form.extent(a, b);
          [box[axis], box[axis + 2]] = [Math.min(box[axis], middle - half), Math.max(box[axis + 2], middle + half)];
        });
      }
    });
    const margin = 0.03 * Math.max(box[2] - box[0], box[3] - box[1]);
    return margin > 0 ? box.map((side, k) => side + (k < 2 ? -margin : margin)) : null;
  }

  pixelX(x) {
    return this.width / 2 + (x - this.x) * this.scale;
  }

  pixelY(y) {
    return this.height / 2 - (y - this.y) * this.scale;
  }

  // A row of the stage as a row of the canvas, or the reverse.
  flipped(y) {
    return summary.y_down ? this.height - y : y;
  }

  // Whether a disc, in pixels, may reach the canvas.
  sees(x, y, radius) {
    return x + radius >= 0 && y + radius >= 0 && x - radius <= this.width && y - radius <= this.height;
  }

  get isDetailed() {
    return summary.typical_size * this.scale >= DETAILED;
  }

  // `options` has `coloring`, and whether to show `contacts`, `joints`, and each role of shape.
  draw(options) {
    const { context, raster, seen } = this;
    this.findShapes(options);
    const links = options.joints ? this.findJoints() : [];
    const dots = options.contacts && this.isDetailed ? this.findContacts() : [];
    const isCrowded = this.seenCount > CROWD || links.length > 4 * CROWD || dots.length > 3 * 4 * CROWD;
    this.usePixels();
    context.fillStyle = inks.background.fill;
    context.fillRect(0, -1, this.width + 1, this.height + 2);
    context.lineJoin = context.lineCap = "round";
    // Fluids and sensors lie behind solid shapes, whose colours they would change.
    const translucent = seen.filter((shape, k) => k < this.seenCount && shape.form.role !== "solid");
    this.drawTranslucent(translucent, isCrowded);
    if (isCrowded) raster.clear();
    for (let k = 0; k < this.seenCount; k++) if (seen[k].form.role === "solid") this.paint(seen[k], isCrowded);
    this.usePixels();
    const longLinks = isCrowded ? this.rasterDetails(links, dots) : links;
    // A sensor is often inside its own body, so its outline is in front.
    for (const shape of translucent) {
      const hasOutline = shape.form.role === "sensor" && !this.isForRaster(shape, isCrowded);
      if (hasOutline) this.drawShape(shape, shape.color.edge, 1);
    }
    this.drawDetails(longLinks, isCrowded ? [] : dots);
  }

  isForRaster(shape, isCrowded) {
    return isCrowded && shape.form.reach * this.scale <= SMALL;
  }

  paint(shape, isCrowded) {
    const { form, x, y, color } = shape;
    if (!this.isForRaster(shape, isCrowded)) this.drawShape(shape);
    else if (form.reach * this.scale < 0.9) this.raster.dot(x, y, 1, color);
    else this.raster.form(form, x, y, shape.cos, shape.sin, this.scale, color);
  }

  // The small ones take a raster of their own, since that of the solid shapes goes over the large solid ones.
  drawTranslucent(shapes, isCrowded) {
    const needsRaster = shapes.some((shape) => this.isForRaster(shape, isCrowded));
    if (needsRaster) this.raster.clear();
    shapes.forEach((shape) => this.paint(shape, isCrowded));
    this.usePixels();
    if (needsRaster) this.raster.drawOn(this.context);
  }

  usePixels() {
    this.context.setTransform(this.density, 0, 0, ROW_SIGN * this.density, 0, this.density * this.flipped(0));
  }

  findShapes(options) {
    const { poses, bodies } = this.recording, { models, reaches, scale, seen } = this;
    const shows = (role) => role === "solid" || options[role];
    let count = 0;
    for (let body = 0; body < models.length; body++) {
      const x0 = this.pixelX(poses[3 * body]), y0 = this.pixelY(poses[3 * body + 1]), model = models[body];
      if (bodies[body * BODY_COLUMNS + STATE] === ABSENT || !this.sees(x0, y0, reaches[body] * scale + 1)) continue;
      const cos = Math.cos(poses[3 * body + 2]), sin = Math.sin(poses[3 * body + 2]);
      const color = this.colorOf(body, options.coloring);
      for (let k = 0; k < model.length; k++) {
        const form = model[k];
        const x = x0 + (cos * form.x - sin * form.y) * scale, y = y0 - (sin * form.x + cos * form.y) * scale;
        if (!shows(form.role) || !this.sees(x, y, form.reach * scale + 1)) continue;
        const shape = (seen[count++] ??= { body, form, color, x, y, cos, sin });
        shape.body = body;
        shape.form = form;
        shape.color = form.role === "solid" ? color : inks[form.role];
        shape.x = x;
        shape.y = y;
        shape.cos = cos;
        shape.sin = sin;
      }
    }
    this.seenCount = count;
  }

  colorOf(body, coloring) {
    const { bodies } = this.recording, row = body * BODY_COLUMNS, type = this.types[body];
    if (type !== DYNAMIC || coloring === "type") return inks[TYPES[type]];
    if (coloring === "sleep") return bodies[row + STATE] === ASLEEP ? inks.asleep : inks.awake;
    // As in the library's Class::color.
    const island = (body - bodies[row + ISLAND]) | 0, count = inks.islands.length, run = (island / count) | 0;
    return inks.islands[((Math.imul(Math.imul(run, run), 0x9e3779b9) >>> 16) + island) % count];
  }

  // Four numbers for each straight piece: its ends, in pixels.
  findJoints() {
    const { poses, joints } = this.recording, links = [];
    cast.joints.forEach((points, joint) => {
      for (let k = 0, x0 = 0, y0 = 0; joints[joint] && k < points.length; k += 3) {
        const at = 3 * points[k], localX = points[k + 1] * cast.tick, localY = points[k + 2] * cast.tick;
        const cos = at < 0 ? 1 : Math.cos(poses[at + 2]), sin = at < 0 ? 0 : Math.sin(poses[at + 2]);
        const x = this.pixelX((at < 0 ? 0 : poses[at]) + cos * localX - sin * localY);
        const y = this.pixelY((at < 0 ? 0 : poses[at + 1]) + sin * localX + cos * localY);
        if (k > 0 && this.sees((x0 + x) / 2, (y0 + y) / 2, Math.abs(x - x0) + Math.abs(y - y0) + 3)) {
          links.push(x0, y0, x, y);
        }
        x0 = x;
        y0 = y;
      }
    });
    return links;
  }

  // Three numbers for each: its pixel, and the angle of its normal.
  findContacts() {
    const { poses, contacts } = this.recording;
    const dots = (this.dotBuffer ??= new Float32Array(3 * summary.contact_rows));
    let count = 0;
    for (let row = 0; row < contacts.length; row += CONTACT_COLUMNS) {
      const at = (3 * (contacts[row] - 1)) | 0;
      if (at < 0) continue;
      const x = this.pixelX(poses[at] + contacts[row + 1] * units.contact);
      const y = this.pixelY(poses[at + 1] + contacts[row + 2] * units.contact);
      if (!this.sees(x, y, 8)) continue;
      dots[count++] = x;
      dots[count++] = y;
      dots[count++] = contacts[row + 3] * units.normal;
    }
    return dots.subarray(0, count);
  }

  // With `outline`, only that, in that colour.
  drawShape({ body, form, x, y, cos, sin, color }, outline, outlineWidth = 2) {
    const { context, density } = this, reach = form.reach * this.scale, thickness = form.thickness * this.scale;
    const a = density * reach * cos, b = density * reach * sin;
    context.setTransform(a, -b * ROW_SIGN, -b, -a * ROW_SIGN, density * x, density * this.flipped(y));
    context.strokeStyle = outline ?? (thickness < 2 ? color.opaque : color.edge);
    const edgeWidth = form.isHairline ? 2 : thickness < 2 ? 1 : Math.min(1, thickness / 8);
    context.lineWidth = (outline ? outlineWidth : edgeWidth) / reach;
    if (!outline && !form.isHairline) {
      context.fillStyle = color.fill;
      context.fill(form.path);
    }
    context.stroke(form.path);
    if (form.points.length === 1 && reach > 3 && form.role === "solid" && this.types[body] > 0) context.stroke(SPOKE);
  }

  // Finishes the raster, and gives the joints that are too long for it.
  rasterDetails(links, dots) {
    const { raster } = this, long = [], size = summary.typical_size * this.scale >= 2 * DETAILED ? 2 : 1;
    for (let k = 0; k < links.length; k += 4) {
      const x0 = links[k], y0 = links[k + 1], x1 = links[k + 2], y1 = links[k + 3];
      const length = Math.abs(x1 - x0) + Math.abs(y1 - y0);
      if (length > 2 * SMALL) {
        long.push(x0, y0, x1, y1);
      } else if (length > 1 || this.isDetailed) {
        raster.line(x0, y0, x1, y1, inks.joint);
        raster.dot(x1, y1, size, inks.joint);
      }
    }
    for (let k = 0; k < dots.length; k += 3) raster.dot(dots[k], dots[k + 1], size, inks.contact);
    raster.drawOn(this.context);
    return long;
  }

  drawDetails(links, dots) {
    const { context } = this, typical = summary.typical_size * this.scale;
    const radius = Math.max(1, Math.min(3, typical / 12)), tail = Math.min(8, typical / 8);
    this.usePixels();
    context.lineWidth = 1;
    context.fillStyle = context.strokeStyle = inks.joint.fill;
    for (let k = 0; k < links.length; k += 4) {
      const [x0, y0, x1, y1] = links.slice(k, k + 4);
      this.dot(x1, y1, radius);
      if (Math.abs(x1 - x0) + Math.abs(y1 - y0) <= 1) continue;
      this.dot(x0, y0, radius);
      this.line(x0, y0, x1, y1);
    }
    context.fillStyle = context.strokeStyle = inks.contact.fill;
    for (let k = 0; k < dots.length; k += 3) {
      const x = dots[k], y = dots[k + 1], dx = tail * Math.cos(dots[k + 2]), dy = -tail * Math.sin(dots[k + 2]);
      this.dot(x, y, radius);
      if (tail >= 5) this.line(x - dx, y - dy, x + dx, y + dy);
    }
  }

  dot(x, y, radius) {
    if (radius < 2) return this.context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fill();
  }

  line(x0, y0, x1, y1) {
    this.context.beginPath();
    this.context.moveTo(x0, y0);
    this.context.lineTo(x1, y1);
    this.context.stroke();
  }
}

const SPOKE = new Path2D("M0,0 1,0");

