// Native sliders and radio buttons. Each builder returns a function that shows a position.
import { listenToSlider } from "./dragging.js";
import { widest } from "./room.js";
import { formatNumber, setText } from "./text.js";

// A button or a link can set a slider between its steps. It then shows up to two more places.
function wordsFor({ names, format }, position) {
  if (names) return names[position];
  const places = Number(format.slice(1, -1));
  const exact = [places, places + 1].find((shown) => Math.abs(position.toFixed(shown) - position) < 1e-3 * 10 ** -shown);
  return formatNumber(position, `.${exact ?? places + 2}f`);
}

function slider(parent, control, move, textWidth) {
  const label = parent.append("label").attr("class", "ig-slider");
  label.append("span").text(control.label);
  const longest = control.names ?? [control.low, control.high, control.start].map((at) => wordsFor(control, at));
  const shown = label.append("b").attr("aria-hidden", "true").attr("data-widest", widest(longest, textWidth)).node();
  const input = label
    .append("input")
    .attr("type", "range")
    .attr("data-control", control.name)
    .attr("min", control.low)
    .attr("max", control.high)
    .attr("step", control.step)
    .call(listenToSlider, move)
    .node();
  return (position) => {
    const words = wordsFor(control, position);
    if (input.valueAsNumber !== position) input.value = position;
    if (shown.textContent !== words) input.setAttribute("aria-valuetext", words);
    setText(shown, words);
  };
}

function choice(parent, control, move) {
  // Radio buttons are grouped by name within a form, so each group gets a form of its own.
  const group = parent.append("form").append("div").attr("role", "radiogroup").attr("aria-label", control.label);
  group.append("div").attr("aria-hidden", "true").text(control.label);
  const labels = group.append("div").attr("class", "ig-options").selectAll("label").data(control.names).join("label");
  const inputs = labels
    .append("input")
    .attr("type", "radio")
    .attr("name", "option")
    .attr("data-control", control.name)
    .attr("value", (_, position) => position)
    .on("input", (event) => move(Number(event.target.value)))
    .nodes();
  labels.append("span").text((name) => name);
  return (position) => (inputs[position].checked = true);
}

export const buildControl = (parent, control, ...rest) => (control.kind === "choice" ? choice : slider)(parent, control, ...rest);
