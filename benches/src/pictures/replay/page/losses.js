// The bodies and joints that leave the world: as marks on the slider, and in words. losses.rs describes the table.

// A cause's number in the table is one more than its place here.
const CAUSES = [
  { kind: "removed", legend: "body removed", verb: "was removed" },
  { kind: "diverged", legend: "body diverged", verb: "diverged" },
  { kind: "broke", legend: "joint broke", verb: "broke" },
];
// The slider has room for about this many marks of one cause. Those that are nearer together become one.
const MARK_PLACES = 300;
// The losses that are told one by one, in a mark's title or during play.
const MOST_LINES = 3;
// In pixels: how far along the slider from a mark a tap may land.
const MARK_REACH = 22;

const bodyName = (body) => cast.names[body] ?? `body ${body}`;

function jointName(joint) {
  const bodies = cast.joints[joint].filter((body, k) => k % 3 === 0 && body >= 0);
  return `joint ${joint} (${bodies.map(bodyName).join(" to ")})`;
}

class Losses {
  constructor(recording) {
    this.recording = recording;
    this.table = recording.losses;
    // In the order of time. `frame` is the first that shows the loss.
    this.list = [];
    for (let row = 0; row < this.table.length / LOSS_COLUMNS; row++) {
      const loss = this.inRow(row);
      if (loss) this.list.push(loss);
    }
    this.list.sort((a, b) => a.step - b.step);
    this.causes = CAUSES.filter((cause) => this.list.some((loss) => loss.cause === cause));
  }

  // A body's row is its index. Null for what stays to the end.
  inRow(row) {
    const step = this.table[LOSS_COLUMNS * row];
    const cause = CAUSES[this.table[LOSS_COLUMNS * row + 1] - 1];
    return cause ? { row, step, cause, frame: this.recording.frameAt(step - 1) + 1 } : null;
  }

  // How many losses the frames up to this one show.
  countUpTo(frame) {
    let low = 0;
    let high = this.list.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.list[middle].frame <= frame) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  // The next marked frame, or after the last one the first. Undefined if none is marked.
  frameAfter(frame) {
    return (this.list[this.countUpTo(frame)] ?? this.list[0])?.frame;
  }

  // The marked frame before, or before the first one the last.
  frameBefore(frame) {
    return this.list.at(this.countUpTo(frame - 1) - 1)?.frame;
  }

  // In words, the losses that the frames from `first` to `last` are the first to show: all, or else only the newest.
  news(first, last, isBrief) {
    const end = this.countUpTo(last);
    const start = this.countUpTo(first - 1);
    const from = isBrief ? Math.max(start, end - MOST_LINES) : start;
    // A frame may lose thousands, and is drawn again at each move of the mouse.
    if (this.told?.from !== from || this.told.end !== end || this.told.start !== start) {
      this.told = { start, from, end, text: tell(this.list.slice(from, end), end - start) };
    }
    return this.told.text;
  }

  // A click or a tap near a mark calls `goTo` with its frame.
  showMarks(goTo) {
    const groups = new Map();
    for (const loss of this.list) {
      const key = `${loss.cause.kind} ${Math.round((MARK_PLACES * loss.frame) / this.recording.last)}`;
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(loss);
    }
    for (const group of groups.values()) {
      const { cause, frame } = group[0];
      const mark = document.createElement("i");
      mark.className = cause.kind;
      mark.style.left = `${(100 * frame) / this.recording.last}%`;
      mark.title = tell(group.slice(0, MOST_LINES), group.length);
      mark.dataset.frame = frame;
      element("marks").append(mark);
    }
    element("marks").onclick = ({ clientX, target }) => {
      const gap = (mark) => (mark === target ? -1 : Math.abs(mark.getBoundingClientRect().x + mark.offsetWidth / 2 - clientX));
      const nearest = [...element("marks").children].reduce((best, mark) => (gap(mark) < gap(best) ? mark : best));
      if (gap(nearest) <= MARK_REACH) goTo(Number(nearest.dataset.frame));
    };
  }
}

// A line for each of some of `count` losses.
function tell(some, count) {
  const lines = some.map(({ row, step, cause }) => {
    const name = row < cast.bodies.length ? bodyName(row) : jointName(row - cast.bodies.length);
    return `step ${summary.first_step + step}: ${name} ${cause.verb}`;
  });
  if (count > lines.length) lines.push(`and ${count - lines.length} more`);
  return lines.join("\n");
}

