// The mouse and fingers on the canvas: drag a body, tap to drop one, drag the background to pan, and pinch to zoom.

import type { Camera } from "./camera.js";
import type { Player } from "./player.js";

/** In pixels: how far a tap may wander, and how far from a body a mouse and a finger may land and still take it. */
const TAP_SLOP = 8;
const REACH = { mouse: 3, finger: 14 };

type Spot = { clientX: number; clientY: number };

/** The page's actions on whichever demo is running, with errors shown to the user. */
export type Act = (action: (player: Player, camera: Camera) => void) => void;

const apart = (a: Spot, b: Spot): number => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

export function watchPointers(canvas: HTMLCanvasElement, act: Act): void {
  const pointers = new Map<number, Spot>();
  /** A press on a body while paused takes it only once it moves alone, since it may yet become a pinch. */
  let gesture: "tap" | "press" | "drag" | "pan" = "tap";
  const reachOf = (event: PointerEvent, { painter }: Camera): number =>
    REACH[event.pointerType === "mouse" ? "mouse" : "finger"] / painter.scale;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    act((player, camera) => {
      const point = camera.painter.toWorld(event);
      const reach = reachOf(event, camera);
      player.release();
      if (pointers.size > 1) gesture = "pan";
      else if (player.isPlaying) gesture = player.seize(point, reach) ? "drag" : "tap";
      else gesture = player.bodyNear(point, reach) ? "press" : "tap";
    });
  });

  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || ((gesture === "tap" || gesture === "press") && apart(last, event) < TAP_SLOP)) return;
    const other = [...pointers.values()].find((spot) => spot !== last);
    pointers.set(event.pointerId, event);
    act((player, camera) => {
      const from = camera.painter.toWorld(last);
      const to = camera.painter.toWorld(event);
      if (gesture === "press" && player.seize(from, reachOf(event, camera))) gesture = "drag";
      if (gesture === "drag") return player.drag(to);
      gesture = "pan";
      camera.pan((from.x - to.x) / pointers.size, (from.y - to.y) / pointers.size);
      if (!other || Math.min(apart(last, other), apart(event, other)) < 1) return;
      const middle = { clientX: (event.clientX + other.clientX) / 2, clientY: (event.clientY + other.clientY) / 2 };
      camera.zoom(camera.painter.toWorld(middle), apart(event, other) / apart(last, other));
    });
  });

  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, (event) => {
      if (!pointers.delete(event.pointerId)) return;
      act((player, { painter }) => {
        player.release();
        if (gesture === "tap" && type === "pointerup") player.tap(painter.toWorld(event));
      });
    });
  }

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    act((_, camera) => camera.zoom(camera.painter.toWorld(event), 2 ** Math.max(-1, Math.min(1, -event.deltaY / 400))));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
