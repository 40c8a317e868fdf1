// A whole figure: legend, panels, readouts, controls and buttons.
import { select } from "d3-selection";
import { buildControl } from "./controls.js";
import { lookOf, paint, swatch } from "./marks.js";
import { Panel } from "./panel.js";
import { Replay } from "./replay.js";
import { makeRoom } from "./room.js";
import { setText, spell } from "./text.js";

const QUIET_MS = 600; // screen readers hear the readouts once the slider has come to rest
const SLIDER_KEYS = /^(Arrow|Page|Home$|End$|Enter$| $)/;

export class Figure {
  constructor(element, spec, onMove = () => {}) {
    Object.assign(this, { spec, onMove, replay: new Replay(spec.steps), panels: [], width: 0 });
    this.starts = Object.fromEntries(spec.controls.map(({ name, start }) => [name, start]));
    this.positions = { ...this.starts };
    this.ruler = document.createElement("canvas").getContext("2d");
    element.figure = this;

    const root = select(element).attr("role", "group").attr("aria-label", spec.title || "Live figure");
    const part = (name) => root.append("div").attr("class", `ig-${name}`);
    if (spec.title) part("title").text(spec.title);
    [this.legend, this.grid, this.readouts] = ["legend", "panels", "readouts"].map(part);

    const controls = part("controls");
    this.showers = spec.controls.map((control) => {
      const show = buildControl(controls, control, (position) => this.move({ [control.name]: position }), this.textWidth);
      return () => show(this.positions[control.name]);
    });
    this.buttons = part("buttons");
    const details = this.buttons.append("details");
    for (const [label, positions] of [...spec.presets, ["Reset", this.starts]]) {
      this.addButton(label, () => {
        this.panels.forEach((panel) => panel.forgetLayout());
        this.move(positions);
      });
    }
    details.append("summary").text("Description");
    details.append("div").text(spec.description);
    this.status = part("status").attr("role", "status").node();

    // Jupyter and the book's theme would take these keys for moving between cells or pages.
    root.selectAll("input, button, summary").attr("data-lm-suppress-shortcuts", "true");
    root.on("keydown", (event) => SLIDER_KEYS.test(event.key) && event.stopPropagation());

    this.resizing = new ResizeObserver(([{ contentRect }]) => {
      // Drawing changes the height, which an observer may not do to its own element mid-call.
      if (contentRect.width && (this.fills || Math.abs(contentRect.width - this.width) > 0.01)) requestAnimationFrame(() => this.resize());
    });
    this.resizing.observe(this.grid.node());
    this.resize();
  }

  addButton(label, act) {
    this.buttons.insert("button", "details").attr("type", "button").text(label).on("click", act);
  }

  resize() {
    const style = getComputedStyle(this.grid.node()); // its sizes hold on a slide that is scaled up
    this.width = parseFloat(style.width) || 640;
    this.fills = Boolean(style.getPropertyValue("--ig-fill")); // the page sets the panels' height
    this.ruler.font = `600 12px ${style.fontFamily}`;
    this.panels.forEach((panel) => panel.forgetLayout());
    makeRoom(this);
    this.draw();
  }

  textWidth = (words) => this.ruler.measureText(words).width;

  move(changes) {
    this.show(changes);
    this.onMove({ ...this.positions });
    clearTimeout(this.announcement);
    this.announcement = setTimeout(() => setText(this.status, this.spoken), QUIET_MS);
  }

  show(positions) {
    Object.assign(this.positions, positions);
    this.draw();
  }

  draw() {
    const { spec, positions, replay } = this;
    const stepped = spec.controls.filter((control) => control.names);
    const frame = spec.frames[stepped.reduce((n, { name, names }) => n * names.length + positions[name], 0)];
    if (frame !== this.frame) this.enter(frame);
    replay.run(frame.run, positions);

    // figure.css sets two columns from this width on.
    const paired = frame.panels.length > 1 && this.width >= 520;
    this.stacked = frame.panels.length > 1 && !paired;
    const width = Math.floor(paired ? (this.width - 12) / 2 : this.width);
    frame.panels.forEach((panel, place) => this.panels[place].draw(panel, width));

    const values = frame.readouts.map((readout) => spell(readout.text, replay));
    this.writeReadouts(values);
    this.spoken = frame.readouts.map(({ label }, place) => `${label}: ${values[place]}`).join(". ");
    this.showers.forEach((show) => show());
  }

  writeReadouts(values) {
    this.readouts.selectAll("b").each((_, place, nodes) => setText(nodes[place], values[place]));
  }

  // The marks that stand in a frame's legend.
  keysOf(frame) {
    const marks = frame.panels.flatMap((panel) => panel.marks.map((id) => this.spec.marks[id]));
    return [...new Map(marks.filter((mark) => mark.label).map((mark) => [mark.label, mark])).values()];
  }

  // Rebuilds the parts that differ from one frame to the next.
  enter(frame) {
    this.frame = frame;
    for (const panel of this.panels.splice(frame.panels.length)) panel.box.remove();
    while (this.panels.length < frame.panels.length) this.panels.push(new Panel(this.grid, this));
    frame.panels.forEach(({ title }, place) => setText(this.panels[place].title.node(), title));

    this.legend
      .selectAll("span")
      .data(this.keysOf(frame), lookOf)
      .join((enter) => {
        const entry = enter.append("span");
        const key = entry.append("svg").attr("width", 24).attr("height", 14).attr("aria-hidden", "true");
        key.append("path").attr("d", swatch).each((mark, i, nodes) => paint(select(nodes[i]), mark));
        return entry.each((mark, i, nodes) => nodes[i].append(mark.label));
      });
    this.readouts
      .selectAll(".ig-readout")
      .data(frame.readouts, ({ label, role }) => `${label} ${role}`)
      .join((enter) => {
        const readout = enter.append("div").attr("class", "ig-readout");
        readout.style("border-color", ({ role }) => role && `var(--ig-${role})`);
        readout.append("span").text(({ label }) => label);
        readout.append("b");
        return readout;
      });
  }
}
