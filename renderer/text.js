// Numbers as readers see them.
import { format } from "d3-format";

export function formatNumber(value, specifier) {
  if (Number.isNaN(value)) return "undefined";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  // Python's "g" drops trailing zeros; d3 needs "~" for that. Huge values would overflow the box.
  return format(Math.abs(value) >= 1e12 ? ".2e" : specifier.replace(/g$/, "~g"))(value);
}

const EXTRA_PLACES = 2;

// A reading never rounds to 0, or a chance to 100%, unless it is so. text.py does the same.
export function formatReading(value, specifier) {
  const [, flags, places, type] = specifier.match(/^(.*)\.(\d+)([f%])$/) ?? [];
  if (!type || !value) return formatNumber(value, specifier);
  const size = Math.abs(value) * (type === "%" ? 100 : 1);
  const limit = type === "%" && size > 50 && size < 100 ? 100 : 0;
  for (let shown = Number(places); shown <= Number(places) + EXTRA_PLACES; shown++) {
    if (Number(size.toFixed(shown)) !== limit) return formatNumber(value, `${flags}.${shown}${type}`);
  }
  return `almost ${formatNumber((Math.sign(value) * limit) / 100, `.0${type}`)}`;
}

export function spell(parts, replay) {
  const piece = ({ step, phrases, format }) =>
    phrases ? phrases[replay.number(step)] : formatReading(replay.number(step), format);
  return parts.map((part) => (typeof part === "string" ? part : piece(part))).join("");
}

// Writing only what changed spares the browser a layout.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
