// Arrows at a panel's edge, for what has left its axes and would otherwise vanish or look shorter.
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const SLACK = 1.5; // pixels by which a mark may overstep unremarked
const SPACING = 8; // arrows closer than this are drawn as one

// A curve that runs off the panel is seen to do so. Only one that is wholly out of sight is marked.
function outOfSight(x, y, { width, height }) {
  const shown = (i) => !Number.isNaN(x[i] + y[i]);
  const past = (test) => x.every((_, i) => !shown(i) || test(x[i], y[i]));
  if (![(x) => x < 0, (x) => x > width, (_, y) => y < 0, (_, y) => y > height].some(past)) return [];
  const places = [...x.keys()].filter(shown);
  const middle = places[places.length >> 1];
  return places.length ? [[x[middle], y[middle]]] : [];
}

// For each kind of mark, the places that a reader must be able to find.
const places = {
  points: ({ x, y }) => Array.from(x, (_, i) => [x[i], y[i]]),
  bars: ({ x0, y0, x1, y1 }) =>
    [...x0.keys()].filter((i) => Math.abs(y1[i] - y0[i]) > 1).map((i) => [(x0[i] + x1[i]) / 2, y1[i]]),
  // Level and upright strokes are intervals, stalks and rules. Sloping ones are lines.
  segments: ({ x0, y0, x1, y1 }, frame, endless) =>
    [...x0.keys()].flatMap((i) => {
      const [across, up] = [Math.abs(x1[i] - x0[i]), Math.abs(y1[i] - y0[i])];
      if (!(across + up > 1) || (across && up)) return [];
      return [[x0, y0, 0], [x1, y1, 1]].map(([x, y, end]) => [
        endless(`x${end}`, i) ? frame.width / 2 : x[i],
        endless(`y${end}`, i) ? frame.height / 2 : y[i],
      ]);
    }),
  line: ({ x, y }, frame) => outOfSight(x, y, frame),
  polygon: ({ x, y }, frame) => outOfSight(x, y, frame),
  band: ({ x, y0, y1 }, frame) => outOfSight([...x, ...x], [...y0, ...y1], frame),
};

// `endless(name, i)` says whether a coordinate is infinite, and so is meant to reach the edge.
export function arrows(mark, pixels, frame, endless) {
  if (mark.role === "guide") return "";
  const { width, height } = frame;
  const side = (at, length) => (at > length + SLACK) - (at < -SLACK);
  const drawn = new Map();
  for (const [x, y] of places[mark.kind](pixels, frame, endless)) {
    const [across, down] = [side(x, width), side(y, height)];
    if (!(across || down) || Number.isNaN(x + y)) continue;
    const tip = [clamp(x, 2, width - 2), clamp(y, 2, height - 2)].map(Math.round);
    const [a, b] = [across, down].map((way) => (way * 5) / Math.hypot(across, down));
    const barbs = `m${-a - b},${a - b}L${tip}l${b - a},${-a - b}`;
    drawn.set(String(tip.map((at) => Math.round(at / SPACING))), `M${tip}${barbs}M${tip}l${-2.2 * a},${-2.2 * b}`);
  }
  return [...drawn.values()].join("");
}
