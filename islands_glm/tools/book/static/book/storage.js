// The theme stops, menus and all, if the browser refuses to store its settings. Where it does, they
// are kept for as long as the page. Any other key still meets the refusal, so its owner can say so.
for (const name of ["localStorage", "sessionStorage"]) {
  let real;
  try {
    real = window[name];
    real.setItem("islands-glm probe", "");
    real.removeItem("islands-glm probe");
  } catch {
    const kept = new Map();
    const isThemes = (key) => /^(mode$|theme$|sidebar-|pst_|sphinx_)/.test(key);
    const value = {
      getItem: (key) => (isThemes(key) ? (kept.get(key) ?? null) : real.getItem(key)),
      setItem: (key, text) => (isThemes(key) ? kept.set(key, text) : real.setItem(key, text)),
      removeItem: (key) => (isThemes(key) ? kept.delete(key) : real.removeItem(key)),
    };
    Object.defineProperty(window, name, { value });
  }
}
