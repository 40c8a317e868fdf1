// Whatever scrolls sideways must be reachable by keyboard, and only while it does scroll.
const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth + 1) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
window.addEventListener("load", async () => {
  await document.fonts.ready; // equations take their width from their fonts
  document
    .querySelectorAll("article :is(pre, div.math, .text_html, .pst-scrollable-table-container)")
    .forEach((element) => scrollers.observe(element));
});

// Paper cannot be unfolded, and is white.
const root = document.documentElement;
window.addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("article details.admonition:not([open], .hide)");
  const theme = root.dataset.theme;
  folded.forEach((fold) => (fold.open = true));
  root.dataset.theme = "light";
  const restore = () => {
    folded.forEach((fold) => (fold.open = false));
    root.dataset.theme = theme;
  };
  window.addEventListener("afterprint", restore, { once: true });
});

document.querySelector("form[data-hub-path]")?.addEventListener("submit", (event) => {
  event.preventDefault();
  // Readers paste the address of whichever page of their hub is open.
  const hub = event.target.hub.value.replace(/\/(hub|user)(\/.*)?$|\/$/, "");
  window.location.href = hub + event.target.dataset.hubPath;
});

// The theme drops the focus from these buttons when pressed, which loses a keyboard user's place.
document
  .querySelectorAll(".sidebar-toggle, .theme-switch-button, .search-button")
  .forEach((button) => (button.blur = () => {}));
