// Ties a mouse or a finger to the figure's sliders, and leaves a finger free to scroll.
import { pointer } from "d3-selection";
import { clamp } from "./beyond.js";

const SLOP = 8; // pixels that a finger must travel before it is going anywhere

// On a plot that drags one way only, a finger that goes up or down is scrolling the page.
export const letsScroll = (drag) => !(drag.x && drag.y);

// "across" or "up" once the finger has set off, and nothing before.
function heading(down, { clientX, clientY }) {
  const [across, up] = [Math.abs(clientX - down.clientX), Math.abs(clientY - down.clientY)];
  if (Math.max(across, up) > SLOP) return across > up ? "across" : "up";
}

// Browsers move a slider to a finger as it lands, though the finger may only be starting to scroll.
export function listenToSlider(slider, move) {
  const input = slider.node();
  let down, before;
  const send = () => move(input.valueAsNumber);
  const settle = (wanted) => {
    if (!down) return;
    down = null;
    if (!wanted) input.value = before;
    else if (input.value !== before) send();
  };
  slider
    .on("input", () => down || send())
    .on("pointerdown", (event) => ([down, before] = [event.pointerType === "mouse" ? null : event, input.value]))
    .on("pointermove", (event) => down && heading(down, event) === "across" && settle(true))
    .on("pointerup", () => settle(true))
    .on("pointercancel", () => settle(false));
}

export function grab(panel, down) {
  const { svg, figure, panel: { drag } } = panel;
  svg.on("click", null);
  if (!drag || down.button) return;
  const [origin, before] = [pointer(down, svg.node()), { ...figure.positions }];
  const follow = (event) => {
    const { xScale, yScale, left, top, width, height } = panel.frame;
    const [px, py] = pointer(event, svg.node());
    const changes = {};
    for (const [name, under, moved] of [
      [drag.x, xScale.invert(px - left), (px - origin[0]) / width],
      [drag.y, yScale.invert(py - top), (py - origin[1]) / height],
    ]) {
      if (!name) continue;
      const { low, high, step } = figure.spec.controls.find((control) => control.name === name);
      const wanted = drag.turn ? before[name] + moved * (high - low) : under;
      changes[name] = clamp(Number((low + Math.round((wanted - low) / step) * step).toPrecision(14)), low, high);
    }
    figure.move(changes);
  };
  const decide = (event) => {
    const way = heading(down, event);
    if (way) svg.on("click", null).on("pointermove", way === "across" ? follow : null);
  };

  svg.node().setPointerCapture(down.pointerId);
  svg.on("lostpointercapture", () => svg.on("pointermove", null));
  if (down.pointerType !== "mouse" && letsScroll(drag)) return void svg.on("pointermove", decide).on("click", follow);
  svg.on("pointermove", follow);
  follow(down);
}
