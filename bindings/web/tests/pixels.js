/** Where the middle of the canvas's coloured pixels is on the page, and their share of it. Scenery is grey. */
export function colouredPatch(page) {
  return page.evaluate(async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const canvas = document.querySelector("canvas");
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const sum = { x: 0, y: 0, count: 0 };
    for (let pixel = 0; pixel < width * height; pixel++) {
      const [red, green, blue] = data.subarray(4 * pixel, 4 * pixel + 3);
      if (Math.max(red, green, blue) - Math.min(red, green, blue) < 60) continue;
      sum.x += pixel % width;
      sum.y += Math.floor(pixel / width);
      sum.count++;
    }
    const box = canvas.getBoundingClientRect();
    const toPage = (total) => ((total / sum.count + 0.5) * box.width) / width;
    return { x: box.left + toPage(sum.x), y: box.top + toPage(sum.y), share: sum.count / (width * height) };
  });
}

/** Waits until `read` gives what `isWanted` accepts, and gives that. Only a page that hangs runs out of tries. */
export async function until(read, isWanted) {
  let value;
  for (let tries = 0; tries < 3000; tries++) {
    value = await read();
    if (isWanted(value)) return value;
    await new Promise((waited) => setTimeout(waited, 20));
  }
  throw new Error(`it stayed at ${JSON.stringify(value)}`);
}

/** The canvas's pixels, in a form to compare. */
export function picture(page) {
  return page.evaluate(async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    return document.querySelector("canvas").toDataURL();
  });
}
