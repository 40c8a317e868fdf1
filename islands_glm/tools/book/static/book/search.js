// Searches PASSAGES, which search.py writes, for the words in this page's address.
const MOST_RESULTS = 40;
const EXCERPT_WORDS = 36;
// A name such as glm.nb, check_zeros, Q-Q or 3.2 is one word, and each of its parts is one too.
const WORD = /[\p{L}\p{N}]+(?:[-–._][\p{L}\p{N}]+)*/gu;
const MATHS_OR_WORD = /\S*?\\\(.*?\\\)\S*|\S+/g;

const wordsOf = (text) => text.match(WORD) ?? [];
const partsOf = (word) => word.split(/[-–._]/);
const formsOf = (word) => [...new Set([word, ...word.split("."), ...partsOf(word)])];
// The reference has a fit's methods under their own names, whatever the reader calls the fit.
const withoutOwner = (name) => name.replace(/^[\w.]+\.(?=[a-z]\w{2})/i, "");

// One form for a word with or without capitals, accents, hyphens, a plural or American spelling.
const plain = (word) =>
  word
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}|[-–]/gu, "")
    .replace(/(?<=..[iy])z(?=[aei])/, "s")
    .replace(/(?<=....)our/, "or")
    .replace(/(?<=..[^s])s$/, "");

const index = new MiniSearch({
  idField: "url",
  fields: ["title", "text"],
  storeFields: ["url", "page", "title", "text"],
  tokenize: (text) => wordsOf(text).flatMap(formsOf),
  processTerm: plain,
});
index.addAll(PASSAGES);

function find(query) {
  const options = { tokenize: wordsOf, combineWith: "AND", boost: { title: 4 }, prefix: (word) => /\p{L}{4}$/u.test(word) };
  const words = wordsOf(query);
  const wholeOrInParts = (word) => ({ combineWith: "OR", queries: [word, { combineWith: "AND", queries: partsOf(word) }] });
  // Hyphens come and go. A name with dots is taken apart only if it is nowhere to be found whole.
  const asTyped = words.map((word) => (/[._]/.test(word) ? { combineWith: "OR", queries: [word, withoutOwner(word)] } : wholeOrInParts(word)));
  let results = index.search({ queries: asTyped }, options);
  if (!results.length) results = index.search({ queries: words.map(wholeOrInParts) }, options);
  if (!results.length) results = index.search(query, { ...options, fuzzy: 0.2 });

  // What the query names comes before what mentions it.
  const key = (text) => wordsOf(text).flatMap(partsOf).map(plain).join("");
  const bare = (title) => key(withoutOwner(title).replace(/^[\d ]*(The )?| \(.*/g, ""));
  const names = ({ title }) => (title === query) + (key(title) === key(query)) + (bare(title) === key(withoutOwner(query)));
  return results.sort((a, b) => names(b) - names(a));
}

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addExcerpt(item, { text, terms }) {
  const words = text.match(MATHS_OR_WORD) ?? [];
  const matches = (word) => wordsOf(word).flatMap(formsOf).some((form) => terms.includes(plain(form)));
  const start = Math.max(0, words.findIndex(matches) - EXCERPT_WORDS / 3);
  const excerpt = add(item, "p", { textContent: start ? "… " : "" });
  for (const word of words.slice(start, start + EXCERPT_WORDS)) {
    add(excerpt, matches(word) ? "mark" : "span", { textContent: word });
    excerpt.append(" ");
  }
  if (start + EXCERPT_WORDS < words.length) excerpt.append("…");
}

function showResults(query) {
  document.querySelectorAll("input[name=q]").forEach((input) => (input.value = query));
  const [results, box] = [find(query), document.getElementById("search-results")];
  const count = `${results.length} ${results.length === 1 ? "passage matches" : "passages match"}`;
  const rest = results.length > MOST_RESULTS ? ` Here are the best ${MOST_RESULTS}.` : "";
  add(box, "p", { textContent: results.length ? `${count}.${rest}` : "Nothing matches. Try fewer words, or the glossary." });
  const list = add(box, "ol");
  for (const result of results.slice(0, MOST_RESULTS)) {
    const item = add(list, "li");
    add(item, "a", { href: result.url, textContent: result.title });
    if (result.page !== result.title) add(item, "small", { textContent: result.page });
    addExcerpt(item, result);
  }
}

// The page's maths is typeset after this has run, and the excerpts' with it.
const query = new URLSearchParams(location.search).get("q")?.trim();
if (query) showResults(query);
