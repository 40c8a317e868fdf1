// A figure's settings as a link: page.html#the-figures-title?mean=3.5&model=Poisson

function claimName(element, title) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "figure";
  let name = words;
  for (let copy = 2; document.querySelector(`[data-figure="${name}"]`); copy++) name = `${words}-${copy}`;
  element.dataset.figure = name;
  return encodeURIComponent(name);
}

// Options go by their words, so that a link outlives a change in their order.
function positionOf({ names, low, high }, words) {
  const position = names ? names.indexOf(words) : Number(words.trim() || NaN);
  return position >= low && position <= high ? position : undefined;
}

export function offerLink(figure, element) {
  const { controls, title } = figure.spec;
  const name = claimName(element, title);
  const note = figure.buttons.append("div").attr("class", "ig-note").attr("aria-live", "polite");
  figure.onMove = () => note.text(null);

  figure.addButton("Copy link", async () => {
    const address = new URL(location.href);
    const settings = controls.map(({ name, names }) => [name, names?.[figure.positions[name]] ?? figure.positions[name]]);
    address.hash = `${name}?${new URLSearchParams(settings)}`;
    try {
      await navigator.clipboard.writeText(address.href);
      note.text("Copied. The link opens this figure with these settings.");
    } catch {
      // Browsers keep the clipboard from pages served without https, and wherever the reader says so.
      note.text("Copy this link: ").append("a").attr("href", address.href).text(address.href);
    }
  });

  const isLinked = () => location.hash.startsWith(`#${name}?`);
  const reveal = () => {
    for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    element.scrollIntoView({ behavior: "instant" });
  };
  const restore = () => {
    if (!isLinked()) return;
    const [positions, refused] = [{ ...figure.starts }, []];
    for (const [key, words] of new URLSearchParams(location.hash.slice(name.length + 2))) {
      const control = controls.find((control) => control.name === key);
      const position = control && positionOf(control, words);
      if (position === undefined) refused.push(control?.label ?? key);
      else positions[key] = position;
    }
    figure.show(positions);
    note.text(refused.length ? `This figure cannot take the link's setting for: ${refused.join("; ")}.` : null);
    reveal();
  };
  restore();
  addEventListener("popstate", restore);
  // Maths and fonts change the height of what stands above.
  addEventListener("load", () => isLinked() && document.fonts.ready.then(reveal));
}
