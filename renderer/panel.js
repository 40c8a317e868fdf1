// One pair of axes: redraws only the marks that a move has changed.
import { drawAxes, makeScale, ticksOf } from "./axes.js";
import { arrows, clamp } from "./beyond.js";
import { grab, letsScroll } from "./dragging.js";
import { lookOf, paint, paths } from "./marks.js";
import { setText, spell } from "./text.js";

export class Panel {
  constructor(parent, figure) {
    this.figure = figure;
    this.box = parent.append("div").attr("class", "ig-panel");
    this.title = this.box.append("div").attr("class", "ig-panel-title");
    this.svg = this.box.append("svg").attr("role", "img");
    this.axes = this.svg.append("g");
    this.plot = this.svg.append("svg"); // a nested svg clips what it holds
    this.edge = this.svg.append("g").attr("class", "ig-beyond");
    this.shown = [];
    this.forgetLayout();
    this.svg.on("pointerdown", (event) => grab(this, event));
  }

  forgetLayout() {
    this.left = 0;
    this.view = null;
  }

  draw(panel, fullWidth) {
    const { replay, spec } = this.figure;
    this.panel = panel;
    const limits = [panel.x, panel.y].map((axis) => [replay.number(axis.low), replay.number(axis.high)]);
    const view = JSON.stringify([{ ...panel, marks: null }, limits, fullWidth]);
    const rescaled = view !== this.view;
    if (rescaled) this.layOut(limits, fullWidth);
    this.view = view;

    for (const { node } of this.shown.splice(panel.marks.length)) node.remove();
    panel.marks.forEach((id, place) => {
      const mark = spec.marks[id];
      const isNew = this.shown[place]?.id !== id;
      if (isNew) this.replace(place, id, mark);
      const { node } = this.shown[place];
      if (mark.kind === "label") this.drawLabel(node, mark);
      else if (isNew || rescaled || Object.values(mark.at).some(replay.moves)) {
        const pixels = this.pixels(mark);
        const endless = (name, i) => Math.abs(replay.element(mark.at[name], mark.shape, i)) === Infinity;
        node.setAttribute("d", paths[mark.kind](pixels, mark, this.frame));
        Object.assign(this.shown[place], { role: mark.role, arrows: arrows(mark, pixels, this.frame, endless) });
      }
    });
    this.edge
      .selectAll("path")
      .data(this.shown.filter(({ arrows }) => arrows))
      .join("path")
      .attr("d", ({ arrows }) => arrows)
      .style("stroke", ({ role }) => `var(--ig-${role})`);
  }

  layOut([xLimits, yLimits], fullWidth) {
    const { x, y, title, drag } = this.panel;
    const usual = Math.round(clamp(fullWidth * (this.figure.stacked ? 0.6 : 0.8), 195, 300) * this.panel.height);
    const fullHeight = (this.figure.fills && parseFloat(getComputedStyle(this.svg.node()).height)) || usual;
    const top = 8;
    const height = fullHeight - top - (x.label === null ? 4 : 40);
    const yScale = makeScale(y, yLimits, [height, 0]);
    const longest = Math.max(2, ...ticksOf(y, yScale, Math.max(3, height / 45)).map(([, words]) => words.length));
    // While a slider moves the margin only widens, so the plot does not jitter as its ticks change.
    const left = (this.left = y.label === null ? 4 : Math.max(this.left, 29 + 6.6 * longest));
    const width = fullWidth - left - 10;
    this.frame = { xScale: makeScale(x, xLimits, [0, width]), yScale, left, top, width, height };

    const axisWords = x.label === null ? "" : `${y.label ?? ""} against ${x.label}`;
    this.svg
      .attr("viewBox", `0 0 ${fullWidth} ${fullHeight}`)
      .attr("aria-label", [title, axisWords].filter(Boolean).join(": ") || this.figure.spec.title)
      .classed("ig-drag", Boolean(drag))
      .classed("ig-scrolls", Boolean(drag) && letsScroll(drag));
    this.edge.attr("transform", `translate(${left},${top})`);
    // Three spare pixels keep a marker on the axis whole.
    this.plot.attr("x", left).attr("y", top).attr("width", width).attr("height", height + 3);
    drawAxes(this.axes, this.panel, this.frame);
  }

  replace(place, id, mark) {
    if (this.shown[place]?.look === lookOf(mark)) return void (this.shown[place].id = id);
    const element =
      mark.kind === "label"
        ? this.plot.append("text").attr("class", "ig-label").attr("text-anchor", "middle")
        : paint(this.plot.append("path"), mark);
    this.shown[place]?.node.replaceWith(element.node());
    this.shown[place] = { id, look: lookOf(mark), node: element.node() };
  }

  pixels({ at, shape }) {
    const read = (name, step) => this.figure.replay.read(step, shape, this.frame[`${name[0]}Scale`].pixel);
    return Object.fromEntries(Object.entries(at).map(([name, step]) => [name, read(name, step)]));
  }

  drawLabel(node, mark) {
    const { x: [x], y: [y] } = this.pixels(mark);
    const words = Number.isNaN(x + y) ? "" : spell(mark.text, this.figure.replay);
    setText(node, words);
    if (!words) return;
    const half = this.figure.textWidth(words) / 2 + 2;
    const centre = x + mark.dx + { start: half, middle: 0, end: -half }[mark.anchor];
    node.setAttribute("x", clamp(centre, half, this.frame.width - half));
    node.setAttribute("y", clamp(y - mark.dy + 4, 12, this.frame.height - 4));
  }
}
