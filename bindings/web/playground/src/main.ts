// The playground: it runs one demo at a time, and ties the page's controls to it.

import { init, Painter } from "skerry2d";
import { follow } from "./camera.js";
import type { Demo } from "./demo.js";
import { watchKeys } from "./keys.js";
import { page, showProblem, showReadings } from "./page.js";
import { Player } from "./player.js";
import { type Act, watchPointers } from "./pointers.js";
import { CATALOG, fromScene } from "./scenes/catalog.js";

const HINT = "Drag a body, or tap the background to drop one. The slider rewinds. Each island has a colour.";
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
}

/** What makes each of the menu's demos, in its order. */
const makers = [...CATALOG.values()];
page.scene.append(...[...CATALOG.keys()].map((name) => new Option(name)));

let running: { player: Player; painter: Painter } | undefined;
let needsDrawing = true;

/** The old demo goes on if the new one cannot be made. */
function start(make: () => Demo): void {
  const demo = make();
  const { gravity } = demo.world;
  const painter = new Painter(page.canvas, { yDown: gravity.y > 0 });
  painter.view = demo.view ?? null;
  running?.player.demo.world.free();
  running = { player: new Player(demo), painter };
  page.pad.hidden = !demo.game;
  page.hint.textContent = demo.hint ?? HINT;
  showProblem(undefined);
  act(() => {});
}

const act: Act = (action) => {
  if (!running) return;
  const { player, painter } = running;
  const wasPlaying = player.isPlaying;
  try {
    action(player, painter);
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

function restart(): void {
  const make = makers[page.scene.selectedIndex];
  if (make) start(make);
}

function open(file: File): void {
  const refuse = (cause: unknown): void => showProblem(`Cannot open ${file.name}: ${messageOf(cause)}`);
  if (file.size > LARGEST_FILE) {
    refuse("a scene may be at most 256 MiB");
    return;
  }
  // Unlike `file.text()`, this follows a byte-order mark.
  const reader = new FileReader();
  reader.onerror = () => refuse(reader.error);
  reader.onload = () => {
    const make = (): Demo => fromScene(String(reader.result));
    try {
      start(make);
    } catch (error) {
      return refuse(error);
    }
    makers[CATALOG.size] = make;
    page.scene.options[CATALOG.size] = new Option(file.name);
    page.scene.selectedIndex = CATALOG.size;
  };
  reader.readAsText(file);
}

const togglePause = (): void => act((player) => (player.isPlaying ? player.pause() : player.play()));
const held = watchKeys(page.pad, togglePause);
watchPointers(page.canvas, act);
page.play.addEventListener("click", togglePause);
page.scene.addEventListener("change", restart);
page.restart.addEventListener("click", restart);
page.open.addEventListener("click", () => page.file.click());
page.rewind.addEventListener("pointerdown", () => act((player) => player.pause()));
page.rewind.addEventListener("input", () => {
  const back = Number(page.rewind.max) - page.rewind.valueAsNumber;
  act((player) => player.rewind(back));
});
page.drop.addEventListener("click", () => {
  const { left, top, width, height } = page.canvas.getBoundingClientRect();
  act((player, painter) => player.drop(painter.toWorld({ clientX: left + width / 2, clientY: top + height / 3 }), 50));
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
new ResizeObserver(() => act(() => {})).observe(page.canvas);

let lastFrame: number | undefined;
let lastReading = 0;

function frame(now: number): void {
  requestAnimationFrame(frame);
  const seconds = Math.max(0, now - (lastFrame ?? now)) / 1000;
  lastFrame = now;
  if (!running || !(running.player.isPlaying || needsDrawing)) return;
  const { player, painter } = running;
  const { world, game } = player.demo;
  try {
    player.advance(seconds, held);
  } catch (error) {
    stop(player, error);
  }
  needsDrawing = false;
  try {
    if (game) follow(painter, game.focus(), player.isPlaying ? Math.min(1, 5 * seconds) : 1);
    painter.draw(world, { fraction: player.fraction });
    if (player.isPlaying && now - lastReading < READING_PERIOD) return;
    lastReading = now;
    showReadings(player);
  } catch (error) {
    stop(player, error);
  }
}

restart();
requestAnimationFrame(frame);
