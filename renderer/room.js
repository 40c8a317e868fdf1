// Keeps room for the longest words that a figure can show, so that its controls never shift.
import { formatNumber } from "./text.js";

export const widest = (phrases, textWidth) => phrases.reduce((a, b) => (textWidth(b) > textWidth(a) ? b : a));

function longestReading(parts, textWidth) {
  const piece = ({ phrases, format }) =>
    phrases ? widest(phrases, textWidth) : formatNumber(format.endsWith("%") ? 0.888 : 88.888, format);
  return parts.map((part) => (typeof part === "string" ? part : piece(part))).join("");
}

// Lets these elements grow to their present heights, but not shrink again.
function holdHeights(nodes) {
  const heights = nodes.map((node) => getComputedStyle(node).height);
  nodes.forEach((node, place) => (node.style.minHeight = heights[place]));
}

// Writes each different wording once, and keeps the tallest.
export function makeRoom(figure) {
  const worded = () => [figure.legend, figure.readouts, ...figure.panels.map(({ title }) => title)].map((part) => part.node());
  for (const node of worded()) node.style.minHeight = "";
  const tried = new Set();
  for (const frame of figure.spec.frames) {
    const readings = frame.readouts.map(({ text }) => longestReading(text, figure.textWidth));
    const labels = [...figure.keysOf(frame), ...frame.readouts].map(({ label }) => label);
    const wording = JSON.stringify([labels, readings, frame.panels.map(({ title }) => title)]).replace(/\d/g, "0");
    if (tried.has(wording)) continue;
    tried.add(wording);
    figure.enter(frame);
    figure.writeReadouts(readings);
    holdHeights(worded());
  }
}
