// Keeps each page's answers in this browser, and shows each chapter's progress in the contents.
const remembering = (() => {
  // Several books may share a host, so records go by the page's whole path.
  const keyOf = (address) => `islands-glm answers ${new URL(address).pathname.replace(/\.html$/, "")}`;
  const here = keyOf(location.href);
  const links = () => [...document.querySelectorAll("nav.bd-links a.reference")];
  // What the browser refused to store lasts as long as the page.
  const unsaved = new Map();

  function read(key = here) {
    try {
      return unsaved.get(key) ?? Object(JSON.parse(localStorage.getItem(key)));
    } catch {
      return {};
    }
  }

  // Starting from the stored record keeps what another tab has added to it.
  function write(changes) {
    const record = { ...read(), ...changes };
    try {
      localStorage.setItem(here, JSON.stringify(record));
      unsaved.delete(here);
    } catch {
      unsaved.set(here, record);
    }
    showInContents();
  }

  function forget(keys) {
    unsaved.clear();
    try {
      keys.forEach((key) => localStorage.removeItem(key));
    } catch {
      // Storage is blocked, so it holds nothing.
    }
    showInContents();
  }

  function isKept() {
    try {
      localStorage.getItem(here);
      return !unsaved.size;
    } catch {
      return false;
    }
  }

  const isBegun = (key) => Object.keys(read(key)).length > 0;
  const otherPages = () => links().map((link) => keyOf(link.href)).filter((key) => key !== here && isBegun(key));

  function showInContents() {
    for (const link of links()) {
      link.querySelector(".ig-score")?.remove();
      const { done, total } = read(keyOf(link.href));
      if (!total) continue;
      const score = Object.assign(document.createElement("span"), { className: "ig-score", textContent: `${done}/${total}` });
      score.setAttribute("role", "img");
      score.setAttribute("aria-label", `${done} of ${total} questions done`);
      score.style.setProperty("--done", `${(100 * done) / total}%`);
      link.prepend(score);
    }
  }

  showInContents();
  for (const event of ["storage", "pageshow"]) addEventListener(event, showInContents);
  return { here, read, write, forget, isKept, isBegun, otherPages };
})();
