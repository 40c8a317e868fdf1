// Starts reveal.js on a chapter's slides. They are laid out small and scaled up, figures and all.
const SLIDE = { width: 768, height: 432 };
const SMALLEST = 0.7; // of the usual size of type
const root = document.documentElement;

function chosenTheme() {
  try {
    return localStorage.getItem("mode"); // the choice that the reader made in the book
  } catch {
    return null;
  }
}
const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
root.dataset.theme = ["light", "dark"].includes(chosenTheme()) ? chosenTheme() : system;

for (const maths of document.querySelectorAll(".math")) {
  katex.render(maths.textContent.trim().slice(2, -2), maths, {
    displayMode: maths.tagName === "DIV",
    // The speaker's window has none of KaTeX's styles.
    output: maths.closest(".notes") ? "mathml" : "htmlAndMathml",
  });
}

// Shrinks type until it fits: first a formula that is too wide, and then the whole slide.
function fit() {
  for (const box of [...Reveal.getCurrentSlide().querySelectorAll(".body div.math, .body pre, :not(.figure) > .body")].reverse()) {
    const isBody = box.matches(".body");
    const overflows = () => box.scrollWidth > box.clientWidth + 1 || (isBody && box.scrollHeight > box.clientHeight + 1);
    for (let size = 1; box.style.setProperty("--fit", size), overflows() && size > SMALLEST; size -= 0.02);
  }
}

// A presenter's clicker sends these keys, which must turn the slide even from within a slider.
addEventListener("keydown", (event) => {
  if (!event.key.startsWith("Page") || !event.target.closest(".ig-live")) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.blur();
  event.key === "PageDown" ? Reveal.next() : Reveal.prev();
}, { capture: true });

Reveal.on("slidechanged", () => {
  fit();
  document.fonts.ready.then(fit);
});
Reveal.initialize({
  ...SLIDE,
  margin: 0,
  maxScale: 10,
  center: false,
  display: "flex",
  transition: "none",
  hash: true,
  slideNumber: "c/t",
  scrollActivationWidth: null,
  totalTime: [...document.querySelectorAll("[data-timing]")].reduce((sum, { dataset }) => sum + Number(dataset.timing), 0),
  plugins: [RevealNotes],
}).then(() => document.fonts.ready).then(fit);
