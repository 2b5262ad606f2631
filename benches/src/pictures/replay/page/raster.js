// Draws small things straight into pixels. A canvas takes microseconds for each path, however small, which is too
// slow for a crowd. Here the cost follows the pixels covered, and needs no graphics card.

export class Raster {
  constructor(width, height) {
    Object.assign(this, { width, height, image: new ImageData(width, height) });
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.context = this.canvas.getContext("2d");
  }

  clear() {
    this.pixels.fill(0);
  }

  // A square of `size` pixels around a point.
  dot(x, y, size, color) {
    const { width, pixels } = this, left = Math.round(x - size / 2), top = Math.round(y - size / 2);
    if (!(left >= 0 && top >= 0 && left + size <= width && top + size <= this.height)) return;
    const value = color.rgb | (255 << 24);
    for (let j = 0, at = (top * width + left) | 0; j < size; j++, at += width) {
      for (let i = 0; i < size; i++) pixels[at + i] = value;
    }
  }

  line(x0, y0, x1, y1, color) {
    const count = Math.ceil(Math.max(Math.abs(x1 - x0), Math.abs(y1 - y0))) || 1;
    for (let k = 0; k <= count; k++) this.dot(x0 + ((x1 - x0) * k) / count, y0 + ((y1 - y0) * k) / count, 1, color);
  }

  // `x` and `y` are the pixel of the middle of the form's box.
  form(form, x, y, cos, sin, scale, color) {
    const { cell, across, up, depths } = form.field, { width, pixels } = this, { rgb, alpha } = color;
    // A thick shape is shrunk, so that a gap outlines it, and a thin one is grown, so that it shows.
    const swell = Math.max(0.1, Math.min(1, 1.1 - 0.3 * form.thickness * scale));
    const halfX = scale * form.extent(cos, sin) + swell, halfY = scale * form.extent(sin, cos) + swell;
    const left = Math.max(0, Math.round(x - halfX)) | 0, right = Math.min(width, Math.round(x + halfX)) | 0;
    const top = Math.max(0, Math.round(y - halfY)) | 0, bottom = Math.min(this.height, Math.round(y + halfY)) | 0;
    const du = cos / (scale * cell), dv = -sin / (scale * cell), lastI = 2 * across, lastJ = 2 * up;
    for (let row = top; row < bottom; row++) {
      const dx = left + 0.5 - x, dy = y - row - 0.5;
      let u = across + 0.5 + dx * du - dy * dv, v = up + 0.5 + dx * dv + dy * du;
      for (let at = row * width + left, end = row * width + right; at < end; at++, u += du, v += dv) {
        const i = Math.max(0, Math.min(lastI, u | 0)), j = Math.max(0, Math.min(lastJ, v | 0));
        const beyond = Math.abs((u | 0) - i) + Math.abs((v | 0) - j);
        const cover = (depths[j * (lastI + 1) + i] - beyond * cell) * scale + swell;
        const opacity = cover >= 1 ? alpha : (cover * alpha) | 0;
        if (opacity > pixels[at] >>> 24) pixels[at] = rgb | (opacity << 24);
      }
    }
  }

  drawOn(context) {
    this.context.putImageData(this.image, 0, 0);
    context.drawImage(this.canvas, 0, 0);
  }
}

