// The clock's digits and the speeds of play, both of which follow the scene's time step.

// Enough that every step changes the reading. The time step came through single precision, so 0.001 may be a bit less.
const CLOCK_DIGITS = Math.max(2, Math.ceil(-Math.log10(summary.dt) - 1e-6));
// About the most steps that a screen can show in a second.
const WATCHABLE_RATE = 120;

// Both count from the first frame's step.
function clockText(step, lastStep) {
  const present = summary.first_step + step;
  return `step ${present} of ${summary.first_step + lastStep}, ${(present * summary.dt).toFixed(CLOCK_DIGITS)} s`;
}

// Makes the clock as wide as its last and longest reading, so that it never pushes the slider.
function reserveClock(lastStep) {
  const clock = element("clock");
  clock.textContent = clockText(lastStep, lastStep);
  const range = document.createRange();
  range.selectNodeContents(clock);
  clock.style.width = `${range.getBoundingClientRect().width / parseFloat(getComputedStyle(clock).fontSize)}em`;
}

// Adds speeds down to one at which each step can be seen. A run that would be over in a blink starts slowed down.
function offerSpeeds(lastStep) {
  const menu = element("speed");
  const skipsSteps = (speed) => speed / summary.dt > WATCHABLE_RATE;
  for (let digits = 2; skipsSteps(menu.options[0].value); digits++) {
    const speed = (10 ** -digits).toFixed(digits);
    menu.prepend(new Option(`${speed}\u00d7`, speed));
  }
  const lastsASecond = (speed) => (lastStep * summary.dt) / speed >= 1;
  const speeds = Array.from(menu.options, (option) => option.value).filter((speed) => speed <= 1);
  menu.value = speeds.findLast((speed) => lastsASecond(speed) || !skipsSteps(speed));
}

