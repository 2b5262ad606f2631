// Time, the view, and what works them.

const recording = new Recording(fromBase64(element("film").textContent));
element("film").remove();
const canvas = element("canvas"), stage = new Stage(canvas, recording), lastStep = recording.steps[recording.last];
const losses = new Losses(recording);
// How long a loss is told of while playing.
const NEWS_SECONDS = 1.5;

// `step` counts from the first frame's, and is between frames only while playing.
const player = {
  step: 0, isPlaying: false, lastTime: null, isDue: false, pointer: null, selected: NO_BODY, isAtFirstView: true,
  // The box in the world that stays in sight when the canvas changes its size.
  region: summary.view,
};

function redraw() {
  if (!player.isDue) requestAnimationFrame(animate);
  player.isDue = true;
}

function animate(time) {
  player.isDue = false;
  if (player.isPlaying) {
    // A tab that was hidden goes on from where it was.
    const seconds = Math.min(0.25, (time - (player.lastTime ?? time)) / 1000);
    player.step = Math.min(lastStep, player.step + (seconds * element("speed").value) / summary.dt);
    player.isPlaying = player.step < lastStep;
    redraw();
  }
  player.lastTime = player.isPlaying ? time : null;
  render();
}

function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function render() {
  const isChecked = (id) => element(id).checked;
  const [contacts, joints, sensor, fluid] = ["contacts", "joints", "sensors", "fluids"].map(isChecked);
  recording.seek(player.step);
  stage.draw({ coloring: element("coloring").value, contacts, joints, sensor, fluid });
  showTip(stage, losses, player);
  showNews();
  element("scrub").value = recording.frame;
  element("too-small").hidden = stage.isDetailed || !contacts || summary.contact_rows === 0;
  setText("clock", clockText(recording.steps[recording.frame], lastStep));
  setText("play", player.isPlaying ? "Pause" : "Play");
}

function showNews() {
  const stepsBack = player.isPlaying ? (NEWS_SECONDS * element("speed").value) / summary.dt : 0;
  const news = losses.news(recording.frameAt(Math.max(0, player.step - stepsBack)), recording.frame, player.isPlaying);
  setText("news", news);
  element("news").hidden = !news;
}

function select(body) {
  player.selected = body;
  redraw();
}

function pauseAt(frame) {
  player.isPlaying = false;
  player.step = recording.steps[Math.max(0, Math.min(recording.last, frame))];
  redraw();
}

const stepBy = (frames) => pauseAt(recording.frameAt(player.step) + frames);

function nextMark() {
  if (losses.list.length > 0) pauseAt(losses.frameAfter(recording.frameAt(player.step)));
}

function previousMark() {
  if (losses.list.length > 0) pauseAt(losses.frameBefore(recording.frameAt(player.step)));
}

function playOrPause() {
  if (player.isPlaying) return stepBy(0);
  if (player.step >= lastStep) player.step = 0;
  player.isPlaying = true;
  redraw();
}

// Moves the world's point under one pixel to another, and magnifies about it.
function moveView([fromX, fromY], [toX, toY], factor) {
  const scale = Math.max(1e-14, Math.min(Math.max(stage.scale, 20 / units.length), stage.scale * factor));
  stage.x += (fromX - stage.width / 2) / stage.scale - (toX - stage.width / 2) / scale;
  stage.y -= (fromY - stage.height / 2) / stage.scale - (toY - stage.height / 2) / scale;
  [stage.scale, player.isAtFirstView] = [scale, false];
  const halfWidth = stage.width / 2 / scale, halfHeight = stage.height / 2 / scale;
  player.region = [stage.x - halfWidth, stage.y - halfHeight, stage.x + halfWidth, stage.y + halfHeight];
  redraw();
}

function fit() {
  player.region = (player.isAtFirstView && stage.everything()) || summary.view;
  stage.show(player.region);
  player.isAtFirstView = !player.isAtFirstView;
  redraw();
}

function start() {
  setText("title", document.title);
  setText("notice", summary.notice ?? "");
  element("notice").hidden = !summary.notice;
  setText("failure", `The run failed at ${summary.failure}`);
  element("failure").hidden = !summary.failure;
  element("coloring").value = summary.color_by;
  element("scrub").max = recording.last;
  element("scrub").oninput = (event) => pauseAt(event.target.valueAsNumber);
  element("scrub").onpointerdown = () => stepBy(0);
  const clicks = { play: playOrPause, back: () => stepBy(-1), forward: () => stepBy(1), "next-mark": nextMark, fit };
  for (const [id, action] of Object.entries(clicks)) element(id).onclick = action;
  document.onchange = () => (showLegend(stage, losses), redraw());
  listenToPointers();
  listenToKeys();
  showLegend(stage, losses);
  losses.showMarks(pauseAt);
  element("next-mark").hidden = losses.list.length === 0;
  reserveClock(lastStep);
  offerSpeeds(lastStep);
  // This also runs once at the start.
  new ResizeObserver(() => {
    stage.resize();
    stage.show(player.region);
    render();
  }).observe(canvas);
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) playOrPause();
}

start();

// A module's names are its own. These are for the browser's console, and for the page's tests.
Object.assign(window, { recording, stage, player, render, shapesOf });
