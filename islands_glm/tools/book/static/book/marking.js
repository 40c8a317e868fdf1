// Reads typed numbers, and holds them against the tables of islands_glm/exercises/comparisons.py.
const marking = (() => {
  const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺";
  // Each way to write a number, with the marks that only group its thousands. A point between
  // digits is always decimal, as it is in the book and in Python.
  const SPELLINGS = [
    [/^(\d+[.,]?\d*|[.,]\d+)$/, /^$/],
    [/^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/, /,/g],
    [/^[1-9]\d{0,2}\.\d{3}((\.\d{3})+|(\.\d{3})*,\d+)$/, /\./g],
    [/^[1-9]\d{0,2}([ '’]\d{3})+([.,]\d*)?$/, /[ '’]/g],
  ];

  // Every reading of the text, spelt as Python would: none, one, or two for the likes of 1,234.
  function readings(typed) {
    const text = typed
      .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
      .replace(/[⁰¹²³⁴-⁹⁻⁺]+/g, (power) => "^" + [...power].map((c) => "0123456789-+"[RAISED.indexOf(c)]).join(""))
      .replace(/[−–‐‑]/g, "-")
      .replace(/\s+/g, " ")
      .trim()
      .replace(/ ?[x×*] ?10 ?(\^|\*\*) ?/i, "e");
    const parts = text.match(/^([+-]?) ?(.+?)(e[+-]?\d+)? ?(%?)$/i);
    if (!parts) return [];
    const [, sign, digits, power = "", percent] = parts;
    if (/^\d+ ?\/ ?[1-9]\d*$/.test(digits) && !power) return [sign + digits + percent];
    return SPELLINGS.filter(([spelling]) => spelling.test(digits)).map(
      ([, groups]) => sign + digits.replace(groups, "").replace(",", ".") + power + percent,
    );
  }

  function valueOf(reading, kind) {
    const [above, below = 1] = reading.replace("%", "").split("/").map(Number);
    const number = above / below;
    // As in forms.py: 35.1% is 0.351, which division alone would miss.
    return reading.endsWith("%") && kind !== "percent" ? Number((number / 100).toPrecision(15)) : number;
  }

  function compare({ targets, rules }, numbers) {
    const fitting = (target) =>
      targets[target].filter(
        ([centre, margin, ...roundings], i) => Math.abs(numbers[i] - centre) <= margin || roundings.includes(numbers[i]),
      ).length;
    const holding = rules.filter(({ fits, least = numbers.length }) => fits.every((target) => fitting(target) >= least));
    if (holding[0].outcome !== "mistake") return holding[0];
    const distance = ({ fits }) => targets[fits[0]].reduce((sum, [centre], i) => sum + Math.abs(numbers[i] - centre), 0);
    return holding.filter(({ outcome }) => outcome === "mistake").sort((a, b) => distance(a) - distance(b))[0];
  }

  // A verdict has `html`, which the build wrote, or `text`, which may quote the reader.
  const BLANK = { outcome: "blank", text: "Not answered." };

  function markNumbers(table, typed, kind) {
    if (typed.every((text) => !text.trim())) return BLANK;
    const numbers = [];
    for (const [box, text] of typed.entries()) {
      const found = readings(text);
      const unreadable = (why, choices) => ({ outcome: "unreadable", text: why, box, choices });
      if (!text.trim()) return unreadable(`Give ${typed.length} numbers, one in each box.`);
      if (!found.length) return unreadable(`“${text.trim()}” is not a number such as 1.25. A box takes one number.`);
      if (found.length > 1) return unreadable(`“${text.trim()}” can be read in two ways. Which do you mean?`, found);
      numbers.push(valueOf(found[0], kind));
      if (!(Math.abs(numbers[box]) < 1e308)) return unreadable("That number is too large.");
    }
    return compare(table, numbers);
  }

  const markChoice = (table, letters) => table[letters.join("")] ?? BLANK;

  return { readings, markNumbers, markChoice };
})();
