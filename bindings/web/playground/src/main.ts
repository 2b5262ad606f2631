// The playground: it runs one demo at a time, and ties the page's controls to it.

import { init, Painter } from "skerry2d";
import { Camera } from "./camera.js";
import type { Demo } from "./demo.js";
import { watchKeys } from "./keys.js";
import { page, remark, showProblem, showReadings } from "./page.js";
import { Player } from "./player.js";
import { type Act, watchPointers } from "./pointers.js";
import { CATALOG, fromScene } from "./scenes/catalog.js";

const HINT = "Drag a body, or tap to drop one. Each island has a colour.";
const VIEW_HINT = "Drag the background to pan, and scroll or pinch to zoom.";
/** In pixels. Where a typical body is smaller, the marks of joints would hide it. */
const JOINTS_FROM = 18;
/** The package reads no larger scene. */
const LARGEST_FILE = 256 * 2 ** 20;
/** The milliseconds between readings while it plays. A hash takes time, and faster digits cannot be read. */
const READING_PERIOD = 200;

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

try {
  await init();
} catch (error) {
  showProblem(messageOf(error));
  throw error;
} finally {
  remark(undefined);
}

/** What makes each of the menu's demos, in its order. */
const makers = [...CATALOG.values()];
page.scene.append(...[...CATALOG.keys()].map((name) => new Option(name)));

let running: { player: Player; camera: Camera } | undefined;
let needsDrawing = true;

/** The old demo goes on if the new one cannot be made. Without a camera to keep, it gets its own. */
function start(make: () => Demo, kept?: Camera): void {
  const demo = make();
  const camera = kept ?? new Camera(new Painter(page.canvas, { yDown: demo.world.gravity.y > 0 }), demo);
  running?.player.demo.world.free();
  running = { player: new Player(demo), camera };
  page.pad.hidden = !demo.game;
  page.hint.textContent = `${demo.hint ?? HINT} ${VIEW_HINT}`;
  showProblem(undefined);
  act(() => {});
}

const act: Act = (action) => {
  if (!running) return;
  const { player, camera } = running;
  const wasPlaying = player.isPlaying;
  try {
    action(player, camera);
    showReadings(player);
    if (player.isPlaying && !wasPlaying) showProblem(undefined);
  } catch (error) {
    stop(player, error);
  }
  needsDrawing = true;
};

function stop(player: Player, error: unknown): void {
  player.isPlaying = false;
  page.play.textContent = "Play";
  showProblem(`The scene has stopped: ${messageOf(error)}`);
}

function startChosen(kept?: Camera): void {
  const make = makers[page.scene.selectedIndex];
  if (make) start(make, kept);
}

async function open(file: File): Promise<void> {
  try {
    if (file.size > LARGEST_FILE) throw new Error("a scene may be at most 256 MiB");
    const bytes = await file.arrayBuffer();
    const make = (): Demo => fromScene(bytes);
    start(make);
    makers[CATALOG.size] = make;
    page.scene.options[CATALOG.size] = new Option(file.name);
    page.scene.selectedIndex = CATALOG.size;
  } catch (error) {
    showProblem(`Cannot open ${file.name}: ${messageOf(error)}`);
  }
}

const togglePause = (): void => act((player) => (player.isPlaying ? player.pause() : player.play()));
const heldMoves = watchKeys(page.pad, togglePause);
watchPointers(page.canvas, act);
page.play.addEventListener("click", togglePause);
page.scene.addEventListener("change", () => startChosen());
page.restart.addEventListener("click", () => startChosen(running?.camera));
page.fit.addEventListener("click", () => act((player, camera) => camera.fit(player.demo)));
page.open.addEventListener("click", () => page.file.click());
page.rewind.addEventListener("pointerdown", () => act((player) => player.pause()));
page.rewind.addEventListener("input", () => {
  const back = Number(page.rewind.max) - page.rewind.valueAsNumber;
  act((player) => player.rewind(back));
});
page.drop.addEventListener("click", () => {
  const { left, top, width, height } = page.canvas.getBoundingClientRect();
  act((player, { painter }) =>
    player.drop(painter.toWorld({ clientX: left + width / 2, clientY: top + height / 3 }), 50),
  );
});
page.file.addEventListener("change", () => {
  const file = page.file.files?.[0];
  if (file) open(file);
  // Otherwise choosing the same file again, after mending it, would go unnoticed.
  page.file.value = "";
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (file) open(file);
});
new ResizeObserver(() => act((player, camera) => camera.refit(player.demo))).observe(page.canvas);

let lastFrame: number | undefined;
let lastReading = 0;

function frame(now: number): void {
  requestAnimationFrame(frame);
  const seconds = Math.max(0, now - (lastFrame ?? now)) / 1000;
  lastFrame = now;
  if (!running || !(running.player.isPlaying || needsDrawing)) return;
  const { player, camera } = running;
  const { world, dropSize } = player.demo;
  const held = heldMoves();
  if (held.size > 0) camera.followAgain();
  try {
    player.advance(seconds, held);
  } catch (error) {
    stop(player, error);
  }
  needsDrawing = false;
  try {
    camera.follow(player.demo, player.isPlaying ? Math.min(1, 5 * seconds) : 1);
    camera.painter.draw(world, { fraction: player.fraction, joints: camera.painter.scale * dropSize >= JOINTS_FROM });
    if (player.isPlaying && now - lastReading < READING_PERIOD) return;
    lastReading = now;
    showReadings(player);
  } catch (error) {
    stop(player, error);
  }
}

startChosen();
requestAnimationFrame(frame);
