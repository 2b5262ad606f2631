// The keyboard, and the buttons that stand in for it under a finger.

import type { Move } from "./demo.js";

const MOVES: Record<string, Move> = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "jump",
  ArrowDown: "drop",
  KeyA: "left",
  KeyD: "right",
  KeyW: "jump",
  KeyS: "drop",
};

/** Gives the moves that are held down, as a set that stays up to date. `onSpace` is called for the space bar. */
export function watchKeys(pad: HTMLElement, onSpace: () => void): ReadonlySet<Move> {
  const held = new Set<Move>();

  addEventListener("keydown", (event) => {
    // A control has the focus only if the user tabbed to it, and the keys are then its own.
    if (event.target !== document.body || event.ctrlKey || event.metaKey || event.altKey) return;
    const move = MOVES[event.code];
    if (move) held.add(move);
    else if (event.code !== "Space") return;
    else if (!event.repeat) onSpace();
    event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    const move = MOVES[event.code];
    if (move) held.delete(move);
  });
  addEventListener("blur", () => held.clear());

  // A control that was used with a pointer gives the keys back.
  let usesPointer = false;
  addEventListener("pointerdown", () => {
    usesPointer = true;
  });
  addEventListener("keydown", () => {
    usesPointer = false;
  });
  for (const type of ["click", "change"]) {
    addEventListener(type, ({ target }) => {
      const isChoosing = type === "click" && target instanceof HTMLSelectElement;
      if (usesPointer && !isChoosing && target instanceof HTMLElement) target.blur();
    });
  }

  for (const button of pad.querySelectorAll("button")) {
    const move = button.dataset.move as Move;
    button.addEventListener("pointerdown", () => held.add(move));
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      button.addEventListener(type, () => held.delete(move));
    }
    button.addEventListener("contextmenu", (event) => event.preventDefault());
  }
  return held;
}
