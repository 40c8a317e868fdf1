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

// Paper is white. Folds print as the reader left them, so a worksheet keeps its answers back.
const root = document.documentElement;
window.addEventListener("beforeprint", () => {
  const theme = root.dataset.theme;
  root.dataset.theme = "light";
  window.addEventListener("afterprint", () => (root.dataset.theme = theme), { once: true });
});

// On a phone the menus are drawers, which must give way to the section that is chosen from them.
document.querySelectorAll("dialog").forEach((drawer) =>
  drawer.addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#']");
    if (!link) return;
    const section = document.getElementById(link.hash.slice(1)) ?? document.querySelector("main");
    section.tabIndex = -1;
    // The theme hands the focus back to the menu's button first.
    drawer.addEventListener("close", () => section.focus({ preventScroll: true }), { once: true });
    drawer.close();
  }),
);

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
