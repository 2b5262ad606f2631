// The page's elements, and what they show.

import type { Player } from "./player.js";

function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export const page = {
  canvas: element<HTMLCanvasElement>("canvas"),
  scene: element<HTMLSelectElement>("scene"),
  file: element<HTMLInputElement>("file"),
  rewind: element<HTMLInputElement>("rewind"),
  drop: element("drop"),
  open: element("open"),
  play: element("play"),
  restart: element("restart"),
  fit: element("fit"),
  pad: element("pad"),
  hint: element("hint"),
};

/** Sets an element's text, unless that would only make the browser lay it out again. */
function show(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function showProblem(text: string | undefined): void {
  show("problem-text", text ?? "");
  element("problem").hidden = text === undefined;
}

element("dismiss").addEventListener("click", () => showProblem(undefined));
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  showProblem(undefined);
  remark(undefined);
});

/** In milliseconds. */
const REMARK_TIME = 3000;
let remarkTimer: number | undefined;

/** Says for a moment why something was not done. */
export function remark(text: string | undefined): void {
  clearTimeout(remarkTimer);
  show("remark", text ?? "");
  element("remark").hidden = text === undefined;
  if (text !== undefined) remarkTimer = window.setTimeout(() => remark(undefined), REMARK_TIME);
}

export function showReadings({ demo: { world, dt }, stepTime, isPlaying, timeline }: Player): void {
  const counted = (count: number): string => count.toLocaleString("en");
  show("time", `${stepTime?.toFixed(2) ?? "-"} ms`);
  show("bodies", counted(world.bodyCount) + (isPlaying ? `, ${counted(world.stats.awakeBodies)} awake` : ""));
  show("hash", world.stateHash());
  show("clock", `${(world.stepCount * dt).toFixed(Math.max(2, Math.ceil(-Math.log10(dt))))} s`);
  show("play", isPlaying ? "Pause" : "Play");
  element("clock").title = `step ${world.stepCount}`;
  page.rewind.max = String(timeline.length - 1);
  page.rewind.value = String(timeline.position);
}
