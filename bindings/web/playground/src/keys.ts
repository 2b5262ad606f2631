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

/** Whether a control keeps a key for itself. A closed menu keeps no arrow, which would change the scene and lose the run. */
function isKeptBy(target: EventTarget | null, code: string): boolean {
  if (!(target instanceof HTMLElement) || target === document.body) return false;
  const isOpenMenu = CSS.supports("selector(:open)") && target.matches("select:open");
  return code === "Space" || isOpenMenu || target instanceof HTMLInputElement;
}

/** Gives what tells which moves are held down. `onSpace` is called for the space bar. */
export function watchKeys(pad: HTMLElement, onSpace: () => void): () => ReadonlySet<Move> {
  /** By key or by pointer, since several may hold one move. */
  const held = new Map<string | number, Move>();

  addEventListener("keydown", (event) => {
    const { code, target } = event;
    const isPress = code === "Space" || code === "Enter";
    const move = MOVES[code] ?? (isPress ? moveOf(target) : undefined);
    if (event.ctrlKey || event.metaKey || event.altKey || (isKeptBy(target, code) && !(isPress && move))) return;
    if (move) held.set(code, move);
    else if (code !== "Space") return;
    else if (!event.repeat) onSpace();
    event.preventDefault();
  });
  addEventListener("keyup", ({ code }) => held.delete(code));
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

  // A thumb that came down on a button holds whichever it is on now.
  const thumbs = new Set<number>();
  const follow = ({ pointerId, clientX, clientY }: PointerEvent): void => {
    const move = thumbs.has(pointerId) && moveOf(document.elementFromPoint(clientX, clientY));
    if (move) held.set(pointerId, move);
    else held.delete(pointerId);
  };
  pad.addEventListener("pointerdown", (event) => {
    thumbs.add(event.pointerId);
    follow(event);
  });
  addEventListener("pointermove", follow);
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => {
      thumbs.delete(event.pointerId);
      follow(event);
    });
  }
  pad.addEventListener("contextmenu", (event) => event.preventDefault());
  return () => new Set(held.values());
}

function moveOf(button: EventTarget | null): Move | undefined {
  return button instanceof HTMLElement ? (button.dataset.move as Move | undefined) : undefined;
}
