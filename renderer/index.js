// The two ways in: a static page, and a Jupyter widget.
import { Figure } from "./figure.js";
import { offerLink } from "./links.js";

const PAUSE_MS = 150;
// JupyterLab puts a widget, living or not, in a panel; other outputs are not panels.
const AFTER_A_WIDGET = ".jp-OutputArea-child:has(.jp-OutputArea-output.lm-Panel) + *";

export function mountAll() {
  for (const still of document.querySelectorAll(".ig-live > .ig-still")) {
    const element = still.parentElement;
    const data = element.querySelector('script[type="application/json"]');
    if (!data) continue; // an untrusted notebook strips scripts, and the picture stays
    if (element.closest(AFTER_A_WIDGET)) continue; // in Jupyter, it is the widget that moves
    still.remove();
    const figure = new Figure(element, JSON.parse(data.textContent));
    // The address of a notebook, a frame or a slide would not lead back to the figure.
    if (window === top && !element.closest(".jp-OutputArea, .reveal")) offerLink(figure, element);
  }
}

export function renderWidget({ model, el }) {
  const element = el.appendChild(document.createElement("div"));
  element.className = "ig-live";
  // This rule leaves the page with the widget, and is not saved, so the twin then shows again.
  el.appendChild(document.createElement("style")).textContent = `.${model.get("_twin")}{display:none}`;
  let waiting;
  const tellPython = () => {
    clearTimeout(waiting);
    model.set("_positions", { ...figure.positions });
    model.save_changes();
    waiting = undefined;
  };
  // Each message makes Jupyter redraw its kernel status, so Python hears only when a move pauses.
  const figure = new Figure(element, model.get("_spec"), () => {
    clearTimeout(waiting);
    waiting = setTimeout(tellPython, PAUSE_MS);
  });
  element.addEventListener("focusout", ({ relatedTarget }) => waiting && !element.contains(relatedTarget) && tellPython());
  const follow = () => waiting ?? figure.show(model.get("_positions"));
  model.on("change:_positions", follow);
  follow();
  return () => figure.resizing.disconnect();
}
