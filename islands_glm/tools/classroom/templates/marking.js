// Keeps what the marker types, and saves it as a marks file. The grader checks it and adds it up.
const assignment = document.querySelector(".bar").dataset.assignment;
const progress = document.getElementById("progress");
const answers = [...document.querySelectorAll("section.marking")].map((section) => ({
  ...section.dataset,
  section,
  key: `islands-glm ${assignment} ${section.dataset.answer}`,
  points: section.querySelector('[name="points"]'),
  comment: section.querySelector('[name="comment"]'),
  ticks: [...section.querySelectorAll('[type="checkbox"]')],
  history: section.dataset.history.split(" "),
  changed: false,
  saved: true,
}));

const graded = (answer) => [answer.points.defaultValue, answer.comment.defaultValue].join();

// A draft outlives a closed tab, in a browser that allows it.
function remember(answer) {
  const { history, saved } = answer;
  const typed = [answer.points.value, answer.comment.value];
  const ticks = answer.ticks.map((tick) => tick.checked);
  const draft = { typed, ticks, history, saved, over: graded(answer) };
  try {
    localStorage.setItem(answer.key, JSON.stringify(draft));
  } catch {}
}

function recall(answer) {
  let draft;
  try {
    draft = JSON.parse(localStorage.getItem(answer.key));
  } catch {}
  if (!draft) return;
  const counts = draft.typed.join() === graded(answer);
  // Once the grader has read a newer mark, a saved draft is out of date.
  if (!counts && draft.saved && draft.over !== graded(answer)) return;
  answer.ticks.forEach((tick, place) => (tick.checked = draft.ticks[place]));
  if (counts) return;
  [answer.points.value, answer.comment.value] = draft.typed;
  answer.history.push(...draft.history);
  Object.assign(answer, { changed: true, saved: draft.saved });
}

function report(more = "") {
  const marked = answers.filter((answer) => answer.points.validity.valid).length;
  const unsaved = answers.filter((answer) => !answer.saved).length;
  progress.textContent =
    `${marked} of ${answers.length} marked` + (unsaved ? `, ${unsaved} not saved. ` : ". ") + more;
}

function visit(answer) {
  answer.section.scrollIntoView();
  answer.points.focus({ preventScroll: true });
}

// The apostrophe stops a spreadsheet from running text that starts like a formula.
const cell = (text) => `"${text.trim().replace(/^[=+@-]/, "'$&").replaceAll('"', '""')}"`;

function save() {
  const changed = answers.filter((answer) => answer.changed);
  const isEmpty = ({ points, comment, history }) =>
    !(points.value || points.validity.badInput || comment.value || history.join(""));
  const faulty = changed.find((answer) => !answer.points.validity.valid && !isEmpty(answer));
  if (faulty) {
    visit(faulty);
    return report(`Nothing was saved: give ${faulty.student} from 0 to ${+faulty.points.max}.`);
  }
  if (!changed.length) return report("There is nothing new to save.");
  const time = new Date().toISOString();
  const rows = [["student_id", "question", "points", "comment", "ref", "replaces", "saved"]];
  for (const answer of changed) {
    const { student, question, points, comment, ref, history } = answer;
    const replaces = [...new Set(history)].join(" ");
    rows.push([student, question, points.value, comment.value, ref, replaces, time]);
    history.push(points.value);
    answer.saved = true;
    remember(answer);
  }
  const text = "\ufeff" + rows.map((row) => row.map(cell).join(",") + "\r\n").join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `marks-${time.slice(0, 19).replaceAll(":", "")}.csv`;
  link.click();
  report(`Saved as ${link.download}, among your downloads.`);
}

for (const answer of answers) {
  recall(answer);
  answer.section.addEventListener("input", ({ target }) => {
    if (answer.ticks.includes(target)) {
      const sum = answer.ticks.reduce((sum, tick) => sum + tick.checked * tick.value, 0);
      answer.points.value = Math.min(+sum.toFixed(6), answer.points.max);
    }
    Object.assign(answer, { changed: true, saved: false });
    remember(answer);
    report();
  });
}
document.getElementById("save").addEventListener("click", save);
document.getElementById("next").addEventListener("click", () => {
  const next = answers.find((answer) => !answer.points.validity.valid);
  if (next) visit(next);
});
addEventListener("beforeunload", (event) => {
  if (answers.some((answer) => !answer.saved)) event.preventDefault();
});
report();
