// The keys. They work the replay, unless someone has gone to a control with Tab, and so means to work that.

function listenToKeys() {
  const zoom = (factor) => () => moveView(...Array(2).fill([stage.width / 2, stage.height / 2]), factor);
  const keys = {
    " ": playOrPause, ArrowLeft: () => stepBy(-1), ArrowRight: () => stepBy(1), Home: () => pauseAt(0),
    End: () => pauseAt(Infinity), "+": zoom(1.5), "=": zoom(1.5), "-": zoom(1 / 1.5), f: fit, F: fit,
    n: nextMark, N: nextMark, p: previousMark, P: previousMark, Escape: () => select(NO_BODY),
  };
  // `:focus-visible` cannot tell: a menu has it after a click, and any control gains it with the first key.
  let wasClicked = false;
  document.addEventListener("pointerdown", () => (wasClicked = true));
  const isOpenMenu = (control) => CSS.supports("selector(:open)") && control.matches("select:open");
  document.onkeydown = (event) => {
    const { key, target } = event;
    if (key === "Tab") wasClicked = false;
    if (event.ctrlKey || event.metaKey || event.altKey || isOpenMenu(target)) return;
    if (!wasClicked && target.matches(key === " " ? "button, select, [type=checkbox]" : "select")) return;
    // Up and Down do nothing here, but they would change a clicked menu or slider.
    if (!keys[key] && !(wasClicked && key.startsWith("Arrow"))) return;
    event.preventDefault();
    // A button acts as Space comes up, which not every browser prevents.
    if (wasClicked) target.blur();
    keys[key]?.();
  };
}

